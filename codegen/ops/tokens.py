"""Split a C++ header into tokens, leaving out comments and what `#if 0` switches off."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

# A quote or a comment that is never closed still matches, so that no text is scanned twice.
_TOKEN = re.compile(
    r"""
      (?P<comment>   //(?:\\\n|[^\n])* | /\*.*?\*/ )
    | (?P<unclosed>  /\*.* )
    | (?P<directive> \#(?:\\\n|"[^"\n]*"?|/(?![*/])|[^\n/])* )
    | (?P<string>    "(?:\\.|[^"\\\n])*"? )
    | (?P<character> '(?:\\.|[^'\\\n])*'? )
    | (?P<number>    \.?\d(?:[eE][+-]|'?\w|\.)* )
    | (?P<name>      \w+ )
    | (?P<symbol>    :: | (?!\\\n)\S )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)


class Token(NamedTuple):
    """A piece of a header. `sort` is the name of a group of the pattern above."""

    sort: str
    text: str
    line: int


class HeaderError(Exception):
    """Something at one line of a header cannot be read."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(line, problem)
        self.line, self.problem = line, problem


def tokenize(text: str) -> Iterator[Token]:
    """Yield the tokens that a compiler would see. Each condition but `#if 0` counts as met."""
    line, counted = 1, 0
    depth_switched_off = 0
    for match in _TOKEN.finditer(text):
        sort = match.lastgroup or ""
        if sort == "comment":
            continue
        line += text.count("\n", counted, match.start())
        counted = match.start()
        if sort == "unclosed":
            raise HeaderError(line, "this comment is never closed")
        if sort == "directive":
            depth_switched_off = _depth_after(match[0], depth_switched_off)
        if not depth_switched_off:
            yield Token(sort, match[0], line)
    if depth_switched_off:
        raise HeaderError(line, "an #if 0 is never closed")


def _depth_after(directive: str, depth: int) -> int:
    """Return how many conditions deep in an `#if 0` the text after a directive is."""
    words = re.findall(r"\w+|[^\s()]", directive[1:]) or [""]
    if depth == 0:
        return 1 if words in (["if", "0"], ["if", "false"]) else 0
    if words[0] in ("if", "ifdef", "ifndef"):
        return depth + 1
    if words[0] == "endif" or (depth == 1 and words[0] in ("else", "elif")):
        return depth - 1
    return depth


class Cursor:
    """Steps through some tokens. After the last one, it stays on a token with no text."""

    def __init__(self, tokens: list[Token], last_line: int) -> None:
        self._rest = iter(tokens)
        self._end = Token("end", "", tokens[-1].line if tokens else last_line)
        self.token = next(self._rest, self._end)

    def take(self) -> Token:
        """Return the current token, and move on."""
        taken, self.token = self.token, next(self._rest, self._end)
        return taken

    def skip(self, text: str) -> bool:
        """Move on if the current token has that text, and return whether it had."""
        found = self.token.text == text
        if found:
            self.take()
        return found

    def expect(self, text: str) -> None:
        """Move past a token that must have that text."""
        if not self.skip(text):
            raise self.unexpected(repr(text))

    def name(self, what: str) -> str:
        """Move past a token that must be a name, and return it."""
        if self.token.sort != "name":
            raise self.unexpected(what)
        return self.take().text

    def unexpected(self, expected: str, token: Token | None = None) -> HeaderError:
        """Return the error for a token, by default the current one."""
        token = token or self.token
        found = repr(token.text[:60]) if token.text else "no more text"
        return HeaderError(token.line, f"expected {expected}, found {found}")
