"""Reading a value that a person typed, as a kind that is already known."""

from __future__ import annotations

import json
import math
from enum import IntEnum
from typing import Any

from google.protobuf.message import Message

from geattr._errors import KindError, RangeError, short_repr, suggestion
from geattr.runtime import Kind, ListKind, NestedListKind

_BOOLS = {"true": True, "false": False, "1": True, "0": False}
_HINTS = {bool: "true or false", bytes: "bytes in hex", int: "an int", float: "a float"}


def parse_as_kind(text: str, kind: Kind[Any]) -> Any:
    """Read text as a value of a kind."""
    element: Any = getattr(kind, "element", kind)
    depth = 1 if isinstance(kind, ListKind) else 2 if isinstance(kind, NestedListKind) else 0
    return parse_literal(text, element.python_type, depth)


def parse_literal(text: str, cls: type[Any], depth: int = 0) -> Any:
    """Read text as a `cls`, inside `depth` lists. A list is JSON, or items between commas."""
    if depth:
        return [parse_literal(item, cls, depth - 1) for item in _items(text)]
    if issubclass(cls, IntEnum):
        return parse_member(text, cls)
    if issubclass(cls, Message):
        return _parse_message(text, cls)
    try:
        if cls is bool:
            return _BOOLS[text.lower()]
        value = bytes.fromhex(text) if cls is bytes else cls(text)
    except (KeyError, ValueError):
        raise KindError(f"expected {_HINTS[cls]}, found {short_repr(text)}") from None
    if isinstance(value, float) and math.isinf(value) and "inf" not in text.lower():
        raise RangeError(f"expected a number that fits a float, found {short_repr(text)}")
    return value


def parse_member(text: str, enum: type[IntEnum]) -> Any:
    """Read a member's name, in any case, with or without GE's `DT_` before it."""
    name = text.upper().removeprefix("DT_")
    name = {"FLOAT32": "FLOAT", "FLOAT64": "DOUBLE", "BFLOAT16": "BF16"}.get(name, name)
    if name not in enum.__members__:
        near = suggestion(name, list(enum.__members__))
        raise RangeError(f"expected the name of a {enum.__name__}, found {short_repr(text)}{near}")
    return enum[name]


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
