"""What generated modules import. It changes with the templates: regenerate after an upgrade."""

from geattr._errors import missing_key
from geattr.runtime._annotations import NO_DEFAULT, NumpyScalar, Values
from geattr.runtime._kinds import (
    BoolKind,
    BytesKind,
    EnumKind,
    FloatKind,
    IntKind,
    MessageKind,
    StrKind,
)
from geattr.runtime._lists import ListKind, NestedListKind, Repeated, Tag
from geattr.runtime._messages import load_messages
from geattr.runtime._places import REFUSALS, located, refused_write
from geattr.runtime._schemas import Schema, register
from geattr.runtime._table import KindTable
from geattr.runtime._value import BaseValue

__all__ = [
    "NO_DEFAULT",
    "REFUSALS",
    "BaseValue",
    "BoolKind",
    "BytesKind",
    "EnumKind",
    "FloatKind",
    "IntKind",
    "KindTable",
    "ListKind",
    "MessageKind",
    "NestedListKind",
    "NumpyScalar",
    "Repeated",
    "Schema",
    "StrKind",
    "Tag",
    "Values",
    "load_messages",
    "located",
    "missing_key",
    "refused_write",
    "register",
]
