"""Recording unknown names as a text is read, and working out afterwards where each one is.

A reader cannot know the place, since an op's name may come after the field. So it writes a mark, a
field of its own, into the wire bytes where the unknown thing stood. `extract` takes them out again.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from geattr._errors import FormatError
from geattr._formats.gaps import Unknown
from geattr._formats.scalars import key_of
from geattr._wire import (
    DELIMITED,
    FIXED32,
    VARINT,
    delimited,
    field_key,
    is_repeated,
    read_varint,
    varint,
)

MOST_UNKNOWNS = 1_000_000

_MARK_NUMBER = 2**29 - 1
"""The largest number that a field can have."""
_MARK_KEY = field_key(_MARK_NUMBER, VARINT)
_UNKNOWN_ENUM = varint(-1)
"""What an unknown enum name reads as, so that it is taken for no known value."""


class _Field(NamedTuple):
    """One field of a message's wire bytes."""

    number: int
    whole: bytes
    payload: bytes
    """The content of a string or a message."""
    integer: int
    """The value of any other field, as an unsigned integer."""


class _Place(NamedTuple):
    """The fields of `Unknown` that say where it is."""

    path: str = ""
    graph: str | None = None
    op: str | None = None
    local_path: str = ""

    def then(self, step: str) -> _Place:
        return _Place(self.path + step, self.graph, self.op, self.local_path + step)


class UnknownLog:
    """The unknown names of one file."""

    def __init__(self) -> None:
        self._unplaced: list[tuple[Unknown, str]] = []
        self._placed: list[Unknown] = []

    def field(self, message: Descriptor, name: str, text: str, line: int | None) -> bytes:
        """Record a field that a message type lacks, and return the bytes that stand for it."""
        unknown = Unknown("field", name, message.name, text, _field_names(message), line)
        return self._mark(unknown, name)

    def enum_name(self, field: FieldDescriptor, name: str, line: int | None) -> bytes:
        """Record a name that a field's enum lacks, and return the bytes of the field."""
        assert field.containing_type is not None
        assert field.enum_type is not None
        message, text = field.containing_type.name, f"{field.name}: {name}"
        unknown = Unknown("enum", name, message, text, _value_names(field.enum_type), line)
        return key_of(field) + _UNKNOWN_ENUM + self._mark(unknown, field.name)

    def extract(self, wire: bytes, model: Descriptor) -> tuple[bytes, list[Unknown]]:
        """Return a model's wire bytes without the marks, and what they stood for, in order."""
        return self._unmarked(wire, model, _Place()) if self._unplaced else wire, self._placed

    def _mark(self, unknown: Unknown, field_name: str) -> bytes:
        if len(self._unplaced) == MOST_UNKNOWNS:
            raise FormatError(f"it has over {MOST_UNKNOWNS:,} uses of names that our schema lacks")
        self._unplaced.append((unknown, field_name))
        return _MARK_KEY + varint(len(self._unplaced) - 1)

    def _unmarked(self, wire: bytes, message: Descriptor, place: _Place) -> bytes:
        from geattr._paths import key_step

        fields = list(_fields(wire))
        is_entry = message.GetOptions().map_entry
        if is_entry:
            place = place.then(key_step(_value_of(fields, message.fields_by_name["key"])))
        elif message.name in ("GraphDef", "OpDef"):
            name = str(_value_of(fields, message.fields_by_name["name"]))
            graph, op = (name, None) if message.name == "GraphDef" else (place.graph, name)
            place = _Place(place.path, graph, op)

        parts = []
        counts: Counter[int] = Counter()
        for number, whole, payload, integer in fields:
            if number == _MARK_NUMBER:
                self._place(*self._unplaced[integer], place)
                continue
            if _MARK_KEY in payload and (field := message.fields_by_number[number]).message_type:
                inner = place if is_entry else place.then(_step_to(field, counts[number]))
                whole = delimited(key_of(field), self._unmarked(payload, field.message_type, inner))
            counts[number] += 1
            parts.append(whole)
        return b"".join(parts)

    def _place(self, unknown: Unknown, field_name: str, owner: _Place) -> None:
        path, graph, op, local_path = owner.then(f".{field_name}")
        self._placed.append(
            unknown._replace(path=path[1:], graph=graph, op=op, local_path=local_path[1:])
        )


@lru_cache(64)
def _field_names(message: Descriptor) -> tuple[str, ...]:
    return tuple(field.name for field in message.fields)


@lru_cache(64)
def _value_names(enum: EnumDescriptor) -> tuple[str, ...]:
    return tuple(value.name for value in enum.values)


def _step_to(field: FieldDescriptor, index: int) -> str:
    is_map = field.message_type and field.message_type.GetOptions().map_entry
    is_list = is_repeated(field) and not is_map
    return f".{field.name}[{index}]" if is_list else f".{field.name}"


def _value_of(fields: list[_Field], field: FieldDescriptor) -> str | int:
    """Return the value of a message's name, or of a map entry's key."""
    unset = _Field(field.number, b"", b"", 0)
    found = next((each for each in reversed(fields) if each.number == field.number), unset)
    if field.type == field.TYPE_STRING:
        return found.payload.decode()
    return found.integer - 2**64 if found.integer >= 2**63 else found.integer


def _fields(wire: bytes) -> Iterator[_Field]:
    view, end = memoryview(wire), 0
    while (start := end) < len(wire):
        key, position = read_varint(view, start)
        if key & 7 in (VARINT, DELIMITED):
            integer, position = read_varint(view, position)
            end = position + integer if key & 7 == DELIMITED else position
        else:
            end = position + (4 if key & 7 == FIXED32 else 8)
            integer = int.from_bytes(wire[position:end], "little")
        yield _Field(key >> 3, wire[start:end], wire[position:end], integer)
