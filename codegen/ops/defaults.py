"""Read an attribute's default. Only literals and a few known names are read; nothing is run."""

from __future__ import annotations

import math
import re
from collections.abc import Callable

from geattr import DataType

from .tokens import Cursor, HeaderError

_NUMBERS = {
    "true": 1,
    "false": 0,
    "UNKNOWN_DIM": -1,
    "UNKNOWN_DIM_NUM": -2,
    "INT_MAX": 2**31 - 1,
    "INT32_MAX": 2**31 - 1,
    "INT64_MAX": 2**63 - 1,
    "FLT_MAX": 3.4028234663852886e38,
}
_SHAPES = {"UNKNOWN_SHAPE": (-1,), "UNKNOWN_RANK": (-2,)}
_DATA_TYPES = {f"DT_{member.name}": member for member in DataType} | {
    "DT_BFLOAT16": DataType.BF16,
}
_INT_TYPES = ("int", "int32_t", "int64_t")
_MAX_DIGITS = 100

_INT = re.compile(r"(?:(?P<hex>0x[\da-f]+)|(?P<octal>0[0-7]*)|(?P<decimal>[1-9]\d*))[ul]{0,3}")
_FLOAT = re.compile(r"((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)[fl]?")
_STRING = re.compile(r'"((?:\\.|[^"\\])*)"', re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPES = {"\\": "\\", '"': '"', "'": "'", "?": "?", "n": "\n", "r": "\r", "t": "\t", "\n": ""}


def read_default(cursor: Cursor, type_name: str) -> object:
    """Read a value of a header's type. A list is a tuple, and a `DT_` name is a `DataType`."""
    if type_name.startswith("List"):
        return _list(cursor, type_name.removeprefix("List"))
    return _READERS[type_name](cursor)


def _list(cursor: Cursor, element: str) -> tuple[object, ...]:
    _skip_namespace(cursor)
    if element == "Int" and cursor.token.text in _SHAPES:
        return _SHAPES[cursor.take().text]
    cursor.expect("{")
    items = []
    while not cursor.skip("}"):
        line = cursor.token.line
        items.append(read_default(cursor, element))
        if items[-1] is None:
            raise HeaderError(line, f"a list of {element} can have no default but {{}}")
        if cursor.token.text != "}":
            cursor.expect(",")
    return tuple(items)


def _int(cursor: Cursor) -> int:
    token = cursor.token
    if cursor.skip("static_cast"):
        cursor.expect("<")
        if cursor.token.text not in _INT_TYPES:
            raise cursor.unexpected("a cast to an int")
        cursor.take()
        cursor.expect(">")
        cursor.expect("(")
        value = _number(cursor)
        cursor.expect(")")
    else:
        value = _number(cursor)
    if not isinstance(value, int):
        raise cursor.unexpected("an int", token)
    return value


def _bool(cursor: Cursor) -> bool:
    token = cursor.token
    if (value := _int(cursor)) not in (0, 1):
        raise cursor.unexpected("true or false", token)
    return bool(value)


def _float(cursor: Cursor) -> float:
    line, value = cursor.token.line, _number(cursor)
    if not cursor.skip("/"):
        return float(value)
    divisor = _number(cursor)
    if not divisor or math.isinf(value / divisor):
        raise HeaderError(line, "this default divides by zero, or overflows")
    # C++ drops the remainder when both sides are ints.
    both_ints = isinstance(value, int) and isinstance(divisor, int)
    return float(int(value / divisor)) if both_ints else value / divisor


def _number(cursor: Cursor) -> int | float:
    negative = cursor.skip("-")
    if not negative:
        cursor.skip("+")
    _skip_namespace(cursor)
    token = cursor.take()
    value = (
        (_DATA_TYPES | _NUMBERS).get(token.text) if token.sort == "name" else _literal(token.text)
    )
    if value is None:
        raise cursor.unexpected("a number", token)
    if negative and token.sort == "number" and "u" in token.text.lower():
        raise HeaderError(token.line, f"C++ wraps -{token.text} around, since it is unsigned")
    return -value if negative else value


def _literal(text: str) -> int | float | None:
    if len(text) > _MAX_DIGITS or not text.isascii() or text.startswith("'"):
        return None
    text = text.replace("'", "").lower()
    if match := _INT.fullmatch(text):
        sort = match.lastgroup or ""
        return int(match[sort], {"hex": 16, "octal": 8, "decimal": 10}[sort])
    match = _FLOAT.fullmatch(text)
    return float(match[1]) if match and math.isfinite(float(match[1])) else None


def _data_type(cursor: Cursor) -> DataType:
    _skip_namespace(cursor)
    if cursor.token.text not in _DATA_TYPES:
        raise cursor.unexpected("a data type, such as DT_FLOAT")
    return _DATA_TYPES[cursor.take().text]


def _string(cursor: Cursor) -> str:
    pieces = [_string_literal(cursor)]
    while cursor.token.sort == "string":
        pieces.append(_string_literal(cursor))
    return "".join(pieces)


def _string_literal(cursor: Cursor) -> str:
    if not (match := _STRING.fullmatch(cursor.token.text)):
        raise cursor.unexpected("a string in double quotes")
    token = cursor.take()
    for escape in _ESCAPE.finditer(match[1]):
        if escape[1] not in _ESCAPES:
            raise HeaderError(token.line, f"cannot read the escape {escape[0]!r}")
    return _ESCAPE.sub(lambda escape: _ESCAPES[escape[1]], match[1])


def _bytes(cursor: Cursor) -> bytes:
    line, numbers = cursor.token.line, _list(cursor, "Int")
    values = [number for number in numbers if isinstance(number, int) and 0 <= number <= 255]
    if len(values) < len(numbers):
        raise HeaderError(line, "expected bytes from 0 to 255")
    return bytes(values)


def _empty_object(cursor: Cursor) -> None:
    """Read `Tensor()`, `NamedAttrs()` or `{}`, each of which stands for no default."""
    _skip_namespace(cursor)
    if cursor.skip("Tensor") or cursor.skip("NamedAttrs"):
        cursor.expect("(")
        cursor.expect(")")
    else:
        cursor.expect("{")
        cursor.expect("}")


def _skip_namespace(cursor: Cursor) -> None:
    cursor.skip("::")
    for namespace in ("ge", "DataType"):
        if cursor.skip(namespace):
            cursor.expect("::")


_READERS: dict[str, Callable[[Cursor], object]] = {
    "Bool": _bool,
    "Bytes": _bytes,
    "Float": _float,
    "Int": _int,
    "NamedAttrs": _empty_object,
    "String": _string,
    "Tensor": _empty_object,
    "Type": _data_type,
}
