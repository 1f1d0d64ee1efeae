"""An attribute's value, in the form that a change shows it in."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from google.protobuf.message import Message

from geattr._analysis.diffing.changes import Change, snapshot
from geattr._paths import key_step
from geattr._prototypes import meant_data_type, prototype_of
from geattr.runtime import ListKind, Schema, schema_of_value

if TYPE_CHECKING:
    from geattr._formats import Omissions
    from geattr._generated.ge.messages import AttrDef, OpDef


def are_plain(old: object, new: object) -> bool:
    """Return whether two values are numbers or strings of one type, or lists without messages."""
    if type(old) is list and type(new) is list:
        return not ((old and isinstance(old[0], Message)) or (new and isinstance(new[0], Message)))
    return type(old) is type(new) and isinstance(old, (int, float, str, bytes))


def decoded(attr: AttrDef | None) -> object:
    """Return a copy of an attribute's value."""
    return None if attr is None else snapshot(_schema_of(attr).decode(attr))


def kind_in_words(attr: AttrDef) -> str:
    """Name an attribute's kind in a way that holds across versions of the schema."""
    return _schema_of(attr).reader.describe(attr)


def lacks_value(attr: AttrDef, omissions: Omissions) -> bool:
    """Return whether an attribute is empty in a way that may be its format's doing."""
    reader = _schema_of(attr).reader
    if isinstance(kind := reader.kind_of(attr), ListKind):
        return f"ListValue.{kind.slot.items.name}" in omissions.fields
    return omissions.empty_values and reader.is_empty(attr)


def told_apart(old: AttrDef, new: AttrDef) -> list[object]:
    """Return two values of different kinds, as `AttrValue`s if they would look the same."""
    before, after = decoded(old), decoded(new)
    if repr(before) != repr(after):
        return [before, after]
    return [_schema_of(attr).value_class.view(attr).copy() for attr in (old, new)]


@lru_cache(maxsize=4096)
def data_type_keys(op_type: str) -> dict[str, str]:
    """Return, by path, the keys whose ints stand for data types, such as a Cast's `dst_type`."""
    prototype = prototype_of(op_type)
    attributes = prototype.attributes if prototype else {}
    return {f"attr{key_step(key)}": key for key, each in attributes.items() if each.is_data_type}


def with_data_types(change: Change, old: OpDef, new: OpDef) -> Change:
    """Return a change to an op, with such ints as `DataType`s."""
    if (key := data_type_keys(new.type).get(change.path)) is None:
        return change
    before, after = meant_data_type(old, key), meant_data_type(new, key)
    return change._replace(
        old=change.old if before is None else before, new=change.new if after is None else after
    )


def _schema_of(attr: AttrDef) -> Schema:
    schema = schema_of_value(attr.DESCRIPTOR)
    assert schema is not None, "a ModelFile has only messages of a known schema"
    return schema
