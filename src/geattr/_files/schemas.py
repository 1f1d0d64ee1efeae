"""Other copies of GE's schema: a package generated from a newer one, or torchair's own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, TypeGuard

from geattr._errors import KindError
from geattr._generated.ge import messages

if TYPE_CHECKING:
    from google.protobuf.message import Message
    from typing_extensions import TypeVar

    # The defaults make a bare `ModelFile` one with our own messages.
    ModelT = TypeVar("ModelT", bound=Message, default=messages.ModelDef, covariant=True)
    GraphT = TypeVar("GraphT", bound=Message, default=messages.GraphDef)
    OpT = TypeVar("OpT", bound=Message, default=messages.OpDef)
else:
    from typing import TypeVar

    ModelT, GraphT, OpT = TypeVar("ModelT"), TypeVar("GraphT"), TypeVar("OpT")


class SchemaPackage(Protocol[ModelT, GraphT, OpT]):  # type: ignore[misc]
    """A module that has the messages of a `ge_ir.proto`."""

    @property
    def ModelDef(self) -> type[ModelT]: ...
    @property
    def GraphDef(self) -> type[GraphT]: ...
    @property
    def OpDef(self) -> type[OpT]: ...


def is_model_class(cls: object) -> TypeGuard[type[messages.ModelDef]]:
    """Return whether a class is GE's `ModelDef`, of whichever copy of the schema."""
    name = getattr(getattr(cls, "DESCRIPTOR", None), "full_name", None)
    return name == messages.ModelDef.DESCRIPTOR.full_name


def model_class_of(package: object) -> type[messages.ModelDef]:
    """Return the `ModelDef` of a package."""
    if not is_model_class(cls := getattr(package, "ModelDef", None)):
        found = getattr(package, "__name__", None) or type(package).__name__
        raise KindError(f"expected a package generated from ge_ir.proto, found {found}")
    return cls
