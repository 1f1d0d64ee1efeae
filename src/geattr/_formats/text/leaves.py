"""Scalar values, spelled exactly as GE prints them, to wire bytes.

Each encoder raises `ValueError` or `LookupError` for any other spelling, valid or not.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Callable
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from geattr._wire import DELIMITED, FIXED32, VARINT, varint

Encoder = Callable[[bytes], bytes]

_QUOTE, _BACKSLASH = b'"\\'
_FLOAT = re.compile(rb"-?(0|[1-9][0-9]{0,30})(\.[0-9]+)?(e-[0-9]+|e\+[0-9]+)?")
_FLOAT32 = struct.Struct("<f")

# What Python's codec, which protobuf also uses, cannot read alone: a quote that is not escaped, and
# a `u` or `U` that is. Each pattern starts with its rare character, which the search runs on.
_HAZARDS = [
    (re.compile(rb'"(?<![^\\]\\")'), False),
    (re.compile(rb"u(?<=\\u)"), True),
    (re.compile(rb"U(?<=\\U)"), True),
]

_INT_BOUNDS = {
    FieldDescriptor.TYPE_INT32: (-(2**31), 2**31),
    FieldDescriptor.TYPE_INT64: (-(2**63), 2**63),
    FieldDescriptor.TYPE_UINT32: (0, 2**32),
    FieldDescriptor.TYPE_UINT64: (0, 2**64),
}


def encoder_for(field: Any) -> tuple[int, Encoder] | None:
    """Return a field's wire type and encoder, or `None` to leave its values to protobuf."""
    if field.type in _INT_BOUNDS:
        return VARINT, _integer(*_INT_BOUNDS[field.type])
    if field.type == FieldDescriptor.TYPE_ENUM:
        values = field.enum_type.values
        return VARINT, {value.name.encode(): varint(value.number) for value in values}.__getitem__
    return _ENCODERS.get(field.type)


def _integer(low: int, end: int) -> Encoder:
    def encode(text: bytes) -> bytes:
        number = int(text)
        if b"%d" % number != text or not low <= number < end:
            raise ValueError
        return varint(number)

    return encode


def _float(text: bytes) -> bytes:
    if not _FLOAT.fullmatch(text) or abs(number := float(text)) > 3.4e38:
        raise ValueError
    return _FLOAT32.pack(number)


def _unquote(text: bytes) -> bytes:
    inner = text[1:-1]
    if text[0] != _QUOTE or text[-1] != _QUOTE or len(text) < 2:
        raise ValueError
    if _BACKSLASH not in inner:
        if _QUOTE in inner:
            raise ValueError
        if not inner.isascii():
            inner.decode()
        return inner
    if _has_hazard(inner) or not inner.isascii():
        raise ValueError
    return inner.decode("unicode_escape").encode("latin-1")


def _has_hazard(text: bytes) -> bool:
    for pattern, when_escaped in _HAZARDS:
        for match in pattern.finditer(text):
            start = before = match.start()
            while before and text[before - 1] == _BACKSLASH:
                before -= 1
            if bool((start - before) % 2) is when_escaped:
                return True
    return False


def _bytes(text: bytes) -> bytes:
    raw = _unquote(text)
    return varint(len(raw)) + raw


def _string(text: bytes) -> bytes:
    raw = _unquote(text)
    if not raw.isascii():
        raw.decode()
    return varint(len(raw)) + raw


_ENCODERS: dict[int, tuple[int, Encoder]] = {
    FieldDescriptor.TYPE_BOOL: (VARINT, {b"false": b"\0", b"true": b"\1"}.__getitem__),
    FieldDescriptor.TYPE_FLOAT: (FIXED32, _float),
    FieldDescriptor.TYPE_BYTES: (DELIMITED, _bytes),
    FieldDescriptor.TYPE_STRING: (DELIMITED, _string),
}
