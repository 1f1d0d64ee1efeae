"""Entering a map or a list that a path did not reach through its message, as in `op.attr`."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from google.protobuf.message import Message

from geattr._generated.ge.messages import GraphDef, OpDef, ShapeEnvAttrGroupsDef
from geattr._holders import AttrHolder
from geattr._paths.containers import (
    AnyElementKind,
    Attributes,
    Container,
    Elements,
    Entries,
    MapEntries,
    RepeatedField,
)
from geattr._paths.fields import MapField
from geattr.runtime import (
    BoolKind,
    BytesKind,
    FloatKind,
    IntKind,
    MessageKind,
    StrKind,
    container_of,
    schema_of_value,
)

# A repeated field does not say its type, so an element does. Protobuf checks the exact range.
_SCALAR_KINDS: dict[type, AnyElementKind] = {
    bool: BoolKind("bool"),
    bytes: BytesKind("bytes"),
    float: FloatKind("float", bits=32),
    int: IntKind("int", low=-(2**63), high=2**64 - 1),
    str: StrKind("str", in_bytes=False),
}


@lru_cache(maxsize=256)
def _map_field(entry_class: type[Message]) -> MapField:
    return MapField("", entry_class)


def _enter_map(entries: MapEntries) -> Container:
    field = _map_field(entries.GetEntryClass())
    schema = field.value_type and schema_of_value(field.value_type)
    return Attributes(entries, schema) if schema else Entries(entries, field.key_kind, field.kind)


def _enter_list(items: RepeatedField) -> Container:
    cls = type(items[0]) if items else int
    return Elements(items, _SCALAR_KINDS.get(cls) or MessageKind(cls.__name__, message=cls))


def _enter_holder(holder: AttrHolder) -> Container:
    cls: type = type(holder.message)
    container = container_of(cls, holder.field)
    return Attributes(container.open(holder.message), container.schema, holder.message)


# One class serves the fields of every message in every pool, and protobuf does not export it.
ENTRANCES: dict[type, Callable[[Any], Container]] = {
    type(OpDef().attr): _enter_map,
    type(ShapeEnvAttrGroupsDef().symbol_to_value): _enter_map,
    type(GraphDef().op): _enter_list,
    type(OpDef().input): _enter_list,
    AttrHolder: _enter_holder,
}
"""How to enter each class that plain subscripting would get wrong."""
