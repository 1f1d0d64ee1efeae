"""The kinds that are made of other kinds: lists, and lists of lists."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple, SupportsIndex

from google.protobuf.message import Message

from geattr._errors import GeAttrError, KindError, bad_index, wrong_type
from geattr._wire import DELIMITED, VARINT, field_key, varint
from geattr.runtime._kinds import ElementKind, Kind, T, plain

# These can be iterated, but one is a single value and the others have no order to store.
_NOT_LISTS = (str, bytes, bytearray, memoryview, Mapping, Set, Message)


class Repeated:
    """A repeated field."""

    def __init__(self, name: str, number: int) -> None:
        self.name = name
        self.key = field_key(number, DELIMITED)


class Tag(NamedTuple):
    """The field that says what a list holds, and its value for one kind."""

    field: str
    number: int
    value: int


def is_list(value: object) -> bool:
    """Return whether a value, already made `plain`, stands for a list."""
    return isinstance(value, Iterable) and not isinstance(value, _NOT_LISTS)


def elements(values: Any, label: str) -> Sequence[Any]:
    """Return the elements of a value that stands for a list."""
    values = plain(values)
    if not is_list(values):
        raise wrong_type(label, values)
    return list(values)


class ListKind(Kind[list[T]]):
    """A list, held in one repeated field of the schema's list message."""

    def __init__(
        self, element: ElementKind[T], field: str, items: Repeated, tag: Tag | None = None
    ) -> None:
        super().__init__(f"list_{element.suffix}", field)
        self.element, self.items, self.tag = element, items, tag
        self._empty = field_key(tag.number, VARINT) + varint(tag.value) if tag else b""

    def encode(self, value: object) -> Any:
        if type(value) is list or type(value) is tuple:
            return self.element.encode_all(value)
        return self.element.encode_all(elements(value, self.label))

    def encode_item(self, value: object, list_setter: str) -> Any:
        """Check one element. `list_setter` names the function that takes a whole list."""
        try:
            return self.element.encode(value)
        except KindError as error:
            if is_list(plain(value)):
                raise KindError(f"{error.problem}; {list_setter} stores a whole list") from None
            raise

    def mark(self, attr: Message) -> Any:
        """Make `attr` a list with this kind's tag, and return the list message."""
        stored = getattr(attr, self.field)
        if self.tag:
            setattr(stored, self.tag.field, self.tag.value)
        else:
            stored.SetInParent()
        return stored

    def store(self, attr: Message, encoded: Any) -> None:
        stored = getattr(attr, self.field)
        # Emptying the field keeps its memory. Protobuf frees none until the whole model goes.
        if items := getattr(stored, self.items.name):
            del items[:]
        else:
            self.mark(attr)
        if stored.SerializeToString() != self._empty:
            stored.ParseFromString(self._empty)
        self.element.extend(stored, self.items, encoded)

    def append(self, attr: Message, encoded: Any) -> None:
        """Add one encoded element to an `attr` that has no value or holds only this kind."""
        self.element.extend(self.mark(attr), self.items, (encoded,))

    def holds(self, attr: Message) -> bool:
        stored = getattr(attr, self.field)
        if self.tag and (tag := getattr(stored, self.tag.field)):
            return bool(tag == self.tag.value)
        if getattr(stored, self.items.name):
            return True
        return attr.HasField(self.field) and is_blank(stored)

    def decode(self, stored: Message) -> list[T]:
        return self.element.decode_all(getattr(stored, self.items.name))

    def item(self, items: Sequence[object], index: SupportsIndex) -> T:
        """Decode one element of the repeated field. A negative index counts from the end."""
        if type(index) is not int:
            if isinstance(index, bool) or not isinstance(index, SupportsIndex):
                raise wrong_type("an int index", index)
            index = operator.index(index)
        if not -len(items) <= index < len(items):
            raise bad_index(index, len(items))
        return self.element.decode(items[index])


def is_blank(message: Message) -> bool:
    """Return whether a message has no field at all, not even an unknown one."""
    return not message.ListFields() and not message.ByteSize()


class NestedListKind(Kind[list[list[T]]]):
    """A list of lists: a message of repeated rows, each with one repeated field."""

    def __init__(
        self, suffix: str, field: str, *, element: ElementKind[T], rows: str, items: Repeated
    ) -> None:
        super().__init__(suffix, field)
        self.element, self.rows, self.items = element, rows, items

    def encode(self, value: object) -> list[Any]:
        encoded = []
        for index, row in enumerate(elements(value, self.label)):
            try:
                encoded.append(self.encode_row(row))
            except GeAttrError as error:
                raise error.at(f"row {index}") from None
        return encoded

    def encode_row(self, row: object) -> Any:
        """Check one row."""
        items = row if type(row) is list else elements(row, f"list of {self.element.label}")
        return self.element.encode_all(items)

    def store(self, attr: Message, encoded: list[Any]) -> None:
        stored = getattr(attr, self.field)
        stored.SetInParent()
        stored.Clear()
        add_row = getattr(stored, self.rows).add
        for row in encoded:
            self.element.extend(add_row(), self.items, row)

    def decode(self, stored: Message) -> list[list[T]]:
        decode_all, name = self.element.decode_all, self.items.name
        return [decode_all(getattr(row, name)) for row in getattr(stored, self.rows)[:]]
