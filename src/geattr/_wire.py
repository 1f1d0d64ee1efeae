"""The few pieces of protobuf's wire format that its Python API does not offer."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Protocol, TypeVar

from google.protobuf.message import DecodeError

VARINT, FIXED64, DELIMITED, FIXED32 = 0, 1, 2, 5

MAX_DEPTH = 100
"""How deep messages may nest. Protobuf's parsers, GE's included, refuse more."""

_ONE_BYTE = [bytes([number]) for number in range(256)]

_BytesT = TypeVar("_BytesT", bound="_Bytes")


class _Bytes(Protocol):
    """Bytes that can be sliced without a copy, such as a `memoryview` or a part of a file."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[int]: ...
    def __getitem__(self: _BytesT, part: slice, /) -> _BytesT: ...


def varint(number: int) -> bytes:
    """Encode an integer, a negative one as 64-bit two's complement."""
    if 0 <= number < 128:
        return _ONE_BYTE[number]
    if 0 < number < 2**14:
        return _ONE_BYTE[number & 127 | 128] + _ONE_BYTE[number >> 7]
    if 0 < number < 2**21:
        return b"%c%c%c" % (number & 127 | 128, number >> 7 & 127 | 128, number >> 14)
    number &= 2**64 - 1
    digits = b""
    while number > 127:
        digits += _ONE_BYTE[number & 127 | 128]
        number >>= 7
    return digits + _ONE_BYTE[number]


def field_key(number: int, wire_type: int) -> bytes:
    """Encode the bytes that start a field."""
    return varint(number << 3 | wire_type)


def delimited(key: bytes, payload: bytes) -> bytes:
    """Encode a string, message or packed field."""
    return b"".join((key, varint(len(payload)), payload))


def is_repeated(field: Any) -> bool:
    """Return whether a field is repeated. Protobuf 7 and protobuf 5 share no spelling."""
    return bool(field.is_repeated if hasattr(field, "is_repeated") else field.label == 3)


def split_fields(data: _BytesT) -> Iterator[tuple[int, _BytesT]]:
    """Yield each field's number and payload, without copying. A varint's payload is empty."""
    position = 0
    while position < len(data):
        key, position = read_varint(data, position)
        wire_type = key & 7
        if wire_type == DELIMITED:
            size, position = read_varint(data, position)
        elif wire_type == VARINT:
            size, position = 0, read_varint(data, position)[1]
        elif wire_type in (FIXED32, FIXED64):
            size = 4 if wire_type == FIXED32 else 8
        else:
            raise DecodeError(f"wire type {wire_type}")
        if position + size > len(data):
            raise DecodeError("a field runs past the end")
        yield key >> 3, data[position : position + size]
        position += size


def read_varint(data: _Bytes, start: int) -> tuple[int, int]:
    """Return the number that starts at an offset, and the offset after it."""
    number = 0
    for count, byte in enumerate(data[start : start + 10]):
        number |= (byte & 127) << 7 * count
        if byte < 128:
            return number, start + count + 1
    raise DecodeError("a number runs past the end")
