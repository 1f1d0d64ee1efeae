"""Checking a value that is about to become an attribute of a message."""

from __future__ import annotations

from typing import Any

from google.protobuf.message import Message

from geattr._errors import KindError
from geattr._holders.base import BaseHolder
from geattr.runtime import AnyKind, BaseValue, Prepared, Schema
from geattr.runtime.ops import Key

_BUILTINS = frozenset((bool, int, float, str, bytes, list, tuple))


def kind_of_key(schema: Schema, key: Key[Any]) -> AnyKind:
    """Return the kind that a well-known key calls for, in a schema that need not be GE's."""
    kind = schema.kinds.by_name.get(key.value_type.name)
    if kind is None:
        raise KindError(f"the key holds {key.kind.label}, and this schema has no such kind")
    return kind


def prepare_write(
    schema: Schema,
    value: object,
    current: Message | None,
    stated: AnyKind | None = None,
    into: Message | None = None,
) -> Prepared:
    """Like the writer's `prepare`, but `value` may be an `AttrValue` of any schema, or `None`."""
    if isinstance(value, BaseValue):
        if value.reader is schema.reader:
            value = value.attr_def
        else:
            stated, value = stated or schema.kinds.by_name.get(value.value_type.name), value.get()
    return schema.writer.prepare(
        schema.message() if value is None else value, current, stated, into
    )


def prepare_assignment(
    schema: Schema,
    value: object,
    current: Message | None,
    stated: AnyKind | None = None,
    into: Message | None = None,
) -> Prepared:
    """Check a value that a caller assigns. Unlike a copy, it cannot be empty."""
    if type(value) in _BUILTINS:
        return schema.writer.prepare(value, current, stated)
    if isinstance(value, BaseHolder):
        value = getattr(value, "message", value)
    kind, encoded = prepare_write(schema, value, current, stated, into)
    if kind is schema.writer.whole and schema.reader.is_empty(encoded):
        raise KindError("expected a value, found an empty one")
    return kind, encoded
