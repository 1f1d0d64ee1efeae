"""Comparing two messages field by field, whatever fields their schema declares."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from google.protobuf.message import Message

from geattr._analysis.diff.changes import Change, ChangeKind, kind_of_change, snapshot
from geattr._analysis.diff.equality import digest, same_values, unknown_bytes
from geattr._analysis.diff.names import renumber
from geattr._graph import CONTROL, parse_port
from geattr._paths import key_step, read_field
from geattr._prototypes import meant_data_type
from geattr._wire import is_repeated
from geattr.runtime import Kind, ListKind

if TYPE_CHECKING:
    from google.protobuf.descriptor import Descriptor, FieldDescriptor

    from geattr._analysis.diff.graphs import GraphComparer
    from geattr._generated.ge.messages import AttrDef, OpDef

DATA_PATH = 'attr["value"].data'

_key_step = lru_cache(maxsize=4096)(key_step)


class FieldComparer:
    """Compares the fields of one op, graph or model, and reports the changes under its name.

    Each `path` leads from that op, graph or model to the value in hand.
    """

    def __init__(
        self,
        files: GraphComparer,
        graph: str | None,
        renumbered: Mapping[str, str],
        ops: tuple[OpDef, OpDef] | None = None,
    ) -> None:
        self._files, self._graph, self._renumbered, self._ops = files, graph, renumbered, ops
        self._op = self._op_type = self._old_op = None
        if ops:
            old, new = ops
            self._op, self._op_type = new.name, new.type
            self._old_op = None if old.name == self._op else old.name
        self.skips_data = False
        """Whether the op is a constant whose data is compared where it is kept, not as a field."""

    def report(self, kind: ChangeKind, path: str, old: object, new: object) -> None:
        """Record one change."""
        change = Change(kind, self._graph, self._op, path, old, new, self._op_type, self._old_op)
        self._files.changes.append(change)

    def messages(self, path: str, old: Message, new: Message) -> None:
        """Compare two messages of one type, except for their lists of graphs and of ops."""
        files, rules = self._files, _rules_for(old.DESCRIPTOR, new.DESCRIPTOR)
        prefix = path and f"{path}."
        present = {rules[field] for field, _ in [*old.ListFields(), *new.ListFields()]}
        for _, name, label, is_step, compare in sorted(present):
            if label not in files.omitted and not (is_step and files.ignored[name]):
                compare(self, prefix + name if is_step else path, name, old, new)
        if (before := unknown_bytes(old)) != (after := unknown_bytes(new)):
            self.report("changed", f"{prefix}<unknown fields>", before, after)

    # The ways to compare a field. Each takes the field's name and the two messages that have it.

    def _nothing(self, path: str, name: str, old: Message, new: Message) -> None:
        pass

    def _scalar(self, path: str, name: str, old: Message, new: Message) -> None:
        before, after = getattr(old, name), getattr(new, name)
        if before != after and self._differ(before, after):
            self.report("changed", path, before, after)

    def _scalars(self, path: str, name: str, old: Message, new: Message) -> None:
        before, after = getattr(old, name)[:], getattr(new, name)[:]
        if self._differ(before, after):
            self.report("changed", path, before, after)

    def _enum(self, path: str, name: str, old: Message, new: Message) -> None:
        if (before := getattr(old, name)) != (after := getattr(new, name)):
            named = read_field(old, name), read_field(new, name)
            # An attribute can override the field, and then both read the same.
            self.report("changed", path, *(named if named[0] != named[1] else (before, after)))

    def _list_tag(self, path: str, name: str, old: Message, new: Message) -> None:
        """The lists are of one kind, so a tag on one side only repeats what the elements show."""
        if getattr(old, name) and getattr(new, name):
            self._enum(path, name, old, new)

    def _tensor_data(self, path: str, name: str, old: Message, new: Message) -> None:
        if self.skips_data and path == DATA_PATH:
            return
        if (before := getattr(old, name)) != (after := getattr(new, name)):
            self.report("changed", path, digest([before]), digest([after]))

    def _ports(self, path: str, name: str, old: Message, new: Message) -> None:
        before, after = getattr(old, name)[:], getattr(new, name)[:]
        expected = renumber_ports(before, self._renumbered)
        if expected != after and _control_edges_last(expected) != _control_edges_last(after):
            self.report("changed", path, before, after)

    def _message(self, path: str, name: str, old: Message, new: Message) -> None:
        self._values(path, getattr(old, name), getattr(new, name))

    def _message_list(self, path: str, name: str, old: Message, new: Message) -> None:
        for index, pair in enumerate(zip_longest(getattr(old, name)[:], getattr(new, name)[:])):
            self._values(f"{path}[{index}]", *pair)

    def _optional(self, path: str, name: str, old: Message, new: Message) -> None:
        """In a oneof, a zero differs from no value."""
        self._values(path, *(getattr(m, name) if m.HasField(name) else None for m in (old, new)))

    def _in_one_schema(self, path: str, name: str, old: Message, new: Message) -> None:
        before, after = (snapshot(getattr(side, name, None)) for side in (old, new))
        self.report(kind_of_change(before, after), path, before, after)

    def _map(self, path: str, name: str, old: Message, new: Message) -> None:
        before, after = getattr(old, name), getattr(new, name)
        for key in sorted({*before, *after}):
            if not self._files.ignored[key]:
                self._values(path + _key_step(key), before.get(key), after.get(key))

    def _attribute_map(self, path: str, name: str, old: Message, new: Message) -> None:
        before, after, files = getattr(old, name), getattr(new, name), self._files
        if self._old_op:  # Before CANN 7, some keys start with their op's name.
            before = _with_keys_renumbered(before, self._renumbered)
        for key in sorted({*before, *after}):
            left, right = before.get(key), after.get(key)
            if files.ignored[key]:
                continue
            if left is None or right is None:
                shown = files.decode(left), files.decode(right)
                self._report_attribute(kind_of_change(left, right), path, key, *shown)
            elif not files.can_skip(left, right):
                self._attribute(path, key, left, right)

    # Values.

    def _attribute(self, map_path: str, key: str, old: AttrDef, new: AttrDef) -> None:
        files, path = self._files, map_path + _key_step(key)
        kind = files.old_reader.kind_of(old)
        if kind is None or kind is not files.new_reader.kind_of(new):
            if files.may_be_left_out(old, new):
                return
            if files.old_reader.describe(old) != files.new_reader.describe(new):
                self.report("changed", path, *files.decode_with_kinds(old, new))
                return
        if files.omitted and _list_label(kind) in files.omitted:
            return
        if kind and not kind.holds_messages:
            before, after = kind.read(old), kind.read(new)
            if self._differ(before, after):
                self._report_attribute("changed", map_path, key, before, after)
                return
        # This reaches the messages that it holds, and whatever a read of its value passes over.
        self.messages(path, old, new)

    def _report_attribute(
        self, kind: ChangeKind, map_path: str, key: str, old: object, new: object
    ) -> None:
        if self._ops and map_path == "attr":
            before, after = meant_data_type(self._ops[0], key), meant_data_type(self._ops[1], key)
            old, new = old if before is None else before, new if after is None else after
        self.report(kind, map_path + _key_step(key), old, new)

    def _values(self, path: str, old: Any, new: Any) -> None:
        if old is None or new is None:
            self.report(kind_of_change(old, new), path, snapshot(old), snapshot(new))
        elif not isinstance(old, Message):
            if self._differ(old, new):
                self.report("changed", path, old, new)
        elif old.DESCRIPTOR.name == "GraphDef":
            self._files.graphs(old, new, new.name or ".".join(filter(None, (self._op, path))))
        elif not self._files.can_skip(old, new):
            self.messages(path, old, new)

    def _differ(self, old: object, new: object) -> bool:
        if same_values(old, new):
            return False
        if type(old) is float and (digits := self._files.float_digits):
            return f"{old:.{digits}g}" != f"{new:.{digits}g}"
        return not (self._renumbered and renumber(old, self._renumbered) == new != old)


def renumber_ports(ports: list[str], renumbered: Mapping[str, str]) -> list[str]:
    """Return the `name:index` strings that the new graph has if these edges did not change."""
    if not renumbered:
        return ports
    return [
        str(port._replace(op=renumbered[port.op])) if port and port.op in renumbered else text
        for text, port in zip(ports, map(parse_port, ports), strict=True)
    ]


def _list_label(kind: Kind[Any] | None) -> str | None:
    return f"ListValue.{kind.slot.items.name}" if isinstance(kind, ListKind) else None


def _control_edges_last(ports: list[str]) -> list[str]:
    """Data inputs have an order, and control inputs have none."""

    def order(text: str) -> str:
        port = parse_port(text)
        return text if port and port.output == CONTROL else ""

    return sorted(ports, key=order)


def _with_keys_renumbered(
    attrs: Mapping[str, AttrDef], renumbered: Mapping[str, str]
) -> Mapping[str, AttrDef]:
    renamed = {renumber(key, renumbered): attrs[key] for key in attrs}
    return renamed if len(renamed) == len(attrs) else attrs


_Compare = Callable[[FieldComparer, str, str, Message, Message], None]


class _Rule(NamedTuple):
    """How one field is compared."""

    number: int
    name: str
    label: str
    """The field as `Omissions` names it, such as `OpDef.input`."""
    is_step: bool
    """Whether a path names the field. It goes from an attribute straight to the message held."""
    compare: _Compare


_SPECIAL_FIELDS: dict[str, _Compare] = {
    "ModelDef.graph": FieldComparer._nothing,
    "GraphDef.op": FieldComparer._nothing,
    "OpDef.id": FieldComparer._nothing,  # It only records the order of the ops.
    "OpDef.input": FieldComparer._ports,
    "GraphDef.input": FieldComparer._ports,
    "GraphDef.output": FieldComparer._ports,
    "TensorDef.data": FieldComparer._tensor_data,
    "ListValue.val_type": FieldComparer._list_tag,
}


@lru_cache(maxsize=256)
def _rules_for(old: Descriptor, new: Descriptor) -> dict[FieldDescriptor, _Rule]:
    """The two differ if a file was loaded with another version of the schema."""
    shared = set(old.fields_by_name) & set(new.fields_by_name)
    rules = {}
    for field in (*old.fields, *new.fields):
        label = f"{old.name}.{field.name}"
        is_step = field.message_type is None or old.name not in ("AttrDef", "ListValue")
        compare = _SPECIAL_FIELDS.get(label) or _way_to_compare(field)
        compare = compare if field.name in shared else FieldComparer._in_one_schema
        rules[field] = _Rule(field.number, field.name, label, is_step, compare)
    return rules


def _way_to_compare(field: FieldDescriptor) -> _Compare:
    if (message := field.message_type) and message.GetOptions().map_entry:
        value = message.fields_by_name["value"].message_type
        has_attributes = value is not None and value.name == "AttrDef"
        return FieldComparer._attribute_map if has_attributes else FieldComparer._map
    if is_repeated(field):
        return FieldComparer._message_list if message else FieldComparer._scalars
    if field.containing_oneof:
        return FieldComparer._optional
    if message:
        return FieldComparer._message
    return FieldComparer._enum if field.enum_type else FieldComparer._scalar
