"""Expanding the attribute names and strings that the compiler replaced with table indexes.

The model is parsed with a shallow schema, in which attributes and descriptors are plain bytes.
The same ones come up again and again, so each is expanded once and then looked up.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import filterfalse
from typing import Any, NamedTuple, TypeVar

from geattr._errors import FormatError, GeAttrError
from geattr._formats.binary import MAX_MODEL_SIZE
from geattr._formats.om.header import damaged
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

_VERSION, _NAMES = "om_compress_version", "attr_name_enum"
_FLAGS, _STRINGS = "attrs_use_string_value", "attr_value_enum"

_KEY_FIELD = field_key(1, DELIMITED)
_SECOND_FIELD = field_key(2, DELIMITED)  # An entry's value, and the map of a NamedAttrs.
_SHORT_CODED_KEYS = {_KEY_FIELD + bytes([size, 0]) for size in (2, 3, 4)}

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
    strings: list[bytes]


def tables_of(model: ModelDef) -> list[Tables]:
    """Return the model's own tables, in a list that is empty if it has none."""
    if _VERSION not in model.attr:
        return []
    try:
        version = get_model_attr_int(model, _VERSION)
        flags = get_model_attr_list_bool(model, _FLAGS)
        name_count = get_model_attr_list_size_str(model, _NAMES)
        get_model_attr_list_size_str(model, _STRINGS)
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
    expander = _Expander(tables, room=min(MAX_GROWTH * len(wire) + 2**24, MAX_MODEL_SIZE))
    for graph in model.graph:
        for op in graph.op:
            expander.expand_op(op)
    expanded: bytes = model.SerializeToString()
    return expanded


@cache
def _shallow() -> dict[str, Any]:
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
    def __init__(self, compute: Callable[[bytes], _T]) -> None:
        self._compute = compute

    def __missing__(self, key: bytes) -> _T:
        value = self[key] = self._compute(key)
        return value


class _Name(NamedTuple):
    """What a coded key stands for."""

    name: str
    key_wire: bytes
    string_tables: list[list[bytes]]
    """The tables that its value points into."""


class _Expander:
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

    def _expand_map(self, entries: Any) -> None:
        stored = entries[:]
        expanded = [*map(self._expanded_entry, stored)]
        if b"" in expanded:
            # Of two entries with one key the last counts, and a plain key beats its coded twin.
            expanded = [*filter(None, expanded), *filterfalse(self._expanded_entry, stored)]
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

    def _entry(self, wire: bytes) -> bytes:
        """Return a coded map entry expanded, or nothing for a plain one."""
        # Writers put the key first. Unless the value holds strings, only that part changes.
        if wire[:3] in _SHORT_CODED_KEYS:
            end = 2 + wire[1]
            _, key_wire, string_tables = self._names[wire[2:end]]
            if not string_tables:
                self._spend(len(key_wire))
                return key_wire + wire[end:]
        # Parsed inside a map, since protobuf 4.21 loses the value of an entry that stands alone.
        entries = NamedAttrs.FromString(delimited(_SECOND_FIELD, wire)).attr
        key = next(iter(entries), "")
        if not key.startswith("\0"):
            return b""
        name, key_wire, string_tables = self._names[key.encode()]
        self._spend(len(key_wire))
        value = entries[key]
        for strings in string_tables:
            self._expand_value(value, name, strings)
        return key_wire + delimited(_SECOND_FIELD, value.SerializeToString())

    def _name(self, key: bytes) -> _Name:
        string_tables = []
        for names, holds_strings, strings in self._tables:
            if key.startswith(b"\0"):
                index = _name_index(key, len(names))
                key = names[index]
                string_tables += [strings] * holds_strings[index]
        if key.startswith(b"\0") or key.decode(errors="ignore").encode() != key:
            raise damaged(f"an attribute's name expands to {key[:60]!r}")
        return _Name(key.decode(), delimited(_KEY_FIELD, key), string_tables)

    def _expand_value(self, attr: AttrDef, key: str, strings: list[bytes]) -> None:
        if attr.HasField("i") and 0 <= attr.i < len(strings):
            attr.s = value = strings[attr.i]
            self._spend(len(value))
            return
        if not attr.HasField("i") and attr.list.val_type != AttrDef.ListValue.VT_LIST_INT:
            raise damaged(f"attribute {key[:60]!r} should hold indexes into the string table")
        indexes = attr.list.i[:]
        if attr.HasField("i") or not all(0 <= index < len(strings) for index in indexes):
            raise damaged(f"attribute {key[:60]!r} points outside the string table")
        values = [strings[index] for index in indexes]
        self._spend(sum(map(len, values)))
        attr.list.CopyFrom(AttrDef.ListValue(s=values, val_type=AttrDef.ListValue.VT_LIST_STRING))


def _name_index(key: bytes, count: int) -> int:
    """Read a NUL, then digits in base 127, lowest first and each stored plus one."""
    digits = key[1:]
    if 0 < len(digits) < 10 and 0 < min(digits) <= max(digits) < 128:
        index: int = sum((digit - 1) * 127**place for place, digit in enumerate(digits))
        if index < count:
            return index
    raise damaged(f"the attribute key {key[:60]!r} points outside the name table")
