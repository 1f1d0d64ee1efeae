"""How a value message says which of its slots is in use: a oneof, an enum, or presence."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import TypeVar

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from geattr.runtime._messages import copy_message, descriptor_of, is_blank
from geattr.runtime._slots import ListSlot, Selector, SharedListSlot, Slot, Tag, WrappedListSlot

_SlotT = TypeVar("_SlotT", bound=Slot)


class Layout(ABC):
    """The slots of one value message. Of several on one field, the first is the one found.

    `name_field` holds the attribute's name, if the value message does. `notes` are the other
    fields that are no part of the value, and so outlive it. `list_field` holds the one list
    message, if there is one, and `tag_field` says in there what it holds.
    """

    def __init__(
        self,
        message: type[Message],
        *,
        name_field: str = "",
        notes: Collection[str] = (),
        list_field: str = "",
        tag_field: str = "",
    ) -> None:
        self.message, self.name_field = message, name_field
        self._descriptor: Descriptor = descriptor_of(message)
        self._beside_value = frozenset(filter(None, (name_field, *notes)))
        self._list_field, self._tag_field = list_field or None, tag_field
        self._by_selector: dict[Selector | None, Slot] = {}
        self._by_tag: dict[int, Slot] = {}
        self._by_items: dict[str, Slot] = {}

    @abstractmethod
    def selected(self, attr: Message) -> Selector | None:
        """Return the selector of the slot in use."""

    @abstractmethod
    def select(self, attr: Message, slot: Slot, previous: Selector | None) -> None:
        """Finish a write to a slot: say that it is in use, and drop any other value.

        `previous` is what was selected before the write. If nothing was, any unknown fields are a
        value of a newer schema's kind, which a reader with that schema must no longer find.
        """

    def holding(self, slot: Slot, scalar: object) -> Message:
        """Return a new value message. Unlike a write, this has no earlier value to drop."""
        attr = self.message()
        setattr(attr, slot.field, scalar)
        return attr

    def slot(self, field: str, tag: int | None = None) -> Slot:
        """Declare a field that holds one value. `tag` is the enum's number for it."""
        return self._add(Slot(self, self._descriptor, field, field if tag is None else tag))

    def list_slot(self, path: str, tag: int | None = None) -> ListSlot:
        """Declare a repeated field: `ints`, or `wrapper.ints` for one in another message."""
        field, _, items = path.partition(".")
        if field == self._list_field:
            return self._add_shared(field, items, tag)
        selector = field if tag is None else tag
        if items:
            return self._add(WrappedListSlot(self, self._descriptor, field, selector, items))
        return self._add(ListSlot(self, self._descriptor, field, selector))

    def _add(self, slot: _SlotT) -> _SlotT:
        self._by_selector.setdefault(slot.selector, slot)
        return slot

    def _add_shared(self, field: str, items: str, tag: int | None) -> SharedListSlot:
        list_tag = None if tag is None else Tag(self._tag_field, tag)
        slot = SharedListSlot(self, self._descriptor, field, field, items, list_tag)
        self._by_items.setdefault(items, slot)
        if tag is not None:
            self._by_tag.setdefault(tag, slot)
        return slot

    def slot_of(self, attr: Message) -> Slot | None:
        """Return the slot in use, or `None` if there is no value or no single known slot."""
        selector = self.selected(attr)
        if selector is None or selector != self._list_field:
            return self._by_selector.get(selector)
        stored = getattr(attr, selector)
        if self._tag_field and (tag := getattr(stored, self._tag_field)):
            return self._by_tag.get(tag)
        filled = stored.ListFields()
        return self._by_items.get(filled[0][0].name) if len(filled) == 1 else None

    def list_parts(self, attr: Message) -> list[Slot | None] | None:
        """Return a slot for each filled field of the list message, if `attr` holds that."""
        if self._list_field is None or self.selected(attr) != self._list_field:
            return None
        filled = getattr(attr, self._list_field).ListFields()
        return [self._by_items.get(field.name) for field, _ in filled]

    def describe_odd(self, attr: Message) -> str:
        """Say in words what an `attr` holds that is not empty and has no known slot."""
        return " and ".join(self._filled(attr)) or "a value of an unknown kind"

    def is_blank_list(self, attr: Message) -> bool:
        """Return whether `attr` is an empty list that does not say its kind."""
        field = self._list_field
        return field is not None and self.selected(attr) == field and is_blank(getattr(attr, field))

    def is_empty(self, attr: Message) -> bool:
        """Return whether `attr` has no value, not even one in an unknown field."""
        if not self._beside_value:
            return is_blank(attr)
        return not self._filled(attr) and is_blank(self._without(attr, self._beside_value))

    def without_name(self, attr: Message) -> Message:
        """Return `attr`, or a copy with no name if it has its name in it."""
        return self._without(attr, [self.name_field]) if self.name_field else attr

    def _without(self, attr: Message, fields: Collection[str]) -> Message:
        stripped = self.message()
        copy_message(stripped, attr)
        for field in fields:
            stripped.ClearField(field)
        return stripped

    def _filled(self, attr: Message) -> list[str]:
        return [f.name for f, _ in attr.ListFields() if f.name not in self._beside_value]

    def _drop_all_but(self, attr: Message, *kept: str) -> None:
        for field in self._filled(attr):
            if field not in kept:
                attr.ClearField(field)


class OneofLayout(Layout):
    """The slots are the members of a oneof, so protobuf itself keeps them apart."""

    def __init__(
        self,
        message: type[Message],
        oneof: str,
        *,
        name_field: str = "",
        notes: Collection[str] = (),
        list_field: str = "",
        tag_field: str = "",
    ) -> None:
        super().__init__(
            message, name_field=name_field, notes=notes, list_field=list_field, tag_field=tag_field
        )
        self._oneof = oneof

    def selected(self, attr: Message) -> str | None:
        field: str | None = attr.WhichOneof(self._oneof)
        return field

    def select(self, attr: Message, slot: Slot, previous: Selector | None) -> None:
        if previous is None:
            attr.DiscardUnknownFields()


class EnumLayout(Layout):
    """An enum field names the slot in use.

    If `reference_field` is set, the value is elsewhere, whatever the enum says.
    """

    def __init__(
        self,
        message: type[Message],
        type_field: str,
        *,
        name_field: str = "",
        notes: Collection[str] = (),
        reference_field: str = "",
    ) -> None:
        super().__init__(message, name_field=name_field, notes=notes)
        self._type_field, self._reference_field = type_field, reference_field
        self._unset: int = getattr(message(), type_field)

    def selected(self, attr: Message) -> int | None:
        if self._reference_field and getattr(attr, self._reference_field):
            return None
        number: int = getattr(attr, self._type_field)
        # An enum that is not set reads as its default, which may be the number of a kind.
        if number == self._unset and self._type_field not in self._filled(attr):
            return None
        return number

    def select(self, attr: Message, slot: Slot, previous: Selector | None) -> None:
        if previous != slot.selector:
            # In proto3, the enum field keeps the number of a kind that it does not know.
            if previous not in self._by_selector:
                attr.DiscardUnknownFields()
            setattr(attr, self._type_field, slot.selector)
            self._drop_all_but(attr, self._type_field, slot.field)

    def holding(self, slot: Slot, scalar: object) -> Message:
        attr = super().holding(slot, scalar)
        setattr(attr, self._type_field, slot.selector)
        return attr

    def describe_odd(self, attr: Message) -> str:
        if self._reference_field and (target := getattr(attr, self._reference_field)):
            return f"a reference to {target!r}"
        number = self.selected(attr)
        if number is None:
            return f"a value with no known {self._type_field}"
        enum = self._descriptor.fields_by_name[self._type_field].enum_type
        member = enum.values_by_number.get(number) if enum else None
        return f"a value of {self._type_field} {member.name if member else number}"


class PresenceLayout(Layout):
    """The slot in use is the only field that is set."""

    def selected(self, attr: Message) -> str | None:
        filled = self._filled(attr)
        return filled[0] if len(filled) == 1 else None

    def select(self, attr: Message, slot: Slot, previous: Selector | None) -> None:
        if previous is None:
            attr.DiscardUnknownFields()
        self._drop_all_but(attr, slot.field)

    def is_blank_list(self, attr: Message) -> bool:
        # An empty repeated field leaves no trace, so no value and an empty list are the same.
        if any(type(slot) is ListSlot for slot in self._by_selector.values()):
            return self.is_empty(attr) or super().is_blank_list(attr)
        return super().is_blank_list(attr)
