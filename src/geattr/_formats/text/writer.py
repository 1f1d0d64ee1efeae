"""Messages to text, byte for byte as GE's C++ prints them."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from geattr._formats.scalars import encode_float
from geattr._formats.text.strings import quote
from geattr._wire import is_repeated

Write = Callable[[bytes], object]

_FieldValue: TypeAlias = Any
"""What protobuf's reflection gives for a field. The field's descriptor says what it is."""

_Printer = Callable[[_FieldValue, Write], object]
_Speller = Callable[[_FieldValue], bytes]

_MEMORY = 1 << 25
"""How many bytes of text are remembered before all are forgotten."""

_ENTRY_OVERHEAD = 200
"""About how many bytes Python needs for each remembered block, beyond its text."""

_OFTEN_REPEATED = ("AttrDef", "TensorDescriptor")


def write_text(message: Message, write: Write) -> None:
    """Print a message through `write`, some whole lines at a time."""
    _Writer().fields_printer(b"")(message, write)


def _float(number: float) -> bytes:
    short = b"%.6g" % number
    if not math.isfinite(number):
        return short
    # C++ takes six digits only if they read back without the underflow of a subnormal.
    subnormal = 0 < abs(number) < 2.0**-126
    if not subnormal and encode_float(float(short)) == encode_float(number):
        return short
    return b"%.9g" % number


def _double(number: float) -> bytes:
    short = b"%.15g" % number
    return short if math.isnan(number) or float(short) == number else b"%.17g" % number


def _speller(field: FieldDescriptor) -> _Speller:
    if field.enum_type:
        # Backwards, so that the first of two names for one number is the one that stays.
        names = {value.number: value.name.encode() for value in reversed(field.enum_type.values)}
        return lambda number: names.get(number) or b"%d" % number
    spellers: dict[int, _Speller] = {
        FieldDescriptor.TYPE_BYTES: quote,
        FieldDescriptor.TYPE_STRING: lambda text: quote(text.encode()),
        FieldDescriptor.TYPE_BOOL: lambda flag: b"true" if flag else b"false",
        FieldDescriptor.TYPE_FLOAT: _float,
        FieldDescriptor.TYPE_DOUBLE: _double,
    }
    return spellers.get(field.type, b"%d".__mod__)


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

    def _printer(self, field: FieldDescriptor, indent: bytes) -> _Printer:
        """Return what prints all of a field's values at one indentation."""
        if (inner := field.message_type) is None:
            start, spell = b"%b%b: " % (indent, field.name.encode()), _speller(field)
            if not is_repeated(field):
                return lambda value, write: write(b"%b%b\n" % (start, spell(value)))
            between = b"\n" + start
            return lambda values, write: write(
                b"%b%b\n" % (start, between.join(map(spell, values[:])))
            )
        if inner.GetOptions().map_entry:
            return self._map_printer(field.name, inner, indent)
        block = self._block_printer(field.name, inner, indent)
        if not is_repeated(field):
            return block

        def blocks(messages: Sequence[Message], write: Write) -> None:
            for message in messages[:]:
                block(message, write)

        return blocks

    def _block_printer(self, name: str, inner: Descriptor, indent: bytes) -> _Printer:
        opener, closer = b"%b%b {\n" % (indent, name.encode()), indent + b"}\n"
        block = self.fields_printer(indent + b"  ", opener, closer)
        if inner.name not in _OFTEN_REPEATED:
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

    def _map_printer(self, name: str, entry: Descriptor, indent: bytes) -> _Printer:
        key_field, value_field = entry.fields
        spell_key, print_value = _speller(key_field), self._printer(value_field, indent + b"  ")
        opening = b"%b%b {\n%b  key: %%b\n" % (indent, name.encode(), indent)
        closer = indent + b"}\n"
        openers: dict[object, bytes] = {}
        self._memos.append(openers)

        def entries(values: Mapping[str | int, object], write: Write) -> None:
            for key in sorted(values):
                if (opener := openers.get(key)) is None:
                    opener = openers[key] = opening % spell_key(key)
                write(opener)
                print_value(values[key], write)
                write(closer)

        return entries

    def _spend(self, size: int) -> None:
        self._room -= size + _ENTRY_OVERHEAD
        if self._room < 0:
            self._room = _MEMORY
            for memo in self._memos:
                memo.clear()
