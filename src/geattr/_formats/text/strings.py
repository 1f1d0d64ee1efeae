"""Quoted strings with C escapes, in both directions."""

from __future__ import annotations

import re
from contextlib import suppress

QUOTES = (b'"', b"'")

_BACKSLASH = ord("\\")
_NAMED_ESCAPES = {b"\n": b"n", b"\r": b"r", b"\t": b"t", b'"': b'"', b"'": b"'", b"\\": b"\\"}


def _escape_of(byte: bytes) -> bytes:
    if byte in _NAMED_ESCAPES:
        return b"\\" + _NAMED_ESCAPES[byte]
    return byte if b" " <= byte <= b"~" else b"\\%03o" % ord(byte)


_ESCAPES = [_escape_of(bytes([number])) for number in range(256)]
_NEEDS_ESCAPE = re.compile(b"[^%b]" % re.escape(b"".join(e for e in _ESCAPES if len(e) == 1)))
# The first to fourth byte of each escape, padded with NUL.
_ESCAPE_COLUMNS = [
    bytes(column) for column in zip(*(escape.ljust(4, b"\0") for escape in _ESCAPES), strict=True)
]

# Each pattern starts with its rarest character, because a search runs fastest on a literal.
_UNICODE_ESCAPES = (re.compile(rb"u(?<=\\u)"), re.compile(rb"U(?<=\\U)"))
_POSSIBLE_ENDS = {quote: re.compile(rb"%b(?<![^\\]\\%b)" % (quote, quote)) for quote in QUOTES}


def quote(raw: bytes) -> bytes:
    """Return bytes as GE prints them."""
    if not _NEEDS_ESCAPE.search(raw):
        return b'"%b"' % raw
    # Four table look-ups over the whole string, so that no Python code runs for each byte.
    padded = bytearray(4 * len(raw))
    for offset, column in enumerate(_ESCAPE_COLUMNS):
        padded[offset::4] = raw.translate(column)
    return b"".join((b'"', padded.translate(None, b"\0"), b'"'))


def unquote(token: bytes) -> bytes:
    """Return the bytes that one quoted string stands for, or raise `ValueError`."""
    if not token.startswith(QUOTES):
        raise ValueError("expected a quoted string")
    if string_end(token, 0) != len(token):
        raise ValueError("expected one string, with its closing quote")
    return unescape(token[1:-1])


def unescape(text: bytes) -> bytes:
    """Undo C escapes, as protobuf does, or raise `ValueError`."""
    if _BACKSLASH not in text:
        text.decode()  # Any other encoding would be stored as different characters.
        return text
    if text.isascii() and not _has_unicode_escape(text):
        with suppress(UnicodeError):
            return text.decode("unicode_escape").encode("latin-1")

    from google.protobuf.text_encoding import CUnescape

    # Protobuf takes quadratic time on a long run of escaped backslashes, but not on their code.
    spelled = text.replace(rb"\\" * 8, rb"\134" * 8).decode()
    try:
        return CUnescape(spelled)
    except ValueError:
        raise ValueError("a string has a bad escape") from None


def string_end(text: bytes, start: int) -> int | None:
    """Return the position after the quote that closes the one at `start`, if any does."""
    # One pattern for a whole string would keep state for each escape, and there can be millions.
    possible_ends, position = _POSSIBLE_ENDS[text[start : start + 1]], start + 1
    while found := possible_ends.search(text, position):
        position = found.end()
        if not _is_escaped(text, found.start()):
            return position
    return None


def _has_unicode_escape(text: bytes) -> bool:
    return any(
        _is_escaped(text, found.start())
        for pattern in _UNICODE_ESCAPES
        for found in pattern.finditer(text)
    )


def _is_escaped(text: bytes, position: int) -> bool:
    start = position
    while start and text[start - 1] == _BACKSLASH:
        start -= 1
    return (position - start) % 2 == 1
