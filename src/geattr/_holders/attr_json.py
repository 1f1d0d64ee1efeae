"""One protobuf attribute to and from JSON, in the plainest form that loses nothing."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from typing import Any

from google.protobuf.message import DecodeError, EncodeError, Message

from geattr._errors import FormatError, GeAttrError
from geattr._holders import json_form
from geattr.runtime import EnumKind, Kind, KindTable, ListKind, MessageKind

_REMEMBERED_SIZE = 128


def attr_to_json(table: KindTable, attr: Message) -> object:
    """Return the bare value, or else the value with its kind, or else the message's bytes."""
    wire = _wire(attr)
    if not wire:
        return None
    if len(wire) > _REMEMBERED_SIZE:
        return _to_json(table, wire)
    return json.loads(_remembered(table, wire))


@lru_cache(maxsize=4096)
def _remembered(table: KindTable, wire: bytes) -> str:
    """A graph repeats a few small attributes, and proving a form lossless takes time."""
    return json_form.dumps(_to_json(table, wire))


def _to_json(table: KindTable, wire: bytes) -> object:
    try:
        attr = table.message.FromString(wire)
    except DecodeError:
        raise json_form.too_deep() from None
    if kind := table.kind_of(attr):
        # An untagged list loads back tagged, which is the same value.
        if isinstance(kind, ListKind):
            kind.mark(attr)
        with suppress(GeAttrError):
            data = _readable_form(table, kind, kind.read(attr))
            loaded = table.message()
            kind.store(loaded, kind.encode(value_from_json(table, data)[1]))
            if _wire(loaded) == _wire(attr):
                return data
    return {"$wire": json_form.to_base64(wire)}


def _wire(attr: Message) -> bytes:
    try:
        return attr.SerializeToString(deterministic=True)
    except EncodeError:
        raise json_form.too_deep() from None


def _readable_form(table: KindTable, kind: Kind[Any], value: Any) -> object:
    data = json_form.encode(value, _element_to_json)
    keeps_its_type = not isinstance(getattr(kind, "element", kind), EnumKind | MessageKind)
    if keeps_its_type and table.infer(value)[0] is kind:
        return data
    return {"$kind": table.value_types[kind].name, "value": data}


def _element_to_json(value: IntEnum | Message) -> object:
    if isinstance(value, IntEnum):
        return value.value
    from google.protobuf import json_format

    return json_format.MessageToDict(value, preserving_proto_field_name=True)


def value_from_json(table: KindTable, data: object) -> tuple[Kind[Any] | None, Any]:
    """Return the kind that JSON data states, if any, and its value or whole value message."""
    match data:
        case None:
            return None, table.message()
        case {"$wire": str(text), **rest} if not rest:
            try:
                return None, table.message.FromString(json_form.from_base64(text))
            except DecodeError:
                raise FormatError("$wire holds no attribute") from None
        case {"$kind": str(name), "value": value, **rest} if not rest:
            if (kind := table.by_name.get(name)) is None:
                raise FormatError(f"the schema has no kind {name!r}")
            return kind, _stated_value(kind, value)
    return None, json_form.decode(data)


def _stated_value(kind: Kind[Any], data: object) -> Any:
    element = getattr(kind, "element", kind)
    if isinstance(element, MessageKind):
        return json_form.decode(data, lambda fields: _message(element.python_type(), fields))
    value = json_form.decode(data)
    if not isinstance(element, EnumKind):
        return value

    def member(number: object) -> object:
        return element.decode(number) if type(number) is int else number

    return list(map(member, value)) if isinstance(value, list) else member(value)


def _message(message: Message, fields: Mapping[str, Any]) -> Message:
    from google.protobuf import json_format

    try:
        return json_format.ParseDict(dict(fields), message)
    # Protobuf reports data of the wrong shape with whichever error it happens to meet.
    except (json_format.Error, TypeError, ValueError, OverflowError, SystemError) as error:
        raise FormatError(f"not a {message.DESCRIPTOR.name}: {error}") from None
