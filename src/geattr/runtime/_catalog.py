"""A schema's kinds, by each name that they go by."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from typing import Any

from geattr._errors import KindError, RangeError, short_repr, suggestion, wrong_type
from geattr.runtime._kinds import AnyKind, ElementKind


class Kinds:
    """The kinds that a stored value can be said to have, in the table's order.

    A `narrow` kind, such as int32, shares the slot of one of them. It has only a name here.
    """

    def __init__(
        self, none: IntEnum, kinds: Mapping[Any, AnyKind], narrow: Iterable[AnyKind] = ()
    ) -> None:
        self.none = none
        self.by_value_type: dict[IntEnum, AnyKind] = dict(kinds)
        self.value_types = {kind: member for member, kind in self.by_value_type.items()}
        self.by_name = {member.name: kind for member, kind in self.by_value_type.items()}
        self.by_python_type: dict[type, AnyKind] = {
            kind.element.python_type: kind for kind in reversed(self.at_depth(0))
        }
        self.elements: dict[type, ElementKind[Any]] = {
            kind.element.python_type: kind.element
            for kind in reversed(self.at_depth(0) + self.at_depth(1))
        }
        """Like `by_python_type`, with the kinds that are stored only in lists too."""
        self._by_spelling = {name.lower(): kind for name, kind in self.by_name.items()}
        for kind in (*self, *narrow):
            self._by_spelling.update(dict.fromkeys(kind.spellings, kind))

    def __iter__(self) -> Iterator[AnyKind]:
        return iter(self.value_types)

    def at_depth(self, depth: int) -> list[AnyKind]:
        """Return the kinds whose elements lie in that many lists."""
        return [kind for kind in self if kind.depth == depth]

    def stated(self, value_type: object) -> AnyKind:
        """Return the kind that a `ValueType` stands for."""
        if not isinstance(value_type, type(self.none)) or value_type not in self.by_value_type:
            raise wrong_type("the ValueType of one of this schema's kinds", value_type)
        return self.by_value_type[value_type]

    def named(self, spelling: str) -> AnyKind:
        """Return the kind for `LIST_STRING`, `list_str` or `list of str`, in any case."""
        kind = self._by_spelling.get(spelling.lower())
        if kind is None:
            near = suggestion(spelling, list(self._by_spelling))
            raise RangeError(f"expected the name of a kind, found {short_repr(spelling)}{near}")
        return kind

    def list_of(self, kind: AnyKind) -> AnyKind:
        """Return the kind of a list whose elements are of a kind."""
        for outer in self.at_depth(kind.depth + 1):
            # The rows of a list of lists have an element kind of their own.
            same_type = outer.element.python_type is kind.element.python_type
            if same_type if kind.depth else outer.element is kind:
                return outer
        raise KindError(f"no kind holds a list of {kind.label}")
