"""Protobuf's maps and lists as paths see them: decoded, checked, and never changed by a read."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import Any

from google.protobuf.message import Message

from geattr._errors import AmbiguousNameError, KindError, MissingError, bad_index, missing_key
from geattr._generated.ge.messages import GraphDef, OpDef, ShapeEnvAttrGroupsDef
from geattr._holders import AttrHolder
from geattr.runtime import (
    ElementKind,
    ListKind,
    MessageKind,
    NestedListKind,
    Schema,
    copy_message,
    schema_of_value,
)

# One C type serves the fields of every message in every pool, and protobuf does not export it.
MESSAGE_MAP = type(OpDef().attr)
SCALAR_MAP = type(ShapeEnvAttrGroupsDef().symbol_to_value)
MESSAGE_LIST = type(GraphDef().op)
SCALAR_LIST = type(OpDef().input)

# Where each name was in the lists searched last. A hint is checked against the list before use.
_NAME_HINTS: deque[tuple[int, dict[str, int]]] = deque(maxlen=8)


def position(items: Sequence[Any], key: int | str) -> int:
    """Return the index that a step stands for: a number, or the name of one of the messages."""
    if isinstance(key, int):
        if not -len(items) <= key < len(items):
            raise bad_index(key, len(items))
        return key
    size = len(items)
    if size and not isinstance(getattr(items[0], "name", None), str):
        raise KindError("expected an index, since the elements have no names")
    for hinted_size, hints in tuple(_NAME_HINTS):
        if hinted_size == size and key in hints and items[hints[key]].name == key:
            return hints[key]
    names = [item.name for item in items]
    counts = Counter(names)
    if key not in counts:
        raise MissingError("not found", key, counts)
    if counts[key] > 1:
        raise AmbiguousNameError(f"{counts[key]} elements have this name; give an index")
    if size > 16:
        _NAME_HINTS.appendleft((size, {n: i for i, n in enumerate(names) if counts[n] == 1}))
    return names.index(key)


class Elements:
    """The elements of a repeated field, reached one at a time, whatever the field's size."""

    def __init__(
        self, items: Any, kind: ElementKind[Any], on_write: Callable[[], object] = lambda: None
    ) -> None:
        self._items, self._kind, self._on_write = items, kind, on_write

    def read(self, key: int | str, _key_follows: bool) -> Any:
        """Return one element, decoded."""
        return self._kind.decode(self._items[position(self._items, key)])

    def __setitem__(self, key: int | str, value: object) -> None:
        index, encoded = position(self._items, key), self._kind.encode(value)
        if isinstance(self._kind, MessageKind):
            copy_message(self._items[index], encoded)
        else:
            self._items[index] = encoded
        self._on_write()

    def __delitem__(self, key: int | str) -> None:
        del self._items[position(self._items, key)]
        self._on_write()


class Rows:
    """The rows of a list of lists."""

    def __init__(self, kind: NestedListKind[Any], attr: Message) -> None:
        self._kind = kind
        self._rows = getattr(getattr(attr, kind.field), kind.rows)

    def read(self, key: int | str, key_follows: bool) -> Any:
        """Return one row, decoded, or its elements if the path goes on into it."""
        items = getattr(self._rows[position(self._rows, key)], self._kind.items.name)
        element = self._kind.element
        return Elements(items, element) if key_follows else element.decode_all(items)

    def __setitem__(self, key: int | str, value: object) -> None:
        row, encoded = self._rows[position(self._rows, key)], self._kind.encode_row(value)
        row.ClearField(self._kind.items.name)
        self._kind.element.extend(row, self._kind.items, encoded)

    def __delitem__(self, key: int | str) -> None:
        del self._rows[position(self._rows, key)]


def read_entry(entries: Any, key: int | str, _key_follows: bool = False) -> Any:
    """Return a map's entry as it is stored."""
    try:
        if key in entries:
            return entries[key]
    except (TypeError, ValueError, SystemError):
        pass  # No key of this map has that type or range.
    raise missing_key(key, map(str, entries))


def schema_of_map(container: Any) -> Schema | None:
    """Return the schema of an attribute map, or `None` for anything else."""
    if type(container) is not MESSAGE_MAP:
        return None
    entry: Any = container.GetEntryClass()
    return schema_of_value(entry.DESCRIPTOR.fields_by_name["value"].message_type)


def _read_attribute(attrs: Any, key: int | str, key_follows: bool) -> Any:
    attr = read_entry(attrs, key)
    schema = schema_of_value(attr.DESCRIPTOR)
    if schema is None:
        return attr
    if key_follows:
        kind = schema.table.kind_of(attr)
        if isinstance(kind, ListKind):
            items = getattr(getattr(attr, kind.field), kind.items.name)
            return Elements(items, kind.element, lambda: kind.mark(attr))
        if isinstance(kind, NestedListKind):
            return Rows(kind, attr)
        if not schema.table.is_blank_list(attr):
            raise KindError(f"expected a list, found {schema.table.describe(attr)}")
    return schema.decode(attr)


def _read_element(items: Any, key: int | str, _key_follows: bool) -> Any:
    return items[position(items, key)]


READERS: dict[type, Callable[[Any, int | str, bool], Any]] = {
    MESSAGE_MAP: _read_attribute,
    SCALAR_MAP: read_entry,
    MESSAGE_LIST: _read_element,
    SCALAR_LIST: _read_element,
    AttrHolder: lambda holder, *step: _read_attribute(holder.message.attr, *step),
    Elements: Elements.read,
    Rows: Rows.read,
}
"""How to take a step into each container that plain subscripting would get wrong."""
