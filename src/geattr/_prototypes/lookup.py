"""Look-ups by op type and key. Only `view_class` makes a class.

`ops` is a package from `geattr generate --ops`. Its op types come before those of `geattr.ops`.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from google.protobuf.message import Message

from geattr._data_type import DataType
from geattr._errors import KindError, missing_key
from geattr._generated import keys
from geattr._generated.ge import SCHEMA, OpDef, ValueType
from geattr.runtime import place_of
from geattr.runtime.ops import Attribute, Key, OpView, Prototype, Prototypes, is_op


def prototypes_in(ops: ModuleType) -> Prototypes:
    """Return the prototypes of a generated package. Raise `KindError` for any other module."""
    prototypes = getattr(ops, "PROTOTYPES", None)
    if not isinstance(prototypes, Prototypes):
        found = getattr(ops, "__name__", type(ops).__name__)
        raise KindError(f"expected a package made by `geattr generate --ops`, found {found}")
    return prototypes


@cache
def _our_ops() -> ModuleType:
    # An import statement would make a type checker read 1,827 classes for every user's program.
    return import_module("geattr._generated.ops")


def view_class(op_type: str) -> type[OpView]:
    """Return a class of `geattr.ops`."""
    found: type[OpView] = getattr(_our_ops(), op_type)
    return found


def prototype_of(op_type: str, ops: ModuleType | None = None) -> Prototype | None:
    """Return what an op type declares, or `None` if the type is unknown."""
    theirs = None if ops is None else prototypes_in(ops).get(op_type)
    return theirs or prototypes_in(_our_ops()).get(op_type)


def declared_attribute(op_type: str, key: str, ops: ModuleType | None = None) -> Attribute | None:
    """Return an attribute that an op type declares, or `None`."""
    prototype = prototype_of(op_type, ops)
    return prototype.attributes.get(key) if prototype else None


def known_key(holder: Message, key: str) -> Key[Any] | None:
    """Return the well-known key with that text, if GE uses it on such a message."""
    known, descriptor = keys.BY_TEXT.get(key), holder.DESCRIPTOR
    in_ge = descriptor.file.package == OpDef.DESCRIPTOR.file.package
    return known if known and in_ge and descriptor.name in known.holders else None


def known_value_type(holder: Message, key: str, ops: ModuleType | None = None) -> ValueType | None:
    """Return the kind that an op's prototype gives a key, or else that of the well-known key."""
    declared = declared_attribute(holder.type, key, ops) if is_op(holder) else None
    source = declared or known_key(holder, key)
    return source.value_type if source else None


def meant_data_type(
    op: OpDef, key: str, ops: ModuleType | None = None
) -> DataType | list[DataType] | None:
    """Return the data type that an op's int attribute stands for, or `None` for any other."""
    declared = declared_attribute(op.type, key, ops)
    if declared and declared.is_data_type and key in op.attr and declared.kind.holds(op.attr[key]):
        meant: DataType | list[DataType] = declared.read(op.attr[key])
        return meant
    return None


def attribute_value(op: OpDef, key: str, ops: ModuleType | None = None) -> object:
    """Return what `AttrHolder(op)[key]` does, but an int that means a data type as a `DataType`."""
    if key not in op.attr:
        raise missing_key(key, op.attr).at(place_of(op, key))
    meant = meant_data_type(op, key, ops)
    return SCHEMA.decode(op.attr[key]) if meant is None else meant
