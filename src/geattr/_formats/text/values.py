"""The text of one scalar value, to wire bytes."""

from __future__ import annotations

import re
from collections.abc import Callable

from google.protobuf.descriptor import EnumDescriptor
from google.protobuf.descriptor import FieldDescriptor as Field

from geattr._formats.scalars import (
    FLOAT_ENCODERS,
    INTEGER_TYPES,
    IntegerType,
    enum_numbers,
    out_of_range,
)
from geattr._formats.text.strings import QUOTES, quote, unquote
from geattr._wire import varint

Encoder = Callable[[bytes], bytes]
"""Raises `ValueError`, saying what it expected, for any text but one value of its type."""

_BOOLS = {
    **dict.fromkeys((b"true", b"True", b"t", b"1"), b"\1"),
    **dict.fromkeys((b"false", b"False", b"f", b"0"), b"\0"),
}
_NAME = re.compile(rb"[A-Za-z_][\w+-]*")
_OCTAL = re.compile(rb"-?0[0-7]+")
_WORD = re.compile(rb"[\w.+-]+")
_PLAIN_FLOAT = re.compile(rb"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]\d+)?")
_PLAIN_STRING = re.compile(rb'"[ !#-\[\]-~]*"')  # Printable ASCII, with no quote or backslash.


class UnknownEnumError(ValueError):
    """The value is a name, but not one of its enum's."""


def encoder_for(field: Field) -> Encoder:
    """Return the encoder of a scalar field's values."""
    if field.enum_type:
        return _enum_encoder(field.enum_type)
    if field.type in INTEGER_TYPES:
        return _integer_encoder(INTEGER_TYPES[field.type])
    if field.type in FLOAT_ENCODERS:
        encode = FLOAT_ENCODERS[field.type]
        return lambda text: encode(_parse_float(text))
    if field.type == Field.TYPE_BOOL:
        return _encode_bool
    return _encode_string if field.type == Field.TYPE_STRING else _encode_bytes


def normal_form(text: bytes) -> bytes:
    """Return a value of unknown type, with GE's quoting. Raise `ValueError` if it fits no type."""
    if text.startswith(QUOTES):
        return quote(unquote(text))
    if not (_NAME.fullmatch(text) or _OCTAL.fullmatch(text)):
        try:
            int(text, 0)
        except ValueError:
            _parse_float(text)
    return text


def _parse_octal(text: bytes) -> int:
    """C's `010` is the one spelling of an integer that protobuf takes and Python does not."""
    if not _OCTAL.fullmatch(text):
        raise ValueError("expected an integer")
    return int(text, 8)


def _parse_float(text: bytes) -> float:
    if _PLAIN_FLOAT.fullmatch(text):
        return float(text)

    from google.protobuf import text_format

    try:
        if _WORD.fullmatch(text):
            return float(vars(text_format)["ParseFloat"](text.decode()))  # The stubs lack it.
    except ValueError:
        pass
    raise ValueError("expected a number")


def _integer_encoder(integer: IntegerType) -> Encoder:
    low, end, to_wire = integer.values.start, integer.values.stop, integer.encode

    def encode(text: bytes) -> bytes:
        try:
            number = int(text, 0)
        except ValueError:
            number = _parse_octal(text)
        if low <= number < end:
            return to_wire(number)
        raise out_of_range(integer.values)

    return encode


def _enum_encoder(enum: EnumDescriptor) -> Encoder:
    by_name = {name.encode(): varint(number) for name, number in enum_numbers(enum).items()}
    by_number = _integer_encoder(INTEGER_TYPES[Field.TYPE_ENUM])

    def encode(text: bytes) -> bytes:
        if text in by_name:
            return by_name[text]
        if _NAME.fullmatch(text):
            raise UnknownEnumError
        if text.startswith(QUOTES):
            raise ValueError(f"expected a name of {enum.name}, without quotes")
        return by_number(text)

    return encode


def _encode_bool(text: bytes) -> bytes:
    if text not in _BOOLS:
        raise ValueError("expected true or false")
    return _BOOLS[text]


def _encode_bytes(text: bytes) -> bytes:
    raw = text[1:-1] if _PLAIN_STRING.fullmatch(text) else unquote(text)
    return varint(len(raw)) + raw


def _encode_string(text: bytes) -> bytes:
    raw = text[1:-1] if _PLAIN_STRING.fullmatch(text) else unquote(text)
    raw.decode()
    return varint(len(raw)) + raw
