"""What generated modules import. It changes with the templates: regenerate after an upgrade."""

from geattr._errors import missing_key
from geattr.runtime._annotations import NO_DEFAULT, NumpyScalar, Values
from geattr.runtime._kinds import (
    BoolKind,
    BytesKind,
    ElementKind,
    EnumKind,
    FloatKind,
    IntKind,
    Kind,
    MessageKind,
    StrKind,
    T,
    plain,
)
from geattr.runtime._lists import ListKind, NestedListKind, Repeated, Tag, elements, is_blank
from geattr.runtime._messages import copy_message, load_messages
from geattr.runtime._places import REFUSALS, check_key, located, place_of, refused_write
from geattr.runtime._schemas import Schema, register, schema_of, schema_of_value
from geattr.runtime._table import KindTable
from geattr.runtime._value import BaseValue

__all__ = [
    "NO_DEFAULT",
    "REFUSALS",
    "BaseValue",
    "BoolKind",
    "BytesKind",
    "ElementKind",
    "EnumKind",
    "FloatKind",
    "IntKind",
    "Kind",
    "KindTable",
    "ListKind",
    "MessageKind",
    "NestedListKind",
    "NumpyScalar",
    "Repeated",
    "Schema",
    "StrKind",
    "T",
    "Tag",
    "Values",
    "check_key",
    "copy_message",
    "elements",
    "is_blank",
    "load_messages",
    "located",
    "missing_key",
    "place_of",
    "plain",
    "refused_write",
    "register",
    "schema_of",
    "schema_of_value",
]
