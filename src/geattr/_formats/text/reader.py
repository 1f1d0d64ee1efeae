"""Text to wire bytes, fast, by using how regularly GE prints.

A message's text is cut at the closing braces of its own indentation. Each *piece* is then some
scalar lines and one block, and most pieces of a dump have been seen before, so they are looked up.
Indentation only proposes the cuts: a wrong cut leaves a piece that does not parse. A line or a
block that is not as GE prints it goes to protobuf's parser, and if that fails, the whole text does.
"""

from __future__ import annotations

import re
from typing import Any

from geattr._errors import FormatError
from geattr._formats.text.leaves import Encoder, encoder_for
from geattr._wire import DELIMITED, MAX_DEPTH, field_key, is_repeated, varint

_LARGE = 1 << 15
"""A block of more bytes than this is read in place, not copied."""

_SMALL = 1 << 12
_MEMORY = 1 << 15
"""Texts of under `_SMALL` bytes are remembered, and all are forgotten once there are this many."""

_WINDOW = 1 << 12
"""How far a search runs before it leaps to a line's end. It must exceed the longest closer."""

_INDENT = re.compile(rb"\{\n([ \t]{1,16})[a-z]")

# Wire bytes, and one bit for each singular field or oneof that they set. Two of one is an error
# in text, but not on the wire.
_Fields = tuple[bytes, int]

# The wire bytes up to a block's length, the block's type, and the bits so far.
_Head = tuple[bytes, "_Type", int]


class _IrregularError(Exception):
    """The text cannot be read in pieces."""


class _InsideEntryError(_IrregularError):
    """Protobuf must see the whole map entry. In 4.21, one that stands alone loses its value."""


class _Type:
    """One message type: its fields by name, and the lines and pieces seen in it."""

    def __init__(self, descriptor: Any, types: dict[str, _Type]) -> None:
        types[descriptor.full_name] = self
        self.descriptor = descriptor
        self.bits: dict[str, int] = {}
        self.scalars: dict[bytes, tuple[bytes, Encoder, int]] = {}
        self.blocks: dict[bytes, tuple[bytes, _Type, int]] = {}
        self.lines: dict[bytes, _Fields] = {b"": (b"", 0)}
        self.heads: dict[bytes, _Head] = {}
        self.pieces: dict[bytes, _Fields] = {}
        for field in descriptor.fields:
            first = field.containing_oneof.fields[0] if field.containing_oneof else field
            bit = self.bits[field.name] = 0 if is_repeated(field) else 1 << first.index
            name = field.name.encode()
            if inner := field.message_type:
                held = types.get(inner.full_name) or _Type(inner, types)
                self.blocks[name] = field_key(field.number, DELIMITED), held, bit
            elif leaf := encoder_for(field):
                self.scalars[name] = field_key(field.number, leaf[0]), leaf[1], bit


def text_to_wire(text: bytes, descriptor: Any) -> tuple[bytes, set[str]]:
    """Return the wire bytes of a text with LF line ends, and the names that the schema lacks."""
    reader = _Reader(text)
    try:
        return reader.read(descriptor), reader.unknown_names
    except _IrregularError:
        pass

    from geattr._formats.text import authority

    if sum(end - start for start, end in reader.sound_spans) > _LARGE:
        # If the rest has a syntax error, this finds it without reading the sound part again.
        authority.parse(_blanked(text, reader.sound_spans), descriptor)
    wire, _, unknown_names = authority.parse(text, descriptor)
    return wire, unknown_names


def _blanked(text: bytes, spans: list[tuple[int, int]]) -> bytes:
    pieces, copied = [], 0
    for start, end in sorted(spans):
        pieces += [text[copied:start], b"\n" * text.count(b"\n", start, end)]
        copied = end
    return b"".join([*pieces, text[copied:]])


def _joined(parts: list[_Fields], seen: int = 0) -> _Fields:
    wires = []
    for wire, bits in parts:
        if bits:
            if seen & bits:
                raise _IrregularError
            seen |= bits
        wires.append(wire)
    return b"".join(wires), seen


class _Reader:
    """One reading of one text."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        indent = found[1] if (found := _INDENT.search(text, 0, _LARGE)) else b"  "
        self._closers = [b"\n" + indent * depth + b"}" for depth in range(MAX_DEPTH + 1)]
        self._types: dict[str, _Type] = {}
        self._room = _MEMORY
        self.unknown_names: set[str] = set()
        self.sound_spans: list[tuple[int, int]] = []

    def read(self, descriptor: Any) -> bytes:
        try:
            return self._large_body(_Type(descriptor, self._types), 0, len(self._text), 0)
        except IndexError:  # There is no closer for this depth.
            raise _IrregularError from None
        finally:
            self._forget()

    def _find(self, mark: bytes, start: int, end: int) -> int:
        """Find a mark that holds a line break, leaping long lines: one byte is found fastest."""
        text = self._text
        while (stop := start + _WINDOW) < end:
            if (found := text.find(mark, start, stop)) >= 0:
                return found
            if (line_end := text.find(b"\n", stop - len(mark), end)) < 0:
                return -1
            start = line_end - mark.index(b"\n")
        return text.find(mark, start, end)

    def _large_body(self, held: _Type, start: int, end: int, depth: int) -> bytes:
        text, closer = self._text, self._closers[depth]
        parts: list[_Fields] = []
        first_end = start
        try:
            while (stop := self._find(closer, start, end)) >= 0:
                if stop - start > _LARGE:
                    parts.append(self._large_piece(held, start, stop, depth))
                else:
                    parts.append(self._piece(held, text[start:stop], depth))
                start = stop + len(closer)
                first_end = start if len(parts) == 1 else first_end
                if self._room <= 0:
                    self._forget()
            if self._find(b" {\n", start, end) >= 0:
                # The block is never closed. Reading it still shows how much of it is sound.
                self._large_piece(held, start, end, depth)
                raise _IrregularError
            return _joined([*parts, self._lines(held, text[start:end])])[0]
        except _IrregularError:
            self.sound_spans.append((first_end, start))
            raise

    def _large_piece(self, held: _Type, start: int, end: int, depth: int) -> _Fields:
        brace = self._text.find(b" {\n", start, end)
        if (head := self._head(held, self._text[start : max(brace, start)])) is None:
            return self._piece(held, self._text[start:end], depth)
        before, inner, bits = head
        body = self._large_body(inner, brace + 2, end, depth + 1)
        return b"".join((before, varint(len(body)), body)), bits

    def _piece(self, held: _Type, piece: bytes, depth: int) -> _Fields:
        """Read some scalar lines, then a block without its closing brace."""
        text, opened, body = piece.partition(b" {\n")
        if not opened:
            if not piece.endswith(b" {"):
                raise _IrregularError
            text = piece[:-2]
        if (head := held.heads.get(text) or self._head(held, text)) is None:
            return self._ask_protobuf(held, piece + b"\n}")
        before, inner, own_bits = head

        pieces = body.split(self._closers[depth + 1])
        tail = pieces.pop()
        try:
            if not pieces:
                body = (inner.lines.get(tail) or self._lines(inner, tail))[0]
            elif len(pieces) == 1 and not tail:  # Remembering the whole covers its only part.
                body = self._piece(inner, pieces[0], depth + 1)[0]
            else:
                body = self._pieces(inner, pieces, tail, depth + 1)
        except _InsideEntryError:
            return self._ask_protobuf(held, piece + b"\n}")
        return before + varint(len(body)) + body, own_bits

    def _head(self, held: _Type, text: bytes) -> _Head | None:
        """Read a piece up to its opening brace, unless the schema has no such block."""
        lines, _, name = text.rpartition(b"\n")
        if (block := held.blocks.get(name.lstrip())) is None:
            return None
        key, inner, bit = block
        before, bits = self._lines(held, lines, bit)
        head = before + key, inner, bits
        if len(text) < _SMALL:
            held.heads[text] = head
            self._room -= 1
        return head

    def _pieces(self, held: _Type, pieces: list[bytes], tail: bytes, depth: int) -> bytes:
        parts, known = [], held.pieces
        for piece in pieces:
            small = len(piece) < _SMALL
            if (fields := known.get(piece) if small else None) is None:
                fields = self._piece(held, piece, depth)
                if small:
                    known[piece] = fields
                    self._room -= 1
            parts.append(fields)
        if tail:
            parts.append(self._lines(held, tail))
        return _joined(parts)[0]

    def _lines(self, held: _Type, text: bytes, seen: int = 0) -> _Fields:
        parts, known = [], held.lines
        for line in text.split(b"\n"):
            if (fields := known.get(line)) is None:
                name, _, value = line.partition(b": ")
                try:
                    key, encode, bit = held.scalars[name.lstrip()]
                    fields = key + encode(value), bit
                except (LookupError, ValueError):
                    fields = self._ask_protobuf(held, line)
                if self._room > 0 and len(line) < _SMALL:
                    known[line] = fields
                    self._room -= 1
            parts.append(fields)
        return parts[0] if len(parts) == 1 and not seen else _joined(parts, seen)

    def _ask_protobuf(self, held: _Type, text: bytes) -> _Fields:
        from geattr._formats.text import authority

        if held.descriptor.GetOptions().map_entry:
            raise _InsideEntryError
        try:
            wire, field_names, unknown_names = authority.parse(text, held.descriptor)
        except FormatError:
            raise _IrregularError from None
        self.unknown_names |= unknown_names
        return wire, sum({held.bits.get(name, 0) for name in field_names})

    def _forget(self) -> None:
        self._room = _MEMORY
        for held in self._types.values():
            held.lines = {b"": (b"", 0)}
            held.heads.clear()
            held.pieces.clear()
