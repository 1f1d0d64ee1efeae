"""Where a value message keeps one kind. A slot knows fields, and nothing of Python types."""

from __future__ import annotations

from collections.abc import MutableSequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from geattr._wire import DELIMITED, VARINT, field_key, is_repeated, varint
from geattr.runtime._messages import is_blank

Selector: TypeAlias = str | int
"""What says that a slot is in use: the name of its field, or its number in an enum."""


class Repeated:
    """A repeated field. `key` starts it on the wire when it is packed."""

    def __init__(self, name: str, number: int) -> None:
        self.name = name
        self.key = field_key(number, DELIMITED)

    @classmethod
    def of(cls, message: Descriptor, name: str) -> Repeated:
        """Look a field up in a message's descriptor."""
        return cls(name, message.fields_by_name[name].number)


class Tag(NamedTuple):
    """The field of a list message that says what it holds, and its value for one kind."""

    field: str
    value: int


class Switch(Protocol):
    """The part of a value message that says which slot is in use."""

    def selected(self, attr: Message) -> Selector | None: ...
    def select(self, attr: Message, slot: Slot, previous: Selector | None) -> None: ...
    def is_blank_list(self, attr: Message) -> bool: ...


class Slot:
    """A field that holds one value. It is in use when the switch gives its `selector`."""

    def __init__(self, switch: Switch, message: Descriptor, field: str, selector: Selector) -> None:
        self._switch, self._message = switch, message
        self.field, self.selector = field, selector

    @property
    def inner(self) -> Descriptor:
        """The message that the field holds."""
        inner = self._message.fields_by_name[self.field].message_type
        assert inner is not None
        return inner

    def holds(self, attr: Message) -> bool:
        """Return whether `attr` has its value here."""
        return self._switch.selected(attr) == self.selector

    def set(self, attr: Message, scalar: object) -> None:
        """Make a scalar the value of `attr`."""
        previous = self._switch.selected(attr)
        setattr(attr, self.field, scalar)
        if previous != self.selector:
            self._switch.select(attr, self, previous)

    def new_message(self, attr: Message) -> Message:
        """Make an empty message the value of `attr`, and return it."""
        previous = self._switch.selected(attr)
        # Clearing from the parent leaves the old value whole for whoever still holds it.
        attr.ClearField(self.field)
        stored: Message = getattr(attr, self.field)
        stored.SetInParent()
        self._switch.select(attr, self, previous)
        return stored

    def exists_in(self, other: Descriptor) -> bool:
        """Return whether another version of the value message has this slot too."""
        return _same_field(self._message, other, self.field)


class ListSlot(Slot):
    """A repeated field of the value message itself."""

    def __init__(self, switch: Switch, message: Descriptor, field: str, selector: Selector) -> None:
        super().__init__(switch, message, field, selector)
        self.items = self._repeated()

    def _repeated(self) -> Repeated:
        return Repeated.of(self._message, self.field)

    def holds(self, attr: Message) -> bool:
        return super().holds(attr) or self._switch.is_blank_list(attr)

    def stored_items(self, attr: Message) -> MutableSequence[Any]:
        """Return the repeated field, live."""
        items: MutableSequence[Any] = getattr(attr, self.field)
        return items

    def opened(self, attr: Message, *, empty: bool) -> Message:
        """Make this list the value of `attr`, and return the message that has its elements."""
        previous = self._switch.selected(attr)
        items = getattr(attr, self.field)
        if empty:
            # Emptying the field keeps its memory. Protobuf frees none until the whole model goes.
            del items[:]
        self._switch.select(attr, self, previous)
        return attr


class WrappedListSlot(ListSlot):
    """A repeated field of a wrapper message, which may have a tag that says what it holds."""

    def __init__(
        self,
        switch: Switch,
        message: Descriptor,
        field: str,
        selector: Selector,
        items: str,
        tag: Tag | None = None,
    ) -> None:
        self._items_name, self.tag = items, tag
        super().__init__(switch, message, field, selector)
        self._empty = b""
        if tag:
            number = self.inner.fields_by_name[tag.field].number
            self._empty = field_key(number, VARINT) + varint(tag.value)

    def _repeated(self) -> Repeated:
        return Repeated.of(self.inner, self._items_name)

    def holds(self, attr: Message) -> bool:
        return self._switch.selected(attr) == self.selector

    def stored_items(self, attr: Message) -> MutableSequence[Any]:
        items: MutableSequence[Any] = getattr(getattr(attr, self.field), self._items_name)
        return items

    def opened(self, attr: Message, *, empty: bool) -> Message:
        previous = self._switch.selected(attr)
        stored: Message = getattr(attr, self.field)
        # Another version of the schema may lack a field, which must show before any change.
        items = getattr(stored, self._items_name)
        if tag := self.tag:
            setattr(stored, tag.field, tag.value)
        else:
            stored.SetInParent()
        if empty:
            del items[:]
            if stored.SerializePartialToString() != self._empty:
                stored.ParseFromString(self._empty)
        self._switch.select(attr, self, previous)
        return stored

    def exists_in(self, other: Descriptor) -> bool:
        if not super().exists_in(other):
            return False
        inner = other.fields_by_name[self.field].message_type
        names = [self._items_name, self.tag.field] if self.tag else [self._items_name]
        return inner is not None and all(_same_field(self.inner, inner, name) for name in names)


class SharedListSlot(WrappedListSlot):
    """A repeated field of the one list message, which serves every kind."""

    def holds(self, attr: Message) -> bool:
        if self._switch.selected(attr) != self.selector:
            return False
        stored = getattr(attr, self.field)
        if self.tag and (tag := getattr(stored, self.tag.field)):
            return bool(tag == self.tag.value)
        return bool(getattr(stored, self._items_name)) or is_blank(stored)


def _same_field(ours: Descriptor, theirs: Descriptor, name: str) -> bool:
    one, other = ours.fields_by_name[name], theirs.fields_by_name.get(name)
    if other is None or is_repeated(one) != is_repeated(other):
        return False
    return (one.number, one.type) == (other.number, other.type)
