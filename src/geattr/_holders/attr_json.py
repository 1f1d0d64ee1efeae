"""One protobuf attribute to and from JSON, in the plainest form that loses nothing."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache

from google.protobuf.message import DecodeError, EncodeError, Message

from geattr._errors import FormatError, GeAttrError, RangeError
from geattr._holders import json_form
from geattr.runtime import AnyKind, EnumKind, ListKind, MessageKind, Schema

_REMEMBERED_SIZE = 128


def attr_to_json(schema: Schema, attr: Message) -> str:
    """Return JSON text: the bare value, or else the value with its kind, or else its bytes."""
    try:
        wire = schema.reader.to_bytes(attr)
        return (_remembered if len(wire) <= _REMEMBERED_SIZE else _json_text)(schema, wire)
    except (DecodeError, EncodeError, RangeError):
        raise json_form.too_deep() from None


def _json_text(schema: Schema, wire: bytes) -> str:
    if not wire:
        return "null"
    attr = schema.message.FromString(wire)
    if kind := schema.reader.kind_of(attr):
        # An untagged list loads back tagged, which is the same value.
        if isinstance(kind, ListKind):
            kind.mark(attr)
        with suppress(GeAttrError):
            data = _readable_form(schema, kind, kind.read(attr))
            loaded = schema.message()
            kind.store(loaded, kind.encode(value_from_json(schema, data)[1]))
            if schema.reader.to_bytes(loaded) == schema.reader.to_bytes(attr):
                return json_form.dumps(data)
    return json_form.dumps({"$wire": json_form.to_base64(wire)})


# A graph repeats a few small attributes, and proving a form lossless takes time.
_remembered = lru_cache(maxsize=4096)(_json_text)


def _readable_form(schema: Schema, kind: AnyKind, value: object) -> object:
    data = json_form.to_json_data(value, _element_to_json)
    keeps_its_type = not isinstance(kind.element, EnumKind | MessageKind)
    if keeps_its_type and schema.inference.infer(value)[0] is kind:
        return data
    return {"$kind": schema.kinds.value_types[kind].name, "value": data}


def _element_to_json(value: IntEnum | Message) -> object:
    if isinstance(value, IntEnum):
        return value.value
    from google.protobuf import json_format

    return json_format.MessageToDict(value, preserving_proto_field_name=True)


def value_from_json(schema: Schema, data: object) -> tuple[AnyKind | None, object]:
    """Return the kind that JSON data states, if any, and its value or whole value message."""
    match data:
        case None:
            return None, schema.message()
        case {"$wire": str(text), **rest} if not rest:
            try:
                return None, schema.message.FromString(json_form.from_base64(text))
            except DecodeError:
                raise FormatError("$wire holds no attribute") from None
        case {"$kind": str(name), "value": value, **rest} if not rest:
            if (kind := schema.kinds.by_name.get(name)) is None:
                raise FormatError(f"the schema has no kind {name!r}")
            return kind, _stated_value(kind, value)
    return None, json_form.from_json_data(data)


def _stated_value(kind: AnyKind, data: object) -> object:
    element = kind.element
    if isinstance(element, MessageKind):
        return json_form.from_json_data(
            data, lambda fields: _message(element.python_type(), fields)
        )
    value = json_form.from_json_data(data)
    if not isinstance(element, EnumKind):
        return value

    def member(number: object) -> object:
        return element.decode(number) if type(number) is int else number

    return list(map(member, value)) if isinstance(value, list) else member(value)


def _message(message: Message, fields: Mapping[str, object]) -> Message:
    from google.protobuf import json_format

    try:
        return json_format.ParseDict(dict(fields), message)
    # Protobuf reports data of the wrong shape with whichever error it happens to meet.
    except (json_format.Error, TypeError, ValueError, OverflowError, SystemError) as error:
        raise FormatError(f"not a {message.DESCRIPTOR.name}: {error}") from None
