"""Split a C++ header into tokens, leaving out comments and what a constant `#if` switches off."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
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


class _Branch(Enum):
    """The state of one `#if`, at some point before its `#endif`."""

    UNDECIDED = auto()
    """It depends on macros, so each branch is read."""
    WAITING = auto()
    """Each condition so far was false."""
    TAKEN = auto()
    """This branch's condition is true."""
    OVER = auto()
    """An earlier branch's condition was true."""


_CONSTANTS = {
    "0": _Branch.WAITING,
    "false": _Branch.WAITING,
    "1": _Branch.TAKEN,
    "true": _Branch.TAKEN,
}


class _Conditions:
    """Follows the directives of a header, to tell which text is switched off."""

    def __init__(self) -> None:
        self._open: list[_Branch] = []
        self._off = 0

    @property
    def switched_off(self) -> bool:
        return self._off > 0

    def follow(self, directive: str) -> None:
        name, *words = re.findall(r"\w+|[^\s()]", directive[1:]) or [""]
        branch = _CONSTANTS.get(" ".join(words), _Branch.UNDECIDED)
        if name in ("if", "ifdef", "ifndef"):
            self._enter(branch)
        elif name in ("elif", "else", "endif") and self._open:
            earlier = self._leave()
            if name != "endif":
                self._enter(_Branch.OVER if earlier in (_Branch.TAKEN, _Branch.OVER) else branch)

    def _enter(self, branch: _Branch) -> None:
        self._open.append(branch)
        self._off += branch in (_Branch.WAITING, _Branch.OVER)

    def _leave(self) -> _Branch:
        branch = self._open.pop()
        self._off -= branch in (_Branch.WAITING, _Branch.OVER)
        return branch


def tokenize(text: str) -> Iterator[Token]:
    """Yield the tokens that a compiler might see: all but those that `#if 0` or `#if 1` hides."""
    line, counted = 1, 0
    conditions = _Conditions()
    for match in _TOKEN.finditer(text):
        sort = match.lastgroup or ""
        if sort == "comment":
            continue
        line += text.count("\n", counted, match.start())
        counted = match.start()
        if sort == "unclosed":
            raise HeaderError(line, "this comment is never closed")
        if sort == "directive":
            conditions.follow(match[0])
        if not conditions.switched_off:
            yield Token(sort, match[0], line)
    if conditions.switched_off:
        raise HeaderError(line, "an #if is never closed")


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
