"""Reading and writing the text of a path."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, Final

from geattr._errors import PathSyntaxError, short_repr, wrong_type

MAX_PATH_LENGTH = 10_000

_STEP = re.compile(
    r"""
      (?: ^ | (?<=.)\. ) (?P<name> [^.\[\]\x00\ud800-\udfff]+ )
    | \[ (?: (?P<index> -?\d{1,100} ) | (?P<quoted> "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' ) ) \]
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPES = {"\\": "\\", '"': '"', "'": "'", "n": "\n", "r": "\r", "t": "\t"}
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f\x7f-\x9f]')


class Step:
    """One step of a path. Its fields are slots, which are read twice as fast as a named tuple's."""

    __slots__ = ("is_name", "key", "next_key", "text")

    def __init__(self, text: str, is_name: bool, key: Any) -> None:
        self.text: Final = text
        """The step as it was written, without the dot before it."""
        self.is_name: Final = is_name
        """Whether it is a `.name`, and not an `[index]` or a `["key"]`."""
        self.key: Final = key
        """The name or key as a `str`, or the index as an `int`."""
        self.next_key: int | str | None = None
        """What the next step has in brackets, if any. A list is then entered, and not copied."""


@lru_cache(maxsize=4096)
def parse(path: str) -> tuple[Step, ...]:
    """Split a path into its steps."""
    if not isinstance(path, str):
        raise wrong_type("a path as a str", path)
    if len(path) > MAX_PATH_LENGTH:
        raise PathSyntaxError(f"a path has more than {MAX_PATH_LENGTH} characters")
    steps: list[Step] = []
    position = 0
    while position < len(path) or not steps:
        if (step := _STEP.match(path, position)) is None:
            found = short_repr(path[position:]) if path else "nothing"
            expected = 'expected .name, [index] or ["key"]'
            raise PathSyntaxError(f"{expected} at column {position + 1}, found {found}").at(
                f"path {path!r}"
            )
        name, index, quoted = step.groups()
        key = name or (int(index) if index else _unquote(quoted, path))
        position = step.end()
        if steps and not name:
            steps[-1].next_key = key
        steps.append(Step(name or step[0], bool(name), key))
    return tuple(steps)


def _unquote(quoted: str, path: str) -> str:
    def unescape(escape: re.Match[str]) -> str:
        code = escape[1]
        if len(code) > 1:
            return chr(int(code[1:], 16))
        if code not in _ESCAPES:
            raise PathSyntaxError(f"unknown escape {escape[0]}; write \\\\ for a backslash").at(
                f"path {path!r}"
            )
        return _ESCAPES[code]

    return _ESCAPE.sub(unescape, quoted[1:-1])


def key_step(key: int | str) -> str:
    """Return the step that reaches an index or a key."""
    if isinstance(key, int):
        return f"[{key}]"

    def escape(found: re.Match[str]) -> str:
        return f"\\{found[0]}" if found[0] in '"\\' else f"\\x{ord(found[0]):02x}"

    return f'["{_NEEDS_ESCAPE.sub(escape, key)}"]'
