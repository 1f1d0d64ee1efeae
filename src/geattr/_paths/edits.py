"""The last step of a path that writes."""

from __future__ import annotations

from typing import Any

from google.protobuf.message import Message

from geattr._errors import RangeError, short_repr, wrong_type
from geattr._generated.ge.kinds import FLOAT
from geattr._holders import AttrHolder
from geattr._paths import fields
from geattr._paths.containers import (
    MESSAGE_LIST,
    MESSAGE_MAP,
    SCALAR_LIST,
    SCALAR_MAP,
    Elements,
    position,
    read_entry,
    schema_of_map,
)
from geattr.runtime import MessageKind, Schema, plain


class _MapHolder(AttrHolder):
    """A holder over a bare attribute map. The path names the place."""

    def __init__(self, attrs: Any, schema: Schema) -> None:
        self._store, self._schema = attrs, schema

    def _place(self, key: object) -> str:
        return ""


def assign(parent: Any, is_name: bool, key: Any, value: Any) -> None:
    """Set a field, an attribute or an item."""
    if is_name:
        (fields.set_field if isinstance(parent, Message) else setattr)(parent, key, value)
    elif schema := schema_of_map(parent):
        _MapHolder(parent, schema)[key] = value
    elif type(parent) in (MESSAGE_MAP, SCALAR_MAP):
        _assign_entry(parent, key, value)
    elif type(parent) is MESSAGE_LIST:
        cls = type(parent[position(parent, key)])
        Elements(parent, MessageKind(cls.DESCRIPTOR.name, "", message=cls))[key] = value
    elif type(parent) is SCALAR_LIST:
        _assign_scalar(parent, position(parent, key), plain(value))
    else:
        parent[key] = value


def _assign_entry(entries: Any, key: object, value: object) -> None:
    try:
        entries[key] = value
    except ValueError as error:  # It is out of range, or a message, which is set field by field.
        raise RangeError(str(error)) from None


def _assign_scalar(items: Any, index: int, value: object) -> None:
    """A repeated field does not say its type, so the element that is replaced does."""
    held = type(items[index])
    if type(value) is not held and (type(value), held) != (int, float):
        raise wrong_type(held.__name__, value)
    try:
        items[index] = FLOAT.encode(value) if held is float else value
    except ValueError:
        raise RangeError(f"{short_repr(value)} does not fit the field") from None


def remove(parent: Any, is_name: bool, key: Any) -> None:
    """Reset a field, or delete an attribute or an item."""
    if is_name:
        (fields.clear_field if isinstance(parent, Message) else delattr)(parent, key)
    elif type(parent) in (MESSAGE_LIST, SCALAR_LIST):
        del parent[position(parent, key)]
    else:
        if type(parent) in (MESSAGE_MAP, SCALAR_MAP):
            read_entry(parent, key)
        del parent[key]
