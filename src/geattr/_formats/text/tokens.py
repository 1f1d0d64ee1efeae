"""A light scan of protobuf text for its field names. It accepts anything, and decides nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(rb"""([\w.+-]+)|[#].*|(["'])|[!-~]""")  # All else is space, or an error.
_STRING_STOP = {b'"': re.compile(rb'["\n]'), b"'": re.compile(rb"['\n]")}


class Word(NamedTuple):
    """A field's name, or a value that is not quoted."""

    text: str
    start: int
    is_name: bool
    blocks: tuple[str, ...]
    """The names of the fields that enclose the word."""


def words(text: bytes, max_depth: int) -> Iterator[Word]:
    """Yield the words of a text, up to the first block that is too deep."""
    blocks: tuple[str, ...] = ()
    field, position = "", 0
    pending: re.Match[bytes] | None = None
    while len(blocks) <= max_depth and (token := _TOKEN.search(text, position)):
        position = _string_end(text, token) if token[2] else token.end()
        sign = token[0][:1]
        if sign == b"#":
            continue
        if pending:
            word = Word(pending[0].decode(), pending.start(), sign in b":{<[", blocks)
            field = word.text if word.is_name else field
            yield word
        pending = token if token[1] else None
        if sign in b"{<":
            blocks, field = (*blocks, field), ""
        elif sign in b"}>" and blocks:
            blocks, field = blocks[:-1], blocks[-1]
    if pending:
        yield Word(pending[0].decode(), pending.start(), False, blocks)


def _string_end(text: bytes, quote: re.Match[bytes]) -> int:
    # One pattern for a whole string would keep state for each escape, of which there are millions.
    position = quote.end()
    while stop := _STRING_STOP[quote[0]].search(text, position):
        before, position = text[position : stop.start()], stop.end()
        if stop[0] == b"\n" or (len(before) - len(before.rstrip(b"\\"))) % 2 == 0:
            return position
    return len(text)
