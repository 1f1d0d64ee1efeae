"""Which fields of a message are compared, and in which way."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from enum import Enum, auto
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from geattr._wire import is_repeated

if TYPE_CHECKING:
    from google.protobuf.descriptor import Descriptor, FieldDescriptor

    from geattr._analysis.diffing.changes import Ignored


class Way(Enum):
    """The ways to compare a field."""

    SCALAR = auto()
    SCALAR_LIST = auto()
    ENUM = auto()
    MESSAGE = auto()
    MESSAGE_LIST = auto()
    ONEOF_MEMBER = auto()
    MAP = auto()
    ATTRIBUTE_MAP = auto()
    PORTS = auto()
    TENSOR_DATA = auto()
    LIST_TAG = auto()
    IN_ONE_SCHEMA = auto()


# Graphs and ops are paired before they are compared, and an id only records the ops' order.
_SKIPPED_FIELDS = ("ModelDef.graph", "GraphDef.op", "OpDef.id")
_SPECIAL_FIELDS = {
    "OpDef.input": Way.PORTS,
    "GraphDef.input": Way.PORTS,
    "GraphDef.output": Way.PORTS,
    "TensorDef.data": Way.TENSOR_DATA,
    "ListValue.val_type": Way.LIST_TAG,
}


class Rule(NamedTuple):
    """How one field is compared."""

    name: str
    is_step: bool
    """Whether a path names the field. It goes from an attribute straight to the message held."""
    compare: Callable[..., None]


_FieldsInUse = tuple[tuple["FieldDescriptor", ...], "Descriptor", "Descriptor"]


class Rules(dict[_FieldsInUse, list[Rule]]):
    """The rules for two messages, given the fields that they have set and their two types.

    A model has few such sets of fields, so each is worked out once. The types differ if a file was
    loaded with another version of the schema.
    """

    def __init__(
        self, ways: Mapping[Way, Callable[..., None]], ignored: Ignored, omitted: Collection[str]
    ) -> None:
        self._ways, self._ignored, self._omitted = ways, ignored, omitted

    def __missing__(self, key: _FieldsInUse) -> list[Rule]:
        fields, old, new = key
        rules = {}
        for field in sorted(fields, key=attrgetter("number")):
            name, label = field.name, f"{old.name}.{field.name}"
            is_step = field.message_type is None or old.name not in ("AttrDef", "ListValue")
            is_ignored = is_step and self._ignored[name]
            if not (is_ignored or label in _SKIPPED_FIELDS or label in self._omitted):
                in_both = name in old.fields_by_name and name in new.fields_by_name
                way = _SPECIAL_FIELDS.get(label, _way_for(field)) if in_both else Way.IN_ONE_SCHEMA
                rules[name] = Rule(name, is_step, self._ways[way])
        return self.setdefault(key, list(rules.values()))


def _way_for(field: FieldDescriptor) -> Way:
    if (message := field.message_type) and message.GetOptions().map_entry:
        value = message.fields_by_name["value"].message_type
        return Way.ATTRIBUTE_MAP if value and value.name == "AttrDef" else Way.MAP
    if is_repeated(field):
        return Way.MESSAGE_LIST if message else Way.SCALAR_LIST
    if field.containing_oneof:
        return Way.ONEOF_MEMBER
    if message:
        return Way.MESSAGE
    return Way.ENUM if field.enum_type else Way.SCALAR
