"""Values as the command prints them: as JSON data, and as text."""

from __future__ import annotations

import json
import math
import struct
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

from google.protobuf.message import Message

from geattr._generated.ge.messages import AttrDef
from geattr._generated.ge.value import AttrValue, decode
from geattr._holders import json_form
from geattr._paths import read_field

_FLOAT32 = struct.Struct("<f")
_UNITS: dict[type, str] = {str: "characters", bytes: "bytes", list: "items"}
_SHORT_LENGTH = 120
_SHORT_ITEMS = _SHORT_LENGTH // 3


def shortest_float(number: float) -> float:
    """Return the float of fewest digits that is the same float32."""
    if math.isfinite(number):
        # Six digits hold any shorter form exactly, except among the subnormals.
        for digits in range(6 if abs(number) > 1e-37 else 1, 9):
            short = float(f"{number:.{digits}g}")
            if abs(short) < 3.40282356e38 and _FLOAT32.pack(short) == _FLOAT32.pack(number):
                return short
    return float(f"{number:.9g}")


def to_data(value: Any) -> Any:
    """Return any result of the library, whole, as data for strict JSON."""
    if type(value) is int or value is None:
        return value
    match value:
        case Enum():
            return value.name
        case float():
            return json_form.encode(shortest_float(value))
        case str() | bytes() | bool():
            return json_form.encode(value)
        case AttrValue():
            return {"kind": value.describe(), "value": to_data(value.attr_def)}
        case AttrDef() if not isinstance(decoded := decode(value), AttrValue):
            return to_data(decoded)
        case Message():
            return {name: to_data(item) for name, item in _fields_of(value)}
        case tuple() if hasattr(value, "_fields"):
            return dict(zip(value._fields, map(to_data, value), strict=True))
        case Mapping():
            keys = value if type(value) is dict else sorted(value)
            return {str(key): to_data(value[key]) for key in keys}
    return [to_data(item) for item in value]


def _fields_of(message: Message) -> list[tuple[str, Any]]:
    return [(field.name, read_field(message, field.name)) for field, _ in message.ListFields()]


def to_json(value: object) -> str:
    """Return strict JSON. A list has one item on each line."""
    # ASCII only: JSON leaves the terminal's 8-bit control characters unescaped otherwise.
    encode = json.JSONEncoder(allow_nan=False).encode
    if type(value) is list and value and isinstance(value[0], tuple | dict):
        return "[\n" + ",\n".join([encode(to_data(item)) for item in value]) + "\n]"
    return encode(to_data(value))


def to_text(value: Any, *, whole: bool = True, quoted: bool = False) -> str:
    """Return a value on one line. Only a string inside something else has quotes."""
    if isinstance(value, str) and not quoted:
        text = value
    else:
        text = _text(value, None if whole else _SHORT_ITEMS + 1)
    if whole or len(text) <= _SHORT_LENGTH:
        return text
    units = _UNITS.get(type(value))
    return text[: _SHORT_LENGTH - 20] + "..." + (f" ({len(value):,} {units})" if units else "")


def _text(value: Any, limit: int | None) -> str:
    """Stop each sequence after `limit` items, by when the text is long enough to be cut anyway."""
    match value:
        case None:
            return "-"
        case Enum():
            return value.name
        case bool():
            return str(value).lower()
        case int():
            return str(value)
        case float():
            return str(shortest_float(value))
        case str():
            return json.dumps(value, ensure_ascii=False)
        case bytes():
            return value[: limit and 2 * limit].hex()
        case AttrValue():
            return f"{_text(value.attr_def, limit)} ({value.describe()})"
        case AttrDef() if not isinstance(decoded := decode(value), AttrValue):
            return _text(decoded, limit)
        case Message():
            return _braces(_fields_of(value), limit)
        case Mapping():
            return _braces([(key, value[key]) for key in sorted(value)], limit)
    return f"[{', '.join([_text(item, limit) for item in value[:limit]])}]"


def _braces(pairs: Sequence[tuple[object, object]], limit: int | None) -> str:
    return "{" + ", ".join([f"{key}: {_text(item, limit)}" for key, item in pairs[:limit]]) + "}"
