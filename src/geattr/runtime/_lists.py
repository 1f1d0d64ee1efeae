"""The kinds that are made of other kinds: lists, and lists of lists."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping, MutableSequence, Sequence, Set
from typing import Any, SupportsIndex

from google.protobuf.message import Message

from geattr._errors import GeAttrError, KindError, bad_index, wrong_type
from geattr.runtime._arrays import is_long_vector, plain
from geattr.runtime._kinds import ElementKind, Encoded, Kind, T
from geattr.runtime._slots import ListSlot, Repeated, Slot

# These can be iterated, but one is a single value and the others have no order to store.
_NOT_LISTS = (str, bytes, bytearray, memoryview, Mapping, Set, Message)


def is_list(value: object) -> bool:
    """Return whether a value, already made `plain`, stands for a list."""
    return isinstance(value, Iterable) and not isinstance(value, _NOT_LISTS)


def elements(values: object, label: str) -> Sequence[object]:
    """Return the elements of a value that stands for a list."""
    listed = plain(values)
    if not is_list(listed):
        raise wrong_type(label, listed)
    return list(listed)


class ListKind(Kind[list[T]]):
    """A list, held in one repeated field."""

    slot: ListSlot
    element: ElementKind[T]
    depth = 1

    def __init__(self, element: ElementKind[T], slot: ListSlot) -> None:
        super().__init__(f"list_{element.suffix}", slot)
        self.element = element

    def encode(self, value: object) -> Encoded:
        if type(value) is list or type(value) is tuple:
            return self.element.encode_all(value)
        if is_long_vector(value):
            return self.element.encode_array(value)
        return self.element.encode_all(elements(value, self.label))

    def encode_item(self, value: object, list_setter: str) -> Encoded:
        """Check one element. `list_setter` names the function that takes a whole list."""
        try:
            return self.element.encode(value)
        except KindError as error:
            if is_list(plain(value)):
                raise KindError(f"{error.problem}; {list_setter} stores a whole list") from None
            raise

    def store(self, attr: Message, encoded: Encoded) -> None:
        slot = self.slot
        self.element.extend(slot.opened(attr, empty=True), slot.items, encoded)

    def append(self, attr: Message, encoded: Encoded) -> None:
        """Add one encoded element to an `attr` that has no value or holds only this kind."""
        self.element.extend(self.slot.opened(attr, empty=False), self.slot.items, (encoded,))

    def mark(self, attr: Message) -> None:
        """Give an `attr` that holds this kind its tag, if it lacks one."""
        self.slot.opened(attr, empty=False)

    def stored_items(self, attr: Message) -> MutableSequence[Any]:
        """Return the repeated field of an `attr` that holds this kind, live and not decoded."""
        return self.slot.stored_items(attr)

    def read(self, attr: Message) -> list[T]:
        return self.element.decode_all(self.slot.stored_items(attr))

    def decode(self, stored: Any) -> list[T]:
        return self.element.decode_all(stored)

    def item(self, items: Sequence[object], index: SupportsIndex) -> T:
        """Decode one element of the repeated field. A negative index counts from the end."""
        if type(index) is not int:
            if isinstance(index, bool) or not isinstance(index, SupportsIndex):
                raise wrong_type("an int index", index)
            index = operator.index(index)
        if not -len(items) <= index < len(items):
            raise bad_index(index, len(items))
        return self.element.decode(items[index])

    def for_printing(self, value: list[T]) -> list[T]:
        return list(map(self.element.for_printing, value))


class NestedListKind(Kind[list[list[T]]]):
    """A list of lists: a message of repeated rows, each with one repeated field."""

    element: ElementKind[T]
    depth = 2

    def __init__(self, suffix: str, slot: Slot, *, element: ElementKind[T]) -> None:
        super().__init__(suffix, slot)
        self.element = element
        [rows] = slot.inner.fields
        assert rows.message_type is not None
        [items] = rows.message_type.fields
        self._rows, self._items = rows.name, Repeated.of(rows.message_type, items.name)

    def encode(self, value: object) -> list[Encoded]:
        encoded = []
        for index, row in enumerate(elements(value, self.label)):
            try:
                encoded.append(self.encode_row(row))
            except GeAttrError as error:
                raise error.at(f"row {index}") from None
        return encoded

    def encode_row(self, row: object) -> Encoded:
        """Check one row."""
        items = row if type(row) is list else elements(row, f"list of {self.element.label}")
        return self.element.encode_all(items)

    def store(self, attr: Message, encoded: list[Encoded]) -> None:
        add_row = getattr(self.slot.new_message(attr), self._rows).add
        for row in encoded:
            self.element.extend(add_row(), self._items, row)

    def store_row(self, row: Message, encoded: Encoded) -> None:
        """Replace the elements of one of the `stored_rows`."""
        row.ClearField(self._items.name)
        self.element.extend(row, self._items, encoded)

    def stored_rows(self, attr: Message) -> MutableSequence[Message]:
        """Return the rows of an `attr` that holds this kind, live and not decoded."""
        rows: MutableSequence[Message] = getattr(getattr(attr, self.slot.field), self._rows)
        return rows

    def row_items(self, row: Message) -> MutableSequence[Any]:
        """Return the repeated field of one of the `stored_rows`, live and not decoded."""
        items: MutableSequence[Any] = getattr(row, self._items.name)
        return items

    def decode(self, stored: Message) -> list[list[T]]:
        decode_all, name = self.element.decode_all, self._items.name
        return [decode_all(getattr(row, name)) for row in getattr(stored, self._rows)[:]]

    def for_printing(self, value: list[list[T]]) -> list[list[T]]:
        return [list(map(self.element.for_printing, row)) for row in value]
