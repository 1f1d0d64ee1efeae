"""Expanding the attribute names and strings that the compiler replaced with table indexes.

The model is parsed with a shallow schema, in which attributes and descriptors are plain bytes.
The same ones come up again and again, so each is expanded once and then looked up.
"""

from __future__ import annotations

from collections.abc import Callable, MutableSequence, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, TypeVar

from geattr._errors import FormatError, GeAttrError
from geattr._formats.binary import MAX_MODEL_SIZE
from geattr._formats.om.header import damaged
from geattr._generated import keys
from geattr._generated.ge import messages
from geattr._generated.ge.messages import AttrDef, ModelDef, NamedAttrs
from geattr._generated.ge.model_attr import (
    get_model_attr_int,
    get_model_attr_list_bool,
    get_model_attr_list_size_str,
)
from geattr._wire import DELIMITED, delimited, field_key
from geattr.runtime import load_messages

_T = TypeVar("_T")

MAX_GROWTH = 200
"""How many times its own size a model may expand to. Real ones grow about twofold."""

_SMALL_MODEL_ALLOWANCE = 1 << 24

# The model attributes that describe the compression.
_VERSION = keys.OM_COMPRESS_VERSION
_NAMES = keys.ATTR_NAME_ENUM
_FLAGS = keys.ATTRS_USE_STRING_VALUE
_STRINGS = keys.ATTR_VALUE_ENUM

# A coded key is this mark, then an index in base 127, lowest digit first, each stored plus one.
_CODED = b"\0"
_BASE = 127
_MAX_DIGITS = 9

_ENTRY_KEY = field_key(1, DELIMITED)
_ENTRY_VALUE = field_key(2, DELIMITED)
_NAMED_ATTRS_ENTRY = field_key(NamedAttrs.ATTR_FIELD_NUMBER, DELIMITED)
_CODED_ENTRY_STARTS = {_ENTRY_KEY + bytes([1 + digits]) + _CODED for digits in (1, 2, 3)}
"""How an entry's bytes start when its key comes first and is coded, as it nearly always is."""

# Each message's repeated fields, with the message that they hold, or `None` to keep their bytes.
_SHALLOW_SCHEMA: dict[str, dict[str, str | None]] = {
    "ModelDef": {"graph": "GraphDef"},
    "GraphDef": {"op": "OpDef"},
    "OpDef": {"attr": None, "input_desc": None, "output_desc": None},
    "TensorDescriptor": {"attr": None},
}


class Tables(NamedTuple):
    """What the indexes of one compression stand for."""

    names: list[bytes]
    holds_strings: list[bool]
    """For each name, whether its values are indexes into `strings`."""
    strings: list[bytes]


def tables_of(model: ModelDef) -> list[Tables]:
    """Return the model's own tables, in a list that is empty if it has none."""
    if _VERSION not in model.attr:
        return []
    try:
        version = get_model_attr_int(model, _VERSION)
        flags = get_model_attr_list_bool(model, _FLAGS)
        name_count = get_model_attr_list_size_str(model, _NAMES)
        get_model_attr_list_size_str(model, _STRINGS)  # It raises unless the table is there.
    except GeAttrError as error:
        raise damaged(f"its attribute tables are unsound: {error}") from None
    if version != 1:
        raise FormatError(f"attributes are compressed in version {version}, and we know only 1")
    if name_count != len(flags):
        raise damaged(f"it has {name_count} attribute names, but {len(flags)} flags for them")
    return [Tables(model.attr[_NAMES].list.s[:], flags, model.attr[_STRINGS].list.s[:])]


def drop_tables(model: ModelDef) -> None:
    """Remove the tables of an expanded model. With them, GE would take it for a compressed one."""
    for key in (_VERSION, _NAMES, _FLAGS, _STRINGS):
        if key in model.attr:
            del model.attr[key]


def expand(wire: bytes, tables: Sequence[Tables]) -> bytes:
    """Expand a sound `ModelDef`. A key that one table leaves coded goes to the next."""
    model = _shallow()["ModelDef"].FromString(wire)
    room = min(MAX_GROWTH * len(wire) + _SMALL_MODEL_ALLOWANCE, MAX_MODEL_SIZE)
    expander = _Expander(tables, room)
    for graph in model.graph:
        for op in graph.op:
            expander.expand_op(op)
    expanded: bytes = model.SerializeToString()
    return expanded


@cache
def _shallow() -> dict[str, Any]:
    """Return the message classes of the shallow schema. Other fields pass through as unknown."""
    from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto

    file = FileDescriptorProto(name="shallow.proto", syntax="proto3")
    for name, fields in _SHALLOW_SCHEMA.items():
        message = file.message_type.add(name=name)
        for field, held in fields.items():
            message.field.add(
                name=field,
                number=getattr(messages, name).DESCRIPTOR.fields_by_name[field].number,
                label=FieldDescriptorProto.LABEL_REPEATED,
                type=FieldDescriptorProto.TYPE_MESSAGE if held else FieldDescriptorProto.TYPE_BYTES,
                type_name=held,
            )
    return load_messages(file.SerializeToString(), __name__)


class _Memo(dict[bytes, _T]):
    """A function's results, which are quicker to look up here than through `functools.cache`."""

    def __init__(self, compute: Callable[[bytes], _T]) -> None:
        self._compute = compute

    def __missing__(self, key: bytes) -> _T:
        value = self[key] = self._compute(key)
        return value


class _Name(NamedTuple):
    """What a coded key stands for."""

    name: str
    key_wire: bytes
    """The name as the first field of a map entry."""
    string_tables: list[list[bytes]]
    """The tables that its value points into."""


class _Expander:
    """Expands the ops of one model, to at most `room` bytes."""

    def __init__(self, tables: Sequence[Tables], room: int) -> None:
        self._tables, self._room = tables, room
        self._names = _Memo(self._name)
        self._expanded_entry = _Memo(self._entry).__getitem__
        self._expanded_descriptor = _Memo(self._descriptor).__getitem__
        self._parse_descriptor = _shallow()["TensorDescriptor"].FromString

    def expand_op(self, op: Any) -> None:
        self._expand_map(op.attr)
        for descriptors in (op.input_desc, op.output_desc):
            if stored := descriptors[:]:
                expanded = [*map(self._expanded_descriptor, stored)]
                self._spend(sum(map(len, expanded)))
                descriptors[:] = expanded

    def _expand_map(self, entries: MutableSequence[bytes]) -> None:
        stored = entries[:]
        found = [*map(self._expanded_entry, stored)]
        expanded = [*filter(None, found)]
        if len(expanded) < len(stored):
            # Of two entries with one key the last counts, and a plain key beats its coded twin.
            expanded += [entry for entry, new in zip(stored, found, strict=True) if new is None]
        self._spend(sum(map(len, expanded)))
        entries[:] = expanded

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise damaged(f"its attributes expand past 2 GiB, or past {MAX_GROWTH} times its size")

    def _descriptor(self, wire: bytes) -> bytes:
        descriptor = self._parse_descriptor(wire)
        if not descriptor.attr:
            return wire
        self._expand_map(descriptor.attr)
        expanded: bytes = descriptor.SerializeToString()
        return expanded

    def _entry(self, wire: bytes) -> bytes | None:
        """Return a map entry expanded, or `None` if its key is not coded."""
        if wire[:3] in _CODED_ENTRY_STARTS:
            key_end = 2 + wire[1]  # The field's number and the key's length take a byte each.
            name = self._names[wire[2:key_end]]
            if not name.string_tables:  # Then only the key changes.
                self._spend(len(name.key_wire))
                return name.key_wire + wire[key_end:]
        # Parsed inside a map, since protobuf 4.21 loses the value of an entry that stands alone.
        entries = NamedAttrs.FromString(delimited(_NAMED_ATTRS_ENTRY, wire)).attr
        key = next(iter(entries), "")
        if not key.encode().startswith(_CODED):
            return None
        name, value = self._names[key.encode()], entries[key]
        self._spend(len(name.key_wire))
        for strings in name.string_tables:
            self._expand_value(value, name.name, strings)
        return name.key_wire + delimited(_ENTRY_VALUE, value.SerializeToString())

    def _name(self, key: bytes) -> _Name:
        string_tables = []
        for tables in self._tables:
            if key.startswith(_CODED):
                index = _name_index(key, len(tables.names))
                key = tables.names[index]
                if tables.holds_strings[index]:
                    string_tables.append(tables.strings)
        if not key.startswith(_CODED):
            with suppress(UnicodeDecodeError):
                return _Name(key.decode(), delimited(_ENTRY_KEY, key), string_tables)
        raise damaged(f"an attribute's name expands to {key[:60]!r}")

    def _expand_value(self, attr: AttrDef, key: str, strings: list[bytes]) -> None:
        is_single = attr.HasField("i")
        if not is_single and attr.list.val_type != AttrDef.ListValue.VT_LIST_INT:
            raise damaged(f"attribute {key[:60]!r} should hold indexes into the string table")
        indexes = [attr.i] if is_single else attr.list.i[:]
        values = [strings[index] for index in indexes if 0 <= index < len(strings)]
        if len(values) < len(indexes):
            raise damaged(f"attribute {key[:60]!r} points outside the string table")
        self._spend(sum(map(len, values)))
        if is_single:
            attr.s = values[0]
        else:
            attr.list.CopyFrom(
                AttrDef.ListValue(s=values, val_type=AttrDef.ListValue.VT_LIST_STRING)
            )


def _name_index(key: bytes, count: int) -> int:
    digits = [byte - 1 for byte in key.removeprefix(_CODED)[: _MAX_DIGITS + 1]]
    if 0 < len(digits) <= _MAX_DIGITS and all(0 <= digit < _BASE for digit in digits):
        index: int = sum(digit * _BASE**place for place, digit in enumerate(digits))
        if index < count:
            return index
    raise damaged(f"the attribute key {key[:60]!r} points outside the name table")
