"""Expanding the attribute names and strings that the compiler replaced with table indexes.

The model is parsed with a shallow schema, in which attributes and descriptors are plain bytes.
The same ones come up again and again, so each is expanded once and then looked up.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import filterfalse
from typing import Any, NamedTuple

from geattr._errors import FormatError, GeAttrError
from geattr._files.binary import MAX_MODEL_SIZE
from geattr._files.om.container import damaged
from geattr._generated.ge import messages
from geattr._generated.ge.messages import AttrDef, ModelDef, OpDef
from geattr._generated.ge.model_attr import (
    get_model_attr_int,
    get_model_attr_list_bool,
    get_model_attr_list_size_str,
)
from geattr.runtime._messages import load_messages

MAX_GROWTH = 200
"""How many times its own size a model may expand to. Real ones grow about twofold."""

_VERSION, _NAMES = "om_compress_version", "attr_name_enum"
_FLAGS, _STRINGS = "attrs_use_string_value", "attr_value_enum"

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


class _Memo(dict[bytes, bytes]):
    def __init__(self, compute: Callable[[bytes], bytes]) -> None:
        self._compute = compute

    def __missing__(self, key: bytes) -> bytes:
        value = self[key] = self._compute(key)
        return value


class _Expander:
    def __init__(self, tables: Sequence[Tables], room: int) -> None:
        self._tables, self._room = tables, room
        self._expanded_entry = _Memo(self._entry).__getitem__
        self._expanded_descriptor = _Memo(self._descriptor).__getitem__

    def expand_op(self, op: Any) -> None:
        self._expand_map(op.attr)
        for descriptors in (op.input_desc, op.output_desc):
            self._replace(descriptors, [*map(self._expanded_descriptor, descriptors[:])])

    def _expand_map(self, entries: Any) -> None:
        stored, expanded = entries[:], self._expanded_entry
        # Of two entries with one key the last counts, and a plain key is newer than its coded twin.
        self._replace(
            entries, [*filter(None, map(expanded, stored)), *filterfalse(expanded, stored)]
        )

    def _replace(self, field: Any, values: list[bytes]) -> None:
        self._spend(sum(map(len, values)))
        del field[:]
        field.extend(values)

    def _spend(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise damaged(f"its attributes expand past 2 GiB, or past {MAX_GROWTH} times its size")

    def _descriptor(self, wire: bytes) -> bytes:
        descriptor = _shallow()["TensorDescriptor"].FromString(wire)
        self._expand_map(descriptor.attr)
        expanded: bytes = descriptor.SerializeToString()
        return expanded

    def _entry(self, wire: bytes) -> bytes:
        """Return a coded map entry expanded, or nothing for a plain one."""
        entry = OpDef.AttrEntry.FromString(wire)
        key = entry.key.encode()
        if not key.startswith(b"\0"):
            return b""
        for names, holds_strings, strings in self._tables:
            if key.startswith(b"\0"):
                index = _name_index(key, len(names))
                key = names[index]
                if holds_strings[index]:
                    self._expand_value(entry.value, key, strings)
        if key.startswith(b"\0") or key.decode(errors="ignore").encode() != key:
            raise damaged(f"an attribute's name expands to {key[:60]!r}")
        self._spend(len(key))
        entry.key = key.decode()
        return entry.SerializeToString()

    def _expand_value(self, attr: AttrDef, key: bytes, strings: list[bytes]) -> None:
        is_list = attr.HasField("list") and attr.list.val_type == AttrDef.ListValue.VT_LIST_INT
        if not (is_list or attr.HasField("i")):
            raise damaged(f"attribute {key[:60]!r} should hold indexes into the string table")
        indexes = attr.list.i[:] if is_list else [attr.i]
        if indexes and not 0 <= min(indexes) <= max(indexes) < len(strings):
            raise damaged(f"attribute {key[:60]!r} points outside the string table")
        values = [strings[index] for index in indexes]
        self._spend(sum(map(len, values)))
        if is_list:
            attr.list.CopyFrom(
                AttrDef.ListValue(s=values, val_type=AttrDef.ListValue.VT_LIST_STRING)
            )
        else:
            attr.s = values[0]


def _name_index(key: bytes, count: int) -> int:
    """Read a NUL, then digits in base 127, lowest first and each stored plus one."""
    digits = key[1:]
    if 0 < len(digits) < 10 and 0 < min(digits) <= max(digits) < 128:
        index: int = sum((digit - 1) * 127**place for place, digit in enumerate(digits))
        if index < count:
            return index
    raise damaged(f"the attribute key {key[:60]!r} points outside the name table")
