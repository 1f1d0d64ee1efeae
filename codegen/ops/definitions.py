"""An op type as a header or a table defines it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

_GROUPS = ("INPUT", "OUTPUT", "GRAPH", "ATTR")


class Member(NamedTuple):
    """A port or an attribute, as one line of a `REG_OP` block declares it."""

    macro: str
    name: str
    type: str = ""
    """An attribute's type, such as `ListInt`. A port has none."""
    default: object = None
    """With tuples for lists, and numbers for data types."""

    @property
    def group(self) -> str:
        """The macro's last word, such as `INPUT` for `OPTIONAL_INPUT`."""
        return self.macro.rpartition("_")[2]

    @property
    def row(self) -> tuple[object, ...]:
        """The declaration that the runtime reads."""
        details = (self.type,) if self.default is None else (self.type, self.default)
        return (self.macro, self.name, *details) if self.type else (self.macro, self.name)


class Definition(NamedTuple):
    """One `REG_OP` block."""

    type: str
    members: tuple[Member, ...]

    @property
    def rows(self) -> tuple[tuple[object, ...], ...]:
        """The declarations that the runtime reads."""
        return tuple(member.row for member in self.members)


def define(op_type: str, members: Iterable[Member]) -> Definition:
    """Return a definition with its members grouped, so that two that mean the same are equal."""
    return Definition(op_type, tuple(sorted(members, key=lambda each: _GROUPS.index(each.group))))
