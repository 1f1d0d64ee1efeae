"""The record of one difference, and the names that a comparison leaves out."""

from __future__ import annotations

import copy
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from google.protobuf.message import Message

from geattr._analysis.selection import matches
from geattr._paths import parse
from geattr.runtime import BaseValue

ChangeKind = Literal["added", "removed", "changed", "unknown"]


class Change(NamedTuple):
    """One difference between two files, or one thing that could not be compared."""

    kind: ChangeKind
    """For `"unknown"`, `old` and `new` say in words what each file has, or why it was not read."""
    graph: str | None
    """The graph's name, or `None` for a change to the model or to the file around it."""
    op: str | None
    """The op's name, as the new file has it unless the op was removed."""
    path: str
    """Where the value is in the op, or else the graph or model. It is empty for a whole one."""
    old: object
    """The old value. For a whole op it is the type, and for a whole graph the number of ops."""
    new: object
    """The new value, in the same form."""
    op_type: str | None = None
    """The op's type."""
    old_op: str | None = None
    """The op's name in the old file, if it had another one there."""


def kind_of_change(old: object, new: object) -> ChangeKind:
    """Name the change between two values, where `None` is no value."""
    return "added" if old is None else "removed" if new is None else "changed"


def snapshot(value: object) -> object:
    """Return a copy of a value, since a live message would keep its whole model in memory."""
    match value:
        case Message():
            return copy.deepcopy(value)
        case BaseValue():
            return value.copy()
        case Mapping():
            return {key: snapshot(value[key]) for key in sorted(value)}
        case Sequence() if not isinstance(value, str | bytes):
            return [snapshot(item) for item in value]
    return value


class Ignored(dict[object, bool]):
    """`ignored[name]` is whether the name fits any of the user's shell patterns."""

    def __init__(self, globs: str | Collection[str]) -> None:
        self._globs = [globs] if isinstance(globs, str) else list(globs)

    def __missing__(self, name: object) -> bool:
        self[name] = any(matches(str(name), glob) for glob in self._globs)
        return self[name]

    def any_of(self, *names: object) -> bool:
        """Return whether any of the names is ignored."""
        return bool(self._globs) and any(self[name] for name in names)

    def covers(self, change: Change) -> bool:
        """Return whether a change's op, or any name in its path, is ignored."""
        if not self._globs:
            return False
        names = [step.key for step in parse(change.path) if isinstance(step.key, str)]
        return self.any_of(*names, *filter(None, [change.op]))
