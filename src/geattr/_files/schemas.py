"""Other copies of GE's schema: a package generated from a newer one, or torchair's own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, TypeVar

from google.protobuf.message import Message

from geattr._errors import KindError
from geattr._generated.ge import messages
from geattr._graph import is_a

if TYPE_CHECKING:
    import typing_extensions

    # The defaults, which only a type checker needs, give a bare `ModelFile` our own messages.
    ModelT = typing_extensions.TypeVar("ModelT", bound=Message, default=messages.ModelDef)
    GraphT = typing_extensions.TypeVar("GraphT", bound=Message, default=messages.GraphDef)
    OpT = typing_extensions.TypeVar("OpT", bound=Message, default=messages.OpDef)
else:
    ModelT, GraphT, OpT = TypeVar("ModelT"), TypeVar("GraphT"), TypeVar("OpT")

_Model_co = TypeVar("_Model_co", bound=Message, covariant=True)
_Graph_co = TypeVar("_Graph_co", bound=Message, covariant=True)
_Op_co = TypeVar("_Op_co", bound=Message, covariant=True)


class SchemaPackage(Protocol[_Model_co, _Graph_co, _Op_co]):
    """A module that has the messages of a `ge_ir.proto`."""

    @property
    def ModelDef(self) -> type[_Model_co]: ...
    @property
    def GraphDef(self) -> type[_Graph_co]: ...
    @property
    def OpDef(self) -> type[_Op_co]: ...


def model_class_of(package: object) -> type[messages.ModelDef]:
    """Return the `ModelDef` of a package."""
    cls = getattr(package, "ModelDef", None)
    if not (isinstance(cls, type) and is_a(model := cls(), messages.ModelDef)):
        found = getattr(package, "__name__", None) or type(package).__name__
        raise KindError(f"expected a package generated from ge_ir.proto, found {found}")
    return type(model)
