"""Messages to text, byte for byte as GE's C++ prints them."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Callable
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from geattr._wire import is_repeated

Write = Callable[[bytes], object]
_Printer = Callable[[Any, Write], object]

_MEMORY = 1 << 25
"""How many bytes of text are remembered before all are forgotten."""

_OFTEN_REPEAT = ("AttrDef", "TensorDescriptor")
_FLOAT32 = struct.Struct("<f")

_NAMED_ESCAPES = {10: rb"\n", 13: rb"\r", 9: rb"\t", 34: rb"\"", 39: rb"\'", 92: rb"\\"}
_ESCAPES = [
    _NAMED_ESCAPES.get(byte, bytes([byte]) if 32 <= byte < 127 else b"\\%03o" % byte)
    for byte in range(256)
]
_NEEDS_ESCAPE = re.compile(b"[^%b]" % re.escape(b"".join(e for e in _ESCAPES if len(e) == 1)))
# The first to fourth byte of each escape, padded with NUL.
_ESCAPE_COLUMNS = [
    bytes(column) for column in zip(*(escape.ljust(4, b"\0") for escape in _ESCAPES), strict=True)
]


def write_text(message: Message, write: Write) -> None:
    """Print a message through `write`, about one op at a time."""
    _Writer().fields_printer(b"")(message, write)


def _quoted(raw: bytes) -> bytes:
    if not _NEEDS_ESCAPE.search(raw):
        return b'"%b"' % raw
    # Four table look-ups over the whole string, so that no Python code runs for each byte.
    padded = bytearray(4 * len(raw))
    for offset, column in enumerate(_ESCAPE_COLUMNS):
        padded[offset::4] = raw.translate(column)
    return b"".join((b'"', padded.translate(None, b"\0"), b'"'))


def _float(number: float) -> bytes:
    short = b"%.6g" % number
    if not math.isfinite(number):
        return short
    # C++ takes six digits only if they read back without the underflow of a subnormal.
    subnormal = 0 < abs(number) < 2.0**-126
    if not subnormal and _FLOAT32.pack(float(short)) == _FLOAT32.pack(number):
        return short
    return b"%.9g" % number


def _speller(field: Any) -> Callable[[Any], bytes]:
    if field.enum_type:
        names = {value.number: value.name.encode() for value in field.enum_type.values}
        return lambda number: names.get(number) or b"%d" % number
    spellers: dict[int, Callable[[Any], bytes]] = {
        FieldDescriptor.TYPE_BYTES: _quoted,
        FieldDescriptor.TYPE_STRING: lambda text: _quoted(text.encode()),
        FieldDescriptor.TYPE_BOOL: lambda flag: b"true" if flag else b"false",
        FieldDescriptor.TYPE_FLOAT: _float,
    }
    return spellers.get(field.type, b"%r".__mod__)


class _Writer:
    """Prints fields. A block is printed once for each distinct content, and then looked up."""

    def __init__(self) -> None:
        self._memos: list[dict[Any, bytes]] = []
        self._room = _MEMORY

    def fields_printer(self, indent: bytes, opener: bytes = b"", closer: bytes = b"") -> _Printer:
        """Return what prints a message's fields at one indentation."""
        printers: dict[object, _Printer] = {}

        def fields(message: Message, write: Write) -> None:
            write(opener)
            for field, value in message.ListFields():
                if (printer := printers.get(field)) is None:
                    printer = printers[field] = self._printer(field, indent)
                printer(value, write)
            write(closer)

        return fields

    def _printer(self, field: Any, indent: bytes) -> _Printer:
        """Return what prints all of a field's values at one indentation."""
        if field.message_type is None:
            start, spell = b"%b%b: " % (indent, field.name.encode()), _speller(field)
            if not is_repeated(field):
                return lambda value, write: write(b"%b%b\n" % (start, spell(value)))
            between = b"\n" + start
            return lambda values, write: write(
                b"%b%b\n" % (start, between.join(map(spell, values[:])))
            )
        if field.message_type.GetOptions().map_entry:
            return self._map_printer(field, indent)
        block = self._block_printer(field, indent)
        if not is_repeated(field):
            return block

        def blocks(messages: Any, write: Write) -> None:
            for message in messages[:]:
                block(message, write)

        return blocks

    def _block_printer(self, field: Any, indent: bytes) -> _Printer:
        opener, closer = b"%b%b {\n" % (indent, field.name.encode()), indent + b"}\n"
        block = self.fields_printer(indent + b"  ", opener, closer)
        if field.message_type.name not in _OFTEN_REPEAT:
            return block
        memo: dict[bytes, bytes] = {}
        self._memos.append(memo)

        def remembered_block(message: Message, write: Write) -> None:
            wire = message.SerializeToString()
            if (text := memo.get(wire)) is None:
                pieces: list[bytes] = []
                block(message, pieces.append)
                text = memo[wire] = b"".join(pieces)
                self._spend(len(text))
            write(text)

        return remembered_block

    def _map_printer(self, field: Any, indent: bytes) -> _Printer:
        key_field, value_field = field.message_type.fields
        spell_key, print_value = _speller(key_field), self._printer(value_field, indent + b"  ")
        opening = b"%b%b {\n%b  key: %%b\n" % (indent, field.name.encode(), indent)
        closer = indent + b"}\n"
        openers: dict[object, bytes] = {}
        self._memos.append(openers)

        def entries(values: Any, write: Write) -> None:
            for key in sorted(values):
                if (opener := openers.get(key)) is None:
                    opener = openers[key] = opening % spell_key(key)
                write(opener)
                print_value(values[key], write)
                write(closer)

        return entries

    def _spend(self, size: int) -> None:
        self._room -= size + 200
        if self._room < 0:
            self._room = _MEMORY
            for memo in self._memos:
                memo.clear()
