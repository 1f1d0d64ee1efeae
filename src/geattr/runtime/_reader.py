"""The one place that says which kind is stored."""

from __future__ import annotations

from google.protobuf.message import Message

from geattr._errors import KindError
from geattr.runtime._catalog import Kinds
from geattr.runtime._kinds import AnyKind
from geattr.runtime._layouts import Layout
from geattr.runtime._slots import Slot


class Reader:
    """What the value messages of one schema hold. Nothing here changes a message."""

    def __init__(self, layout: Layout, kinds: Kinds) -> None:
        self.layout, self.kinds = layout, kinds
        self._by_slot: dict[Slot | None, AnyKind] = {kind.slot: kind for kind in kinds}

    def kind_of(self, attr: Message) -> AnyKind | None:
        """Return the one kind that `attr` holds, or `None` if it has no value or no single kind."""
        return self._by_slot.get(self.layout.slot_of(attr))

    def is_empty(self, attr: Message) -> bool:
        """Return whether `attr` has no value, not even one of an unknown kind."""
        return self.layout.is_empty(attr)

    def is_blank_list(self, attr: Message) -> bool:
        """Return whether `attr` is an empty list with no tag, which is a list of any kind."""
        return self.layout.is_blank_list(attr)

    def to_bytes(self, attr: Message) -> bytes:
        """Return the wire form of `attr`, without its name, and the same each time."""
        return self.layout.without_name(attr).SerializePartialToString(deterministic=True)

    def describe(self, attr: Message) -> str:
        """Say in words what `attr` holds."""
        if kind := self.kind_of(attr):
            return kind.label
        if self.is_blank_list(attr):
            return "empty list"
        if self.is_empty(attr):
            return "no value"
        parts = self.layout.list_parts(attr)
        if parts is None:
            return self.layout.describe_odd(attr)
        if parts and all(parts):
            return f"list mixing {' and '.join(self._by_slot[s].element.label for s in parts)}"
        return "list of an unknown kind"

    def mismatch(self, expected: AnyKind, attr: Message) -> KindError:
        """Return the error for an `attr` that does not hold the expected kind."""
        return KindError(f"expected {expected.label}, found {self.describe(attr)}")
