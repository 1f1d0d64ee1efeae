"""The JSON that `atc --mode=1` makes of a model.

It follows the protobuf messages, but not protobuf's own JSON mapping: a map is a list of entries,
an empty message is `null`, a single float is a string of six digits, and bytes are text.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor import FieldDescriptor as Field

from geattr._errors import FormatError, short_repr
from geattr._formats.binary import check_size, has_no_op, parse_model, too_deep
from geattr._formats.gaps import Omissions
from geattr._formats.interface import Contents, Format, StoredModel
from geattr._formats.other_files import OTHER_JSON
from geattr._formats.scalars import (
    FLOAT_ENCODERS,
    INTEGER_TYPES,
    enum_numbers,
    key_of,
    out_of_range,
)
from geattr._formats.text.strings import quote, unescape
from geattr._formats.unknown_log import UnknownLog
from geattr._wire import is_repeated, varint

if TYPE_CHECKING:
    from geattr._formats.stretch import Stretch
    from geattr._generated.ge.messages import ModelDef

_Encoder = Callable[[object], bytes]
"""Takes any JSON value to wire bytes, or raises `FormatError`."""

# atc skips the fields that have these names, in whichever message they are.
_SKIPPED_NAMES = {
    "bt",
    "data",
    "data_offset",
    "memory_size",
    "output",
    "quantize_factor",
    "size",
    "weight_size",
    "workspace",
    "workspace_bytes",
}
_FLOAT_DIGITS = 6
_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')
_GE_ESCAPE = re.compile(rb"""\\(?:[nrt"'\\]|[0-3][0-7][0-7])""")


def _expected(wanted: str, value: object) -> FormatError:
    found = {dict: "an object", list: "a list", type(None): "null"}.get(type(value))
    return FormatError(f"expected {wanted}, found {found or short_repr(value)}")


def _inside(step: str, error: FormatError) -> FormatError:
    return FormatError(error.problem, step + error.place)


class _Converter:
    """Turns the JSON of one file into wire bytes."""

    def __init__(self) -> None:
        self.unknowns = UnknownLog()
        self.fields_met: set[str] = set()
        """The fields that the file has, such as `OpDef.name`."""
        self._encoders: defaultdict[Descriptor, dict[str, _Encoder]] = defaultdict(dict)

    def message_encoder(self, message: Descriptor, key: bytes | None) -> _Encoder:
        """Return the encoder of a field with that key, or without a key, of the root."""
        encoders = self._encoders[message]
        oneofs = [{field.name for field in oneof.fields} for oneof in message.oneofs]

        def encode(fields: object) -> bytes:
            if type(fields) is not dict:
                if fields is not None:
                    raise _expected("an object", fields)
                fields = {}
            if oneofs and len(fields) > 1:
                _check_oneofs(oneofs, fields)
            wire = bytearray()
            try:
                for name in fields:
                    wire += (encoders.get(name) or self._learn(message, name))(fields[name])
            except FormatError as error:
                raise _inside(f".{name}", error) from None
            return bytes(wire) if key is None else key + varint(len(wire)) + wire

        return encode

    def _learn(self, message: Descriptor, name: str) -> _Encoder:
        field = next((field for field in message.fields if field.name == name), None)
        if field is None:
            return partial(self._unknown_field, message, name)
        self.fields_met.add(f"{message.name}.{name}")
        return self._encoders[message].setdefault(name, self._field_encoder(field))

    def _unknown_field(self, message: Descriptor, name: str, value: object) -> bytes:
        import json

        name = name.encode(errors="backslashreplace").decode()  # JSON allows lone surrogates.
        text = f"{name}: {json.dumps(value, sort_keys=True)}"
        return self.unknowns.field(message, name, text, None)

    def _field_encoder(self, field: Field) -> _Encoder:
        if field.message_type:
            encode = self.message_encoder(field.message_type, key_of(field))
        else:
            encode = self._scalar_encoder(field)
        if not is_repeated(field):
            return encode

        def encode_list(items: object) -> bytes:
            if type(items) is not list:
                raise _expected("a list", items)
            parts = []
            try:
                for item in items:
                    parts.append(encode(item))
            except FormatError as error:
                raise _inside(f"[{len(parts)}]", error) from None
            return b"".join(parts)

        return encode_list

    def _scalar_encoder(self, field: Field) -> _Encoder:
        key, encode_value = key_of(field), _value_encoder(field)
        names = enum_numbers(field.enum_type) if field.enum_type else None
        known: dict[str, bytes] = {}

        def encode(value: object) -> bytes:
            # Only strings are remembered: as keys, 1, 1.0 and true would be the same.
            if type(value) is not str:
                return key + encode_value(value)
            if (wire := known.get(value)) is None:
                if names is not None and value.isidentifier() and value not in names:
                    return self.unknowns.enum_name(field, value, None)
                wire = known[value] = key + encode_value(value)
            return wire

        return encode


def _check_oneofs(oneofs: list[set[str]], fields: dict[str, object]) -> None:
    for members in oneofs:
        if len(present := members.intersection(fields)) > 1:
            raise FormatError(f"expected only one of {sorted(present)}")


def _value_encoder(field: Field) -> _Encoder:
    if field.type in INTEGER_TYPES:
        return _integer_encoder(field)
    if field.type in FLOAT_ENCODERS:
        encode = FLOAT_ENCODERS[field.type]
        return lambda value: encode(_float(value))
    if field.type == Field.TYPE_BOOL:
        return _encode_bool
    may_be_escaped = field.type == Field.TYPE_BYTES and not is_repeated(field)

    def encode_text(value: object) -> bytes:
        raw = _unescaped(_utf8(value)) if may_be_escaped else _utf8(value)
        return varint(len(raw)) + raw

    return encode_text


def _integer_encoder(field: Field) -> _Encoder:
    values, _, to_wire = INTEGER_TYPES[field.type]
    numbers = enum_numbers(field.enum_type) if field.enum_type else {}

    def encode(value: object) -> bytes:
        if type(value) is int:
            if value in values:
                return to_wire(value)
            raise FormatError(f"{out_of_range(values)}, found {short_repr(value)}")
        if type(value) is str and value in numbers:
            return to_wire(numbers[value])
        raise _expected(
            f"a name of {field.enum_type.name}" if field.enum_type else "an integer", value
        )

    return encode


def _encode_bool(value: object) -> bytes:
    if type(value) is not bool:
        raise _expected("true or false", value)
    return b"\1" if value else b"\0"


def _float(value: object) -> float:
    if value is None:
        return math.nan  # In a list, atc writes null for both NaN and the infinities.
    if type(value) is str or type(value) is float or type(value) is int:
        with suppress(ValueError, OverflowError):
            return float(value)
    raise _expected("a number", value)


def _utf8(value: object) -> bytes:
    if type(value) is str:
        with suppress(UnicodeError):
            return value.encode()
    raise _expected("a string", value)


def _unescaped(text: bytes) -> bytes:
    """Newer releases of atc escape most strings, and older ones none. The spelling tells which."""
    if b"\\" not in text or b"\\" in _GE_ESCAPE.sub(b"", text) or not text.isascii():
        return text
    raw = unescape(text)
    return raw if quote(raw)[1:-1] == text else text


def _recognises(head: bytes) -> bool:
    return _START.match(head) is not None


def _read(file: Stretch, model_class: type[ModelDef]) -> Contents:
    check_size(len(file))
    converter, root = _Converter(), model_class.DESCRIPTOR
    try:
        wire = _model_wire(_parse_json(file.read()), converter.message_encoder(root, None))
    except RecursionError:
        raise too_deep() from None
    wire, unknowns = converter.unknowns.extract(wire, root)
    model = parse_model(wire, str(too_deep()), model_class)
    if has_no_op(model) and unknowns:
        raise FormatError(OTHER_JSON)
    skipped = frozenset(
        f"{message.name}.{name}"
        for message in _with_nested(root.file.message_types_by_name.values())
        for name in _SKIPPED_NAMES.intersection(message.fields_by_name)
    )
    omissions = Omissions(
        "atc's JSON", skipped - converter.fields_met, _FLOAT_DIGITS, empty_values=True
    )
    return Contents([StoredModel(model)], unknowns, omissions)


def _parse_json(text: bytes) -> dict[str, object]:
    """The file was recognised by its opening brace, so it holds an object if it is JSON at all."""
    import json

    try:
        document: dict[str, object] = json.loads(text)
        return document
    except json.JSONDecodeError as error:
        raise FormatError(f"this is not valid JSON: {error.msg}", f"line {error.lineno}") from None
    except UnicodeError:
        raise FormatError("this JSON is not UTF-8") from None
    except ValueError:
        raise FormatError("this JSON has a number with thousands of digits") from None


def _model_wire(document: dict[str, object], encode: _Encoder) -> bytes:
    if not (isinstance(graphs := document.get("graph"), list) and graphs):
        raise FormatError(OTHER_JSON)
    try:
        return encode(document)
    except FormatError as error:
        raise FormatError(error.problem, error.place.removeprefix(".")) from None


def _with_nested(messages: Iterable[Descriptor]) -> Iterator[Descriptor]:
    for message in messages:
        yield message
        yield from _with_nested(message.nested_types)


ATC_JSON = Format(
    name="json",
    label="atc JSON",
    extensions=(),
    recognises=_recognises,
    read=_read,
    read_only_reason="atc's JSON cannot be written, since it is only a view of a model",
    is_compiled=True,
)
