"""An op type as a header or a table defines it."""

from __future__ import annotations

from typing import NamedTuple


class Member(NamedTuple):
    """A port or an attribute, as one line of a `REG_OP` block declares it."""

    macro: str
    name: str
    type: str = ""
    """An attribute's type, such as `ListInt`. A port has none."""
    default: object = None
    """With tuples for lists, and numbers for data types."""

    @property
    def row(self) -> tuple[object, ...]:
        """The declaration that the runtime reads."""
        details = (self.type,) if self.default is None else (self.type, self.default)
        return (self.macro, self.name, *details) if self.type else (self.macro, self.name)


class Definition(NamedTuple):
    """One `REG_OP` block."""

    type: str
    members: tuple[Member, ...]
    place: str = ""
    """The file and line where it starts."""

    @property
    def rows(self) -> tuple[tuple[object, ...], ...]:
        """The declarations that the runtime reads."""
        return tuple(member.row for member in self.members)
