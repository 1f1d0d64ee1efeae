"""Remembering whole blocks, since a dump repeats most of its attributes and descriptors."""

from __future__ import annotations

import io
from functools import lru_cache

_LONGEST_BLOCK = 1 << 12
_MOST_BLOCKS = 1 << 12
"""When one type has remembered this many blocks, it forgets them. That bounds the memory."""

# These are amounts of time, whose unit is the time that one byte of text takes to read.
_FIRST_CREDIT = 10_000
_COST_OF_A_MISS = 100


class BlockMemory:
    """The blocks of one message type that were read already. It stops looking if few repeat."""

    def __init__(self) -> None:
        self._wires: dict[bytes, bytes] = {}
        self._credit = _FIRST_CREDIT
        self.pays = True
        """Whether looking blocks up has saved more time than it has cost."""

    def skip(self, text: bytes, stream: io.BytesIO, opening_line: bytes) -> bytes | None:
        """If a stream of the text is at a known block, move past it and return its wire bytes."""
        # Indentation only suggests where the block ends. A wrong guess is just a miss.
        closer, start = _closing_line(opening_line), stream.tell()
        end = text.find(closer, start - 1, start + _LONGEST_BLOCK)
        if end >= 0 and (wire := self._wires.get(text[start : end + len(closer)])):
            self._credit += stream.seek(end + len(closer)) - start
            return wire
        self._credit -= _COST_OF_A_MISS
        self.pays = self._credit > 0
        return None

    def remember(self, text: bytes, start: int, end: int, wire: bytearray, wire_start: int) -> None:
        """Keep a block: its lines after the opening one, and its wire bytes from its length on."""
        if end - start <= _LONGEST_BLOCK:
            if len(self._wires) >= _MOST_BLOCKS:
                self._wires.clear()
            self._wires[text[start:end]] = bytes(wire[wire_start:])


@lru_cache(256)
def _closing_line(opening_line: bytes) -> bytes:
    indent = opening_line[: -len(opening_line.lstrip())]
    return b"\n%b}%b" % (indent, b"\r\n" if opening_line.endswith(b"\r\n") else b"\n")
