"""Gather op types from headers, and from folders of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import GenerationError
from .definitions import Definition
from .parser import read_blocks
from .tokens import HeaderError

MAX_HEADER_CHARACTERS = 16 * 2**20

_SUFFIXES = (".h", ".hh", ".hpp", ".hxx")


class Headers(NamedTuple):
    """What some headers define."""

    definitions: list[Definition]
    notes: list[str]
    """For each definition that a different one replaced, which one won."""


class _Found(NamedTuple):
    path: Path
    line: int
    result: Definition | HeaderError

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


def read_headers(paths: Sequence[Path]) -> Headers:
    """Read headers in the order given, and a folder's by name. An op's last definition wins.

    So a header of one's own can replace a definition, even one that cannot be read.
    """
    latest: dict[str, _Found] = {}
    replaced: list[tuple[str, _Found]] = []
    problems = []
    for path in _files(paths):
        try:
            for op_type, line, result in read_blocks(_read(path)):
                if op_type in latest:
                    replaced.append((op_type, latest[op_type]))
                latest[op_type] = _Found(path, line, result)
        except HeaderError as error:
            problems.append(f"{path}:{error.line}: {error.problem}")

    definitions = []
    for op_type, (path, _, result) in latest.items():
        if isinstance(result, HeaderError):
            problems.append(f"{path}:{result.line}: {op_type}: {result.problem}")
        else:
            definitions.append(result)
    if problems or not definitions:
        raise GenerationError(*problems or [f"found no REG_OP in {', '.join(map(str, paths))}"])
    notes = [
        f"{op_type} has differing definitions: {latest[op_type]} wins over {loser}"
        for op_type, loser in replaced
        if loser.result != latest[op_type].result
    ]
    return Headers(definitions, notes)


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            inside = (each for each in path.rglob("*") if each.suffix.lower() in _SUFFIXES)
            yield from sorted((each for each in inside if not each.is_dir()), key=Path.as_posix)
        else:
            yield path


def _read(path: Path) -> str:
    try:
        # Comments are often in GBK, and nothing is read from them.
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            text = file.read(MAX_HEADER_CHARACTERS + 1)
    except OSError as error:
        raise GenerationError(f"{path}: {error.strerror}") from None
    if len(text) > MAX_HEADER_CHARACTERS:
        raise HeaderError(1, f"a header can have at most {MAX_HEADER_CHARACTERS:,} characters")
    return text
