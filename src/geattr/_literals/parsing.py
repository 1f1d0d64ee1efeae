"""Reading a value that a person typed, as a kind that is already known."""

from __future__ import annotations

import json
import math
from enum import IntEnum
from typing import Any

from google.protobuf.message import Message

from geattr._errors import KindError, RangeError, short_repr
from geattr._generated.ge import SCHEMA
from geattr._paths import NamedNumber, parse_member
from geattr.runtime import AnyKind, Kinds

_BOOLS = {"true": True, "false": False, "1": True, "0": False}
_HINTS = {bool: "true or false", bytes: "bytes in hex", int: "an int", float: "a float"}


def kind_named(text: str, kinds: Kinds = SCHEMA.kinds) -> IntEnum:
    """Return the `ValueType` of a kind, given any spelling of it that geattr prints."""
    kind = kinds.named(text)
    if kind not in kinds.value_types:
        raise RangeError(f"{kind.label} is only a way to read a wider kind, and is never stored")
    return kinds.value_types[kind]


def parse_as_kind(text: str, kind: AnyKind) -> object:
    """Read text as a value of a kind. A list is JSON, or items between commas."""
    return _parse(text, kind.element.python_type, kind.depth)


def _parse(text: str, cls: type[Any], depth: int) -> object:
    """Read text as a `cls`, inside `depth` lists."""
    if depth:
        return [_parse(item, cls, depth - 1) for item in _items(text)]
    if issubclass(cls, IntEnum):
        return parse_member(text, cls)
    if issubclass(cls, Message):
        return _parse_message(text, cls)
    if cls is NamedNumber:
        return text  # The field knows its own names.
    try:
        if cls is bool:
            return _BOOLS[text.lower()]
        value = bytes.fromhex(text) if cls is bytes else cls(text)
    except (KeyError, ValueError):
        raise KindError(f"expected {_HINTS[cls]}, found {short_repr(text)}") from None
    if isinstance(value, float) and math.isinf(value) and "inf" not in text.lower():
        raise RangeError(f"expected a number that fits a float, found {short_repr(text)}")
    return value


def _items(text: str) -> list[str]:
    text = text.strip()
    bracketed = text.startswith("[") and text.endswith("]")
    try:
        items = json.loads(text if bracketed else f"[{text}]", parse_int=str, parse_float=str)
        return [item if isinstance(item, str) else json.dumps(item) for item in items]
    except (ValueError, RecursionError):
        items = [item.strip() for item in (text[1:-1] if bracketed else text).split(",")]
    if any(item.startswith(("'", '"')) for item in items):
        raise KindError(f'expected a list such as ["a", "b"] or a,b, found {short_repr(text)}')
    return list(items)


def _parse_message(text: str, cls: type[Message]) -> Message:
    from google.protobuf import text_format

    try:
        return text_format.Parse(text, cls())
    except (text_format.ParseError, ValueError, RecursionError) as error:
        raise KindError(f"expected a {cls.__name__} in protobuf's text format: {error}") from None
