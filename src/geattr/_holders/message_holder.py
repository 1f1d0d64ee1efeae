"""GE's `AttrHolder`: a live mapping over the attributes of a message."""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, cast

from google.protobuf.message import Message

from geattr._errors import KindError
from geattr._generated.ge.messages import NamedAttrs
from geattr._generated.ge.value import AttrValue
from geattr._holders.attr_json import attr_to_json, value_from_json
from geattr._holders.base import BaseHolder
from geattr.runtime import BaseValue, Kind, Schema, is_blank, place_of, schema_of

_Prepared = tuple[Kind[Any], Any]
_BUILTINS = frozenset((bool, int, float, str, bytes, list, tuple))


class AttrHolder(BaseHolder):
    """The attributes of an op, graph, model, tensor descriptor or `NamedAttrs`, live.

    A key keeps its kind. Values come out as plain Python values, and messages stay live.
    """

    def __init__(self, message: Message | None = None) -> None:
        """Wrap any message that has an `attr` map, or a new `NamedAttrs`."""
        held: Any = NamedAttrs() if message is None else message
        self.message: Message = held
        self._schema = schema_of(held.__class__)
        self._store = held.attr

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.message,), {"_required": self._required}

    def __getitem__(self, key: str) -> Any:
        if key in self:
            return self._schema.decode(self._store[key])
        raise self._missing(key)

    def to_dict(self) -> dict[str, Any]:
        """Return what `dict(holder)` does, faster."""
        attrs, decode = self._store, self._schema.decode
        values = {}
        for key in sorted(attrs):  # Before Python 3.12, a comprehension costs a call.
            values[key] = decode(attrs[key])
        return values

    def value(self, key: str) -> AttrValue:
        """Return one attribute as a live `AttrValue`, which has its kind and typed getters."""
        if key not in self:
            raise self._missing(key)
        return cast(AttrValue, self._schema.value_class.view(self._store[key]))

    def set(self, key: str, value: object, kind: IntEnum) -> None:
        """Store a value with a stated kind, as an empty list needs on a new key."""
        stated = self._schema.table.stated(kind)
        self._commit(key, self._for_key(self._prepare, key, value, stated))

    def dump_binary(self) -> bytes:
        """Return `key:<wire bytes>;` for each key, as GE does to make a cache key of attributes."""
        wires = (self._store[key].SerializeToString(deterministic=True) for key in self)
        return b"".join(b"%b:%b;" % pair for pair in zip(map(str.encode, self), wires, strict=True))

    def _place(self, key: object) -> str:
        return place_of(self.message, key)

    def _has_value(self, key: str) -> bool:
        return key in self and not is_blank(self._store[key])

    def _prepare(self, key: str, value: Any, stated: Kind[Any] | None = None) -> _Prepared:
        if type(value) in _BUILTINS:
            return self._schema.table.prepare(value, self._current(key), stated)
        if isinstance(value, AttrHolder):
            value = value.message
        prepared = self._fit(value, self._current(key), stated)
        if prepared[0] is self._schema.table.whole and is_blank(prepared[1]):
            raise KindError("expected a value, found an empty one")
        return prepared

    def _prepare_copy(self, key: str, source: Mapping[str, Any], *, replacing: bool) -> _Prepared:
        value = source.value(key) if isinstance(source, AttrHolder) else source[key]
        return self._fit(value, None if replacing else self._current(key))

    def _prepare_json(self, key: str, data: object) -> _Prepared:
        stated, value = value_from_json(self._schema.table, data)
        return self._fit(value, self._current(key), stated)

    def _current(self, key: str) -> Message | None:
        return self._store[key] if key in self._store else None

    def _fit(
        self, value: Any, current: Message | None, stated: Kind[Any] | None = None
    ) -> _Prepared:
        table = self._schema.table
        if isinstance(value, BaseValue):
            if value.table is table:
                value = value.attr_def
            else:
                stated, value = stated or table.by_name.get(value.value_type.name), value.get()
        return table.prepare(table.message() if value is None else value, current, stated)

    def _commit(self, key: str, prepared: _Prepared) -> None:
        kind, encoded = prepared
        kind.store(self._store[key], encoded)

    def _json_of(self, key: str) -> object:
        return attr_to_json(self._schema.table, self._store[key])


class _MapHolder(AttrHolder):
    def __init__(self, attrs: Any, schema: Schema) -> None:
        self._store, self._schema = attrs, schema

    def _place(self, key: object) -> str:
        return ""


def set_attribute(schema: Schema, attrs: Any, key: str, value: object) -> None:
    """Store a value in a bare attribute map, as a holder does."""
    _MapHolder(attrs, schema)[key] = value
