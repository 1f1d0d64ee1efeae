"""Protobuf text in any layout, rewritten as regular lines.

A regular line is `name: value`, `name {` or `}`, as GE prints them. A list in brackets becomes the
line `name: []`, so that the reader can check that the field takes one, and then its elements.
Nothing here knows the schema.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from geattr._errors import FormatError, short_repr
from geattr._formats.binary import too_deep
from geattr._formats.text.strings import QUOTES, quote, string_end, unquote
from geattr._wire import MAX_DEPTH

SEPARATORS = (b",", b";")
CUT_SHORT = "the file may be cut short"

_CLOSERS = {b"{": b"}", b"<": b">"}
# Protobuf takes all of Unicode's spaces, which text that is pasted from a page often has.
_WIDE_SPACES = (0x85, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000)
_TOKEN = re.compile(
    rb"[\s\x1c-\x1f]*(?:(?P<token>[A-Za-z_][\w+-]*|(?:[\d+-]|\.\d)[\w.+-]*|[!$-&(-~])"
    rb"|(?P<quote>[\"'])|(?P<comment>#.*)|(?P<space>%b)|(?P<other>.|\Z))"
    % "|".join(map(chr, _WIDE_SPACES)).encode()
)
_NAME_AND_VALUE = re.compile(rb"\s*([^\s:]*):?\s*(.*)", re.DOTALL)
_NAME = re.compile(rb"\w")
_VALUE = re.compile(rb"[\w+-]|\.\d")


class _Block(NamedTuple):
    """A block that is open."""

    closer: bytes
    list_name: bytes | None
    """The name of its field, if it is an element of a list in brackets."""
    is_regular: bool
    """Whether regular lines can close it and all the blocks around it."""


_OPENED_BY_A_REGULAR_LINE = _Block(b"}", None, is_regular=True)


class Rewriter:
    """Rewrites stretches of one text. Each stretch ends at a line from which a reader can go on."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._token = b""
        self._token_start = self._token_end = self._previous_end = 0
        self._counted_to, self._line_number = 0, 1
        self._field_start = 0
        self._may_stop = True
        self.comment_lines: list[int] = []

    @property
    def resume_at(self) -> int:
        """Where the text that has not been rewritten starts."""
        return self._token_start

    @property
    def line_number(self) -> int:
        """The line of the field, or the brace, that was last yielded."""
        return self.line_at(self._field_start)

    def line_at(self, position: int) -> int:
        """Return a position's line, counting only from the last position asked for."""
        self._line_number += self._text.count(b"\n", self._counted_to, position)
        self._line_number -= self._text.count(b"\n", position, self._counted_to)
        self._counted_to = position
        return self._line_number

    def start(self, position: int) -> bytes:
        """Move to a position, and return the first token from there on."""
        self._token_end = position
        self._advance()
        return self._token

    def skip_separator(self) -> None:
        """Pass the comma or semicolon that may follow a field."""
        if self._token in SEPARATORS:
            self._advance()

    def lines(self) -> Iterator[bytes]:
        """Yield regular lines, up to the next field or `}` that starts a line of the text."""
        blocks: list[_Block] = []
        while self._token:
            block = blocks[-1] if blocks else _OPENED_BY_A_REGULAR_LINE
            if self._may_stop and block.is_regular and self._starts_a_line():
                return
            self._field_start = self._token_start
            if self._token == block.closer:
                del blocks[-1:]
                self._advance()
                yield b"}"
                if block.list_name and self._list_goes_on():
                    yield self._open(block.list_name, blocks, in_list=True)
                else:
                    self.skip_separator()
            else:
                yield from self._field(blocks)

    def all_lines(self) -> Iterator[bytes]:
        """Yield the whole text as regular lines."""
        self._may_stop = False
        self.start(0)
        return self.lines()

    def whole_field(self, first: bytes, lines: Iterator[bytes]) -> list[bytes]:
        """Return the line that `lines` last yielded, with the rest of its block if it opens one."""
        field, depth = [first], int(first.endswith(b"{"))
        self._may_stop = False
        while depth:
            if (line := next(lines, None)) is None:
                raise self._expected('"}"')
            field.append(line)
            depth += line.endswith(b"{") - (line == b"}")
        self._may_stop = True
        return field

    def _field(self, blocks: list[_Block]) -> Iterator[bytes]:
        """Yield a scalar field whole, or else the line that opens its block."""
        if not _NAME.match(self._token):
            raise self._expected("a field's name")
        name = self._advance()
        has_colon = self._accept(b":")
        if self._token in _CLOSERS:
            yield self._open(name, blocks, in_list=False)
            return
        if self._accept(b"["):
            yield name + (b": []" if has_colon else b" []")
            if self._token in _CLOSERS:
                yield self._open(name, blocks, in_list=True)
                return
            goes_on = not self._accept(b"]")
            while goes_on:
                self._field_start = self._token_start
                yield self._scalar(name, has_colon)
                goes_on = self._list_goes_on()
        else:
            yield self._scalar(name, has_colon)
        self.skip_separator()

    def _open(self, name: bytes, blocks: list[_Block], *, in_list: bool) -> bytes:
        if self._token not in _CLOSERS:
            raise self._expected('"{"')
        if in_list:
            self._field_start = self._token_start
        if len(blocks) >= MAX_DEPTH:
            raise too_deep()
        opener = self._advance()
        is_regular = opener == b"{" and not in_list and (not blocks or blocks[-1].is_regular)
        blocks.append(_Block(_CLOSERS[opener], name if in_list else None, is_regular))
        return name + b" {"

    def _scalar(self, name: bytes, has_colon: bool) -> bytes:
        if not has_colon:
            raise self._expected(f'":" or "{{" after {short_repr(name.decode())}')
        if _VALUE.match(self._token):
            return b"%b: %b" % (name, self._advance())
        strings = []
        while self._token.startswith(QUOTES):
            strings.append(self._advance())
        if not strings:
            raise self._expected(f"a value for {short_repr(name.decode())}")
        try:
            value = quote(b"".join(map(unquote, strings))) if strings[1:] else strings[0]
        except ValueError as error:
            raise value_error(error, name, strings[0], self.line_number) from None
        return b"%b: %b" % (name, value)

    def _list_goes_on(self) -> bool:
        if self._accept(b"]"):
            return False
        if self._accept(b","):
            return True
        raise self._expected('"," or "]"')

    def _starts_a_line(self) -> bool:
        if self._token != b"}" and not _NAME.match(self._token):
            return False
        return self._text.find(b"\n", self._previous_end, self._token_start) >= 0

    def _accept(self, token: bytes) -> bool:
        return self._token == token and bool(self._advance())

    def _advance(self) -> bytes:
        """Move to the next token, which is empty at the end, and return the one that is left."""
        left, text = self._token, self._text
        position = self._previous_end = self._token_end
        while found := _TOKEN.match(text, position):
            kind, position = found.lastgroup or "", found.end()
            if kind == "comment":
                self._note_comment(position)
            elif kind != "space":
                self._token_start = found.start(kind)
                break
        self._token_end = self._string_end() if kind == "quote" else position
        self._token = text[self._token_start : self._token_end]
        return left

    def _note_comment(self, position: int) -> None:
        line = self.line_at(position)
        if not self.comment_lines or line > self.comment_lines[-1]:
            self.comment_lines.append(line)

    def _string_end(self) -> int:
        end = string_end(self._text, self._token_start)
        if end is None or self._text.find(b"\n", self._token_start, end) >= 0:
            problem = "syntax error: a string has no closing quote"
            if self._text.find(b"\n", self._token_start) < 0:
                problem += f"; {CUT_SHORT}"
            raise FormatError(problem, f"line {self.line_at(self._token_start)}")
        return end

    def _expected(self, wanted: str) -> FormatError:
        if not self._token:
            problem = f"syntax error: expected {wanted}; {CUT_SHORT}"
            return FormatError(problem, f"line {self.line_at(self._previous_end)}")
        found = _shown(self._token)
        if not self._token[:1].isascii():
            found = _shown(self._text[self._token_start : self._token_start + 12].split()[0])
        problem = f"syntax error: expected {wanted}, found {found}"
        return FormatError(problem, f"line {self.line_at(self._token_start)}")


def split_line(line: bytes) -> tuple[bytes, bytes]:
    """Return a regular line's name, and its value, which may be `{` or `[]`."""
    name, value = _NAME_AND_VALUE.findall(line)[0]
    return name, value


def value_error(error: ValueError, name: bytes, value: bytes, line: int) -> FormatError:
    """Return the error for a value that its field cannot take."""
    if isinstance(error, UnicodeError):
        return FormatError(f"the value of {_shown(name)} is not UTF-8", f"line {line}")
    return FormatError(
        f"syntax error: {_shown(name)}: {error}, found {_shown(value)}", f"line {line}"
    )


def _shown(text: bytes) -> str:
    return short_repr(text[:200].decode(errors="replace"))
