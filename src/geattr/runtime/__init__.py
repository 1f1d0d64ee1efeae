"""All that generated code imports: the kinds, and where a schema keeps its values.

It changes with the templates, so a generated package checks its `VERSION` on import.
"""

from typing import TYPE_CHECKING

from geattr._data_type import DataType
from geattr._errors import GeAttrError, KindError, MissingError, RangeError, missing_key
from geattr._wire import is_repeated
from geattr.runtime._annotations import NO_DEFAULT, NumpyScalar, Values
from geattr.runtime._arrays import plain
from geattr.runtime._catalog import Kinds
from geattr.runtime._containers import Container
from geattr.runtime._entries import Attrs, NamedEntries, duplicate_name
from geattr.runtime._inference import Inference
from geattr.runtime._kinds import (
    AnyKind,
    BoolKind,
    BytesKind,
    ElementKind,
    Encoded,
    EnumKind,
    FloatKind,
    IntKind,
    Kind,
    MessageKind,
    StrKind,
    T,
    label_for,
    shortest_float32,
)
from geattr.runtime._layouts import EnumLayout, Layout, OneofLayout, PresenceLayout
from geattr.runtime._lists import ListKind, NestedListKind, elements
from geattr.runtime._messages import (
    class_for,
    copy_message,
    descriptor_of,
    is_blank,
    load_messages,
    message_class,
)
from geattr.runtime._places import REFUSALS, check_key, located, place_of, refused_write
from geattr.runtime._reader import Reader
from geattr.runtime._registry import (
    container_of,
    containers_of,
    register_schema,
    schema_of,
    schema_of_value,
)
from geattr.runtime._schemas import Pair, Schema
from geattr.runtime._slots import Repeated, Slot
from geattr.runtime._value import BaseValue
from geattr.runtime._version import VERSION, outdated, require_version
from geattr.runtime._writer import Prepared, Writer

__all__ = [
    "NO_DEFAULT",
    "REFUSALS",
    "VERSION",
    "AnyKind",
    "Attrs",
    "BaseValue",
    "BoolKind",
    "BytesKind",
    "Container",
    "DataType",
    "ElementKind",
    "Encoded",
    "EnumKind",
    "EnumLayout",
    "FloatKind",
    "GeAttrError",
    "Inference",
    "IntKind",
    "Kind",
    "KindError",
    "Kinds",
    "Layout",
    "ListKind",
    "MessageKind",
    "MissingError",
    "NamedEntries",
    "NestedListKind",
    "NumpyScalar",
    "OneofLayout",
    "Pair",
    "Prepared",
    "PresenceLayout",
    "RangeError",
    "Reader",
    "Repeated",
    "Schema",
    "Slot",
    "StrKind",
    "T",
    "Values",
    "Writer",
    "check_key",
    "class_for",
    "container_of",
    "containers_of",
    "copy_message",
    "descriptor_of",
    "duplicate_name",
    "elements",
    "is_blank",
    "is_repeated",
    "label_for",
    "load_messages",
    "located",
    "message_class",
    "missing_key",
    "place_of",
    "plain",
    "refused_write",
    "register_schema",
    "require_version",
    "schema_of",
    "schema_of_value",
    "shortest_float32",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Packages of the first release check no version, but they all import this name.
        if name == "KindTable":
            raise outdated("geattr generate --table TABLE --out FOLDER")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
