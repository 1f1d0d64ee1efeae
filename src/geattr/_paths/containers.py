"""Protobuf's maps and lists as paths see them: decoded, checked, and never changed by a read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, TypeAlias

from google.protobuf.message import Message

from geattr._errors import (
    AmbiguousNameError,
    GeAttrError,
    KindError,
    MissingError,
    RangeError,
    bad_index,
    missing_key,
    short_repr,
)
from geattr._holders import prepare_assignment
from geattr._paths.syntax import Step
from geattr.runtime import (
    AnyKind,
    Attrs,
    ElementKind,
    Encoded,
    Kind,
    ListKind,
    MessageKind,
    NestedListKind,
    Schema,
    check_key,
    copy_message,
    elements,
)

AnyElementKind: TypeAlias = ElementKind[Any]

# Protobuf's containers are of a different class in each of its backends, and it exports none.
RepeatedField: TypeAlias = Any
MapEntries: TypeAlias = Any

NOWHERE: Final = object()
"""What a path gives if one of its steps finds nothing. `None` will not do: it can be a value."""


class RepeatedKind(Kind[list[object]]):
    """A whole repeated field: one of a message's own, or a row of a list of lists."""

    depth = 1

    def __init__(self, element: AnyElementKind) -> None:
        super().__init__(f"list_{element.suffix}")
        self.element = element

    def encode(self, value: object) -> Encoded:
        return self.element.encode_all(elements(value, self.label))

    def decode(self, stored: RepeatedField) -> list[object]:
        return self.element.decode_all(stored)


class Container:
    """A map or a list that a path has entered. It lasts for one step, so it cannot go stale."""

    __slots__ = ()

    def find(self, step: Step, missing_ok: bool) -> object:
        """Return what a step leads to. With `missing_ok`, a miss may be `NOWHERE`, not an error."""
        raise NotImplementedError

    def kind_at(self, key: int | str) -> AnyKind | None:
        """Return the kind of what is stored, or would be stored, at a key."""
        raise NotImplementedError


def position(items: RepeatedField, key: int | str) -> int:
    """Return the index that a step stands for: a number, or the name of one of the messages."""
    if isinstance(key, int):
        if not -len(items) <= key < len(items):
            raise bad_index(key, len(items))
        return key % len(items)
    if items and not isinstance(getattr(items[0], "name", None), str):
        raise KindError("expected an index, since the elements have no names")
    names = [item.name for item in items]
    count = names.count(key)
    if count == 0:
        raise MissingError("not found", key, names)
    if count > 1:
        raise AmbiguousNameError(f"{count} elements have this name; give an index")
    return names.index(key)


class Elements(Container):
    """The elements of a repeated field, reached one at a time, whatever the field's size."""

    __slots__ = ("_items", "_kind", "_on_write")

    def __init__(
        self,
        items: RepeatedField,
        kind: AnyElementKind,
        on_write: Callable[[], object] = lambda: None,
    ) -> None:
        self._items, self._kind, self._on_write = items, kind, on_write

    def find(self, step: Step, missing_ok: bool) -> object:
        return self._kind.decode(self._items[position(self._items, step.key)])

    def kind_at(self, key: int | str) -> AnyKind:
        return self._kind

    def __setitem__(self, key: int | str, value: object) -> None:
        items = self._items
        index, encoded = position(items, key), self._kind.encode(value)
        if isinstance(self._kind, MessageKind):
            # A new message takes the place, so that the old one stays whole for whoever holds it.
            items.insert(index, type(items[index])())
            copy_message(items[index], encoded)
            del items[index + 1]
        else:
            try:
                items[index] = encoded
            except ValueError:  # Only protobuf knows the range of a list given without its message.
                raise RangeError(f"{short_repr(value)} does not fit the field") from None
        self._on_write()

    def __delitem__(self, key: int | str) -> None:
        del self._items[position(self._items, key)]
        self._on_write()


class Rows(Container):
    """The rows of a list of lists."""

    __slots__ = ("_kind", "_rows")

    def __init__(self, kind: NestedListKind[Any], attr: Message) -> None:
        self._kind, self._rows = kind, kind.stored_rows(attr)

    def find(self, step: Step, missing_ok: bool) -> object:
        items = self._kind.row_items(self._rows[position(self._rows, step.key)])
        element = self._kind.element
        return element.decode_all(items) if step.next_key is None else Elements(items, element)

    def kind_at(self, key: int | str) -> AnyKind:
        return RepeatedKind(self._kind.element)

    def __setitem__(self, key: int | str, value: object) -> None:
        row = self._rows[position(self._rows, key)]
        self._kind.store_row(row, self._kind.encode_row(value))

    def __delitem__(self, key: int | str) -> None:
        del self._rows[position(self._rows, key)]


class Entries(Container):
    """The entries of a map whose values are all of one kind."""

    __slots__ = ("_entries", "_key_kind", "_value_kind")

    def __init__(
        self, entries: MapEntries, key_kind: AnyElementKind, value_kind: AnyElementKind
    ) -> None:
        self._entries, self._key_kind, self._value_kind = entries, key_kind, value_kind

    def find(self, step: Step, missing_ok: bool) -> object:
        self._require(step.key)
        return self._value_kind.decode(self._entries[step.key])

    def kind_at(self, key: int | str) -> AnyKind:
        return self._value_kind

    def __setitem__(self, key: int | str, value: object) -> None:
        self._key_kind.encode(key)
        encoded = self._value_kind.encode(value)
        if isinstance(self._value_kind, MessageKind):
            if key in self._entries:
                del self._entries[key]  # The old message stays whole for whoever holds it.
            copy_message(self._entries[key], encoded)
        else:
            self._entries[key] = encoded

    def __delitem__(self, key: int | str) -> None:
        self._require(key)
        del self._entries[key]

    def _require(self, key: int | str) -> None:
        try:
            self._key_kind.encode(key)
            is_there = key in self._entries
        except GeAttrError:
            is_there = False
        if not is_there:
            raise missing_key(key, map(str, self._entries))


class Attributes(Container):
    """A message's attributes, each with a kind of its own."""

    __slots__ = ("_attrs", "owner", "schema")

    def __init__(self, attrs: Attrs, schema: Schema, owner: Message | None = None) -> None:
        self._attrs, self.schema, self.owner = attrs, schema, owner

    def stored(self, key: Any) -> Message | None:
        """Return an attribute's value message, or `None` if there is no such attribute."""
        try:
            return self._attrs[key] if key in self._attrs else None
        except (TypeError, ValueError, SystemError):  # The key is not a str, or not UTF-8.
            return None

    def keys(self) -> list[str]:
        """Return the attributes' names."""
        return list(self._attrs)

    def find(self, step: Step, missing_ok: bool) -> object:
        attr = self.stored(step.key)
        if attr is None:
            if missing_ok:
                return NOWHERE
            raise missing_key(step.key, self._attrs)
        return self.schema.decode(attr) if step.next_key is None else self._enter(attr)

    def _enter(self, attr: Message) -> object:
        reader = self.schema.reader
        kind = reader.kind_of(attr)
        if isinstance(kind, ListKind):
            return Elements(kind.stored_items(attr), kind.element, lambda: kind.mark(attr))
        if isinstance(kind, NestedListKind):
            return Rows(kind, attr)
        if reader.is_blank_list(attr):
            return []
        raise KindError(f"expected a list, found {reader.describe(attr)}")

    def kind_at(self, key: int | str) -> AnyKind | None:
        attr = self.stored(key)
        return None if attr is None else self.schema.reader.kind_of(attr)

    def __setitem__(self, key: Any, value: object) -> None:
        check_key(key)
        kind, encoded = prepare_assignment(self.schema, value, self.stored(key), into=self.owner)
        kind.store(self._attrs[key], encoded)

    def replace(self, key: str, value: object, stated: AnyKind) -> None:
        """Store a value of a stated kind, whatever kind the attribute had."""
        check_key(key)
        kind, encoded = prepare_assignment(self.schema, value, None, stated)
        kind.store(self._attrs[key], encoded)

    def __delitem__(self, key: Any) -> None:
        if self.stored(key) is None:
            raise missing_key(key, self._attrs)
        del self._attrs[key]
