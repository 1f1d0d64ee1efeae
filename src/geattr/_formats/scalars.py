"""The value of a scalar field as wire bytes, for every type that protobuf has."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple, cast

from google.protobuf.descriptor import Descriptor, EnumDescriptor
from google.protobuf.descriptor import FieldDescriptor as Field

from geattr._wire import DELIMITED, FIXED32, FIXED64, VARINT, field_key, varint


class IntegerType(NamedTuple):
    """One of protobuf's integer types."""

    values: range
    wire_type: int
    encode: Callable[[int], bytes]


def _zigzag(number: int) -> bytes:
    return varint(2 * number if number >= 0 else -2 * number - 1)


_INT32, _INT64 = range(-(2**31), 2**31), range(-(2**63), 2**63)
_UINT32, _UINT64 = range(2**32), range(2**64)

INTEGER_TYPES = {
    Field.TYPE_ENUM: IntegerType(_INT32, VARINT, varint),
    Field.TYPE_INT32: IntegerType(_INT32, VARINT, varint),
    Field.TYPE_INT64: IntegerType(_INT64, VARINT, varint),
    Field.TYPE_UINT32: IntegerType(_UINT32, VARINT, varint),
    Field.TYPE_UINT64: IntegerType(_UINT64, VARINT, varint),
    Field.TYPE_SINT32: IntegerType(_INT32, VARINT, _zigzag),
    Field.TYPE_SINT64: IntegerType(_INT64, VARINT, _zigzag),
    Field.TYPE_FIXED32: IntegerType(_UINT32, FIXED32, struct.Struct("<I").pack),
    Field.TYPE_FIXED64: IntegerType(_UINT64, FIXED64, struct.Struct("<Q").pack),
    Field.TYPE_SFIXED32: IntegerType(_INT32, FIXED32, struct.Struct("<i").pack),
    Field.TYPE_SFIXED64: IntegerType(_INT64, FIXED64, struct.Struct("<q").pack),
}

_WIRE_TYPES = {
    **{number: integer.wire_type for number, integer in INTEGER_TYPES.items()},
    Field.TYPE_BOOL: VARINT,
    Field.TYPE_FLOAT: FIXED32,
    Field.TYPE_DOUBLE: FIXED64,
}

_FLOAT32 = struct.Struct("<f")


def inner_type(message: Descriptor, name: str) -> Descriptor:
    """Return the type of the messages in a field, which must be one that holds messages."""
    return cast("Descriptor", message.fields_by_name[name].message_type)


def key_of(field: Field) -> bytes:
    """Return the bytes that start one value of a field, unpacked."""
    return field_key(field.number, _WIRE_TYPES.get(field.type, DELIMITED))


@lru_cache(64)
def enum_numbers(enum: EnumDescriptor) -> Mapping[str, int]:
    """Return the number of each of an enum's names."""
    return {value.name: value.number for value in enum.values}


def out_of_range(values: range) -> ValueError:
    """Return the error for an integer that its field cannot hold."""
    return ValueError(f"expected an integer from {values.start} to {values.stop - 1}")


def encode_float(number: float) -> bytes:
    """Encode a float32. As in protobuf, one that is too large is an infinity."""
    try:
        return _FLOAT32.pack(number)
    except OverflowError:
        return _FLOAT32.pack(math.copysign(math.inf, number))


FLOAT_ENCODERS: dict[int, Callable[[float], bytes]] = {
    Field.TYPE_FLOAT: encode_float,
    Field.TYPE_DOUBLE: struct.Struct("<d").pack,
}
