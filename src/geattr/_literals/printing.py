"""Values as the command prints them: as JSON data, and as text.

A float is printed in full, unless its `kind` says that fewer digits stand for the same value.
Messages and `AttrValue`s know their own kinds.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple

from google.protobuf.message import Message

from geattr._holders import to_json_data
from geattr._paths import NamedNumber, field_of, read_field
from geattr.runtime import AnyKind, BaseValue, containers_of, schema_of_value

_UNITS: dict[type, str] = {str: "characters", bytes: "bytes", list: "items"}
_SHORT_LENGTH = 120
_SHORT_ITEMS = _SHORT_LENGTH // 3

_quote = json.JSONEncoder(ensure_ascii=False).encode


class _Member(NamedTuple):
    """A field of a message or of a record, or an entry of a map."""

    name: str
    value: object
    kind: AnyKind | None


def to_data(value: Any, kind: AnyKind | None = None) -> object:
    """Return any result of the library, whole, as data for strict JSON."""
    if type(value) is int or value is None or (type(value) is str and value.isascii()):
        return value
    # The commonest come first, since a long listing asks this millions of times.
    match value:
        case tuple() if hasattr(value, "_fields"):
            return dict(zip(value._fields, map(to_data, value), strict=True))
        case list():
            pass
        case Enum() | NamedNumber():
            return value.name
        case float():
            return to_json_data(_shortest(value, kind))
        case str():
            return to_json_data(str(value))
        case bytes() | bool():
            return to_json_data(value)
        case BaseValue():
            return {"kind": value.describe(), "value": to_data(value.attr_def)}
        case Message() if held := _held_by(value):
            return to_data(held.value, held.kind)
        case Message() | Mapping():
            return {each.name: to_data(each.value, each.kind) for each in _members(value, kind)}
    return [to_data(item, kind) for item in value]


def to_json(value: object, kind: AnyKind | None = None) -> str:
    """Return strict JSON. A list of records has one on each line."""
    # ASCII only: JSON leaves the terminal's 8-bit control characters unescaped otherwise.
    encode = json.JSONEncoder(allow_nan=False).encode
    if type(value) is list and value and isinstance(value[0], tuple | dict):
        return "[\n" + ",\n".join([encode(to_data(item)) for item in value]) + "\n]"
    return encode(to_data(value, kind))


def to_text(
    value: Any, kind: AnyKind | None = None, *, whole: bool = True, quoted: bool = False
) -> str:
    """Return a value on one line. Only a string inside something else has quotes."""
    if isinstance(value, str) and not quoted:
        text = value
    else:
        text = _text(value, kind, None if whole else _SHORT_ITEMS + 1)
    if whole or len(text) <= _SHORT_LENGTH:
        return text
    units = _UNITS.get(type(value))
    return text[: _SHORT_LENGTH - 20] + "..." + (f" ({len(value):,} {units})" if units else "")


def _text(value: Any, kind: AnyKind | None, limit: int | None) -> str:
    """Stop each sequence after `limit` items, by when the text is long enough to be cut anyway."""
    if type(value) is int:
        return str(value)
    if type(value) is list and set(map(type, shown := value[:limit])) == {int}:
        return str(shown)
    match value:
        case None:
            return "-"
        case Enum() | NamedNumber():
            return value.name
        case bool():
            return str(value).lower()
        case int():
            return str(value)
        case float():
            return str(_shortest(value, kind))
        case str():
            return _quote(value)
        case bytes():
            return value[: limit and 2 * limit].hex()
        case BaseValue():
            return f"{_text(value.attr_def, None, limit)} ({value.describe()})"
        case Message() if held := _held_by(value):
            return _text(held.value, held.kind, limit)
        case Message() | Mapping():
            members = _members(value, kind)[:limit]
            texts = [f"{each.name}: {_text(each.value, each.kind, limit)}" for each in members]
            return "{" + ", ".join(texts) + "}"
    return f"[{', '.join([_text(item, kind, limit) for item in value[:limit]])}]"


def _shortest(number: float, kind: AnyKind | None) -> float:
    return number if kind is None else float(kind.element.for_printing(number))


def _held_by(message: Message) -> _Member | None:
    """Return what an attribute's message holds, or `None` for an odd one or any other message."""
    schema = schema_of_value(message.DESCRIPTOR)
    if schema is None or isinstance(value := schema.decode(message), BaseValue):
        return None
    return _Member("value", value, schema.reader.kind_of(message))


def _members(value: Message | Mapping[Any, object], kind: AnyKind | None) -> list[_Member]:
    if isinstance(value, Message):
        return [_field(value, field.name) for field, _ in value.ListFields()]
    keys = value if type(value) is dict else sorted(value)
    return [_Member(str(key), value[key], kind) for key in keys]


def _field(message: Message, name: str) -> _Member:
    cls: type = type(message)
    if attributes := containers_of(cls).get(name):  # A repeated field too is printed by name.
        return _Member(name, dict(attributes.items(message)), None)
    return _Member(name, read_field(message, name), field_of(message, name).kind)
