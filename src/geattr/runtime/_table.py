"""A schema's kinds taken together: which one is stored, and which one a Python value is."""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from itertools import chain
from typing import Any

from google.protobuf.message import Message

from geattr._errors import KindError, wrong_type
from geattr.runtime._kinds import ElementKind, Kind, MessageKind, plain
from geattr.runtime._lists import ListKind, NestedListKind, is_blank, is_list
from geattr.runtime._messages import copy_message

_NUMPY_ELEMENTS: dict[str, type] = {"b": bool, "i": int, "u": int, "f": float, "U": str}


class _WholeAttr(MessageKind[Message]):
    """A value message taken as it is, so that a copy keeps the parts we don't understand."""

    def store(self, attr: Message, encoded: Message) -> None:
        attr.Clear()
        copy_message(attr, encoded)


class KindTable:
    """The kinds of one schema, by value type."""

    def __init__(
        self, message: type[Message], oneof: str, none: IntEnum, kinds: Mapping[Any, Kind[Any]]
    ) -> None:
        self.message, self._oneof, self.none, self.kinds = message, oneof, none, kinds
        self.whole = _WholeAttr(message.DESCRIPTOR.name, "", message=message)
        self.value_types = {kind: value_type for value_type, kind in kinds.items()}
        self.by_name = {value_type.name: kind for value_type, kind in kinds.items()}

        lists = [kind for kind in kinds.values() if isinstance(kind, ListKind)]
        self._by_field = {kind.field: kind for kind in kinds.values() if kind not in lists}
        self.by_items = {kind.items.name: kind for kind in lists}
        self._by_tag = {kind.tag.value: kind for kind in lists if kind.tag}
        self._list_field = next((kind.field for kind in lists), None)
        self._tag_field = next((kind.tag.field for kind in lists if kind.tag), None)

        # For inference: each kind with its element kind, grouped by how many lists enclose that.
        self._by_depth: list[list[tuple[ElementKind[Any], Kind[Any]]]] = [
            [(kind, kind) for kind in kinds.values() if isinstance(kind, ElementKind)],
            [(kind.element, kind) for kind in lists],
            [(kind.element, kind) for kind in kinds.values() if isinstance(kind, NestedListKind)],
        ]
        for candidates in self._by_depth:
            candidates.sort(key=lambda pair: pair[0].generality)
        self.by_python_type = {
            element.python_type: kind for element, kind in reversed(self._by_depth[0])
        }

    def stated(self, value_type: object) -> Kind[Any]:
        """Return the kind that a `ValueType` stands for."""
        if not isinstance(value_type, type(self.none)) or value_type not in self.kinds:
            raise wrong_type("the ValueType of one of this schema's kinds", value_type)
        return self.kinds[value_type]

    def list_of(self, kind: Kind[Any]) -> Kind[Any]:
        """Return the kind of a list whose elements are of a kind."""
        if isinstance(kind, ListKind):
            wanted = kind.element.python_type
            found = [outer for inner, outer in self._by_depth[2] if inner.python_type is wanted]
        else:
            found = [outer for inner, outer in self._by_depth[1] if inner is kind]
        if not found:
            raise KindError(f"no kind holds a list of {kind.label}")
        return found[0]

    def kind_of(self, attr: Any) -> Kind[Any] | None:
        """Return the one kind that `attr` holds, or `None` if it has no value or no single kind."""
        field = attr.WhichOneof(self._oneof)
        if field is None or field != self._list_field:
            return self._by_field.get(field)
        stored = getattr(attr, field)
        if self._tag_field and (tag := getattr(stored, self._tag_field)):
            return self._by_tag.get(tag)
        filled = stored.ListFields()
        return self.by_items.get(filled[0][0].name) if len(filled) == 1 else None

    def is_blank_list(self, attr: Message) -> bool:
        """Return whether `attr` is an empty list with no tag, which is a list of any kind."""
        field = self._list_field
        return field is not None and attr.HasField(field) and is_blank(getattr(attr, field))

    def describe(self, attr: Message) -> str:
        """Say in words what `attr` holds."""
        if kind := self.kind_of(attr):
            return kind.label
        field = attr.WhichOneof(self._oneof)
        if field is None:
            return "a value of an unknown kind" if attr.ByteSize() else "no value"
        if field != self._list_field:
            return str(field)
        if self.is_blank_list(attr):
            return "empty list"
        filled = [self.by_items.get(item.name) for item, _ in getattr(attr, field).ListFields()]
        labels = [kind.element.label for kind in filled if kind]
        if labels and len(labels) == len(filled):
            return f"list mixing {' and '.join(labels)}"
        return "list of an unknown kind"

    def mismatch(self, expected: Kind[Any], attr: Message) -> KindError:
        """Return the error for an `attr` that does not hold the expected kind."""
        return KindError(f"expected {expected.label}, found {self.describe(attr)}")

    def _has_room_for(self, kind: Kind[Any], attr: Message) -> bool:
        """Return whether `attr` holds that kind alone, or holds nothing that fixes its kind."""
        if held := self.kind_of(attr):
            # A narrow kind, such as int32, shares the field of the kind that is held.
            return held is kind or kind.holds(attr)
        return is_blank(attr) or (isinstance(kind, ListKind) and self.is_blank_list(attr))

    def append(self, kind: ListKind[Any], attr: Message, encoded: object) -> None:
        """Add one encoded element, unless `attr` holds something else."""
        if not self._has_room_for(kind, attr):
            raise self.mismatch(kind, attr)
        kind.append(attr, encoded)

    def prepare(
        self, value: Any, current: Message | None, stated: Kind[Any] | None = None
    ) -> tuple[Kind[Any], Any]:
        """Check a write that keeps the kind of `current`. Return the kind and what to store."""
        if isinstance(value, Message) and self.whole.accepts(type(value)):
            return self._prepare_whole(value, current, stated)
        if stated is None and current is not None and (held := self.kind_of(current)):
            return held, held.encode(value)
        if stated is None:
            stated, value = self.infer(value)
            if stated is None:
                if current is not None and not value and self.is_blank_list(current):
                    return self.whole, self.whole.encode(current)
                raise KindError(
                    "an empty list has no kind to infer; state one, "
                    "as in AttrValue([], ValueType.LIST_INT)"
                )
        if current is not None and not self._has_room_for(stated, current):
            raise self._kind_change(current, stated.label)
        return stated, stated.encode(value)

    def _prepare_whole(
        self, attr: Message, current: Message | None, stated: Kind[Any] | None
    ) -> tuple[Kind[Any], Any]:
        if stated is not None and not stated.holds(attr):
            raise self.mismatch(stated, attr)
        if current is not None and not is_blank(current):
            held, given = self.kind_of(current), self.kind_of(attr)
            if isinstance(held, ListKind) and self.is_blank_list(attr):
                return held, held.encode([])
            fits = given and self._has_room_for(given, current)
            if not fits and self.describe(attr) != self.describe(current):
                raise self._kind_change(current, self.describe(attr))
        return self.whole, self.whole.encode(attr)

    def _kind_change(self, current: Message, found: str) -> KindError:
        return KindError(f"expected {self.describe(current)}, as is stored now, found {found}")

    def infer(self, given: Any) -> tuple[Kind[Any] | None, Any]:
        """Return a value's kind, or `None` if it has no elements, and the value as plain lists."""
        if type(given) in self.by_python_type:
            return self.by_python_type[type(given)], given
        value = plain(given)
        depth, leaves = 0, [value]
        if is_list(value):
            depth, leaves = 1, list(value)
            value = leaves
            if leaves and all(is_list(plain(row)) for row in leaves):
                value = [list(plain(row)) for row in leaves]
                depth, leaves = 2, list(chain.from_iterable(value))
        samples = dict(zip(map(type, leaves), leaves, strict=True)).values()
        classes = {type(plain(sample)) for sample in samples}
        if not classes:
            dtype = getattr(getattr(given, "dtype", None), "kind", "")
            if dtype not in _NUMPY_ELEMENTS:
                return None, value
            classes = {_NUMPY_ELEMENTS[dtype]}
        for element, kind in self._by_depth[depth]:
            if all(map(element.accepts, classes)):
                return kind, value
        raise wrong_type("a list of one kind" if depth else "a value of a known kind", value)
