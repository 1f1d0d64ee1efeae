"""Comparing two messages field by field, whatever fields their schema declares."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from itertools import zip_longest
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar

from google.protobuf.message import Message

from geattr._analysis.diffing.changes import Change, ChangeKind, kind_of_change, snapshot
from geattr._analysis.diffing.equality import differ, digest, unknown_bytes, unknown_field_set
from geattr._analysis.diffing.names import renumber
from geattr._analysis.diffing.rules import Way
from geattr._analysis.diffing.values import are_plain, decoded, kind_in_words, told_apart
from geattr._generated.ge.messages import AttrDef, GraphDef
from geattr._graph import CONTROL, is_a, parse_port
from geattr._paths import key_step, read_field

if TYPE_CHECKING:
    from geattr._analysis.diffing.graphs import GraphComparer
    from geattr._generated.ge.messages import OpDef

DATA_PATH = 'attr["value"].data'

_first = itemgetter(0)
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
        self._files, self._graph, self._renumbered = files, graph, renumbered
        self._op = self._op_type = self._old_op = None
        if ops:
            old, new = ops
            self._op, self._op_type = new.name, new.type
            self._old_op = None if old.name == self._op else old.name
        self._differ: Callable[[object, object], bool] = differ
        if renumbered or files.float_digits:
            self._differ = partial(_differ_beyond_form, renumbered, files.float_digits)
        self.skips_data = False
        """Whether the op is a constant whose data is compared where it is kept, not as a field."""

    def report(self, kind: ChangeKind, path: str, old: object, new: object) -> None:
        """Record one change."""
        fields = kind, self._graph, self._op, path, old, new, self._op_type, self._old_op
        self._files.changes.append(tuple.__new__(Change, fields))  # Six times as fast as Change().

    def messages(self, path: str, old: Any, new: Any) -> None:
        """Compare two messages of one type, except for their lists of graphs and of ops."""
        prefix = path and f"{path}."
        in_use = [*old.ListFields(), *new.ListFields()]
        rules = self._files.rules[tuple(map(_first, in_use)), old.DESCRIPTOR, new.DESCRIPTOR]
        for name, is_step, compare in rules:
            compare(self, prefix + name if is_step else path, name, old, new)
        if unknown_field_set(old) or unknown_field_set(new):
            before, after = unknown_bytes(old), unknown_bytes(new)
            if before != after:
                self.report("changed", f"{prefix}<unknown fields>", before, after)

    # The ways to compare a field. Each takes the field's name and the two messages that have it.

    def _scalar(self, path: str, name: str, old: Message, new: Message) -> None:
        before, after = getattr(old, name), getattr(new, name)
        if before != after and self._differ(before, after):
            self.report("changed", path, before, after)

    def _scalar_list(self, path: str, name: str, old: Message, new: Message) -> None:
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
        low, high = sorted([getattr(old, name), getattr(new, name)])
        if low != 0 or high not in AttrDef.ListValue.ListValueType.values():
            self._enum(path, name, old, new)

    def _tensor_data(self, path: str, name: str, old: Message, new: Message) -> None:
        if self.skips_data and path == DATA_PATH:
            return
        if (before := getattr(old, name)) != (after := getattr(new, name)):
            self.report("changed", path, digest([before]), digest([after]))

    def _ports(self, path: str, name: str, old: Message, new: Message) -> None:
        before, after = getattr(old, name)[:], getattr(new, name)[:]
        expected = renumber_ports(before, self._renumbered) if self._renumbered else before
        if expected != after and _control_edges_last(expected) != _control_edges_last(after):
            self.report("changed", path, before, after)

    def _message(self, path: str, name: str, old: Message, new: Message) -> None:
        self._values(path, getattr(old, name), getattr(new, name))

    def _message_list(self, path: str, name: str, old: Message, new: Message) -> None:
        pairs = zip_longest(getattr(old, name)[:], getattr(new, name)[:])
        for index, (before, after) in enumerate(pairs):
            self._values(f"{path}[{index}]", before, after)

    def _oneof_member(self, path: str, name: str, old: Message, new: Message) -> None:
        """In a oneof, a zero differs from no value."""
        before, after = (
            getattr(side, name) if side.HasField(name) else None for side in (old, new)
        )
        if not self._files.may_be_dropped_as_empty(before, after):
            self._values(path, before, after)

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
        ignored, can_skip = files.ignored, files.can_skip
        for key in sorted({*before, *after}):
            if ignored[key]:
                continue
            left, right = before.get(key), after.get(key)
            if left is None or right is None:
                values = decoded(left), decoded(right)
                self.report(kind_of_change(left, right), path + _key_step(key), *values)
            elif not can_skip(left, right):
                self._attribute(path + _key_step(key), left, right)

    # Values.

    def _attribute(self, path: str, old: AttrDef, new: AttrDef) -> None:
        files = self._files
        if files.omitted and files.may_be_left_out(old, new):
            return
        before, after = files.decode_old(old), files.decode_new(new)
        if are_plain(before, after) and self._differ(before, after):
            self.report("changed", path, before, after)
        elif kind_in_words(old) != kind_in_words(new):
            self.report("changed", path, *told_apart(old, new))
        else:
            # This reaches the messages that it holds, and whatever a read of its value passes over.
            self.messages(path, old, new)

    def _values(self, path: str, old: Any, new: Any) -> None:
        if old is None or new is None:
            self.report(kind_of_change(old, new), path, snapshot(old), snapshot(new))
        elif not isinstance(old, Message):
            if self._differ(old, new):
                self.report("changed", path, old, new)
        elif is_a(old, GraphDef):
            self._files.graphs(old, new, new.name or ".".join(filter(None, (self._op, path))))
        elif not self._files.can_skip(old, new):
            self.messages(path, old, new)

    WAYS: ClassVar[Mapping[Way, Callable[..., None]]] = {
        Way.SCALAR: _scalar,
        Way.SCALAR_LIST: _scalar_list,
        Way.ENUM: _enum,
        Way.MESSAGE: _message,
        Way.MESSAGE_LIST: _message_list,
        Way.ONEOF_MEMBER: _oneof_member,
        Way.MAP: _map,
        Way.ATTRIBUTE_MAP: _attribute_map,
        Way.PORTS: _ports,
        Way.TENSOR_DATA: _tensor_data,
        Way.LIST_TAG: _list_tag,
        Way.IN_ONE_SCHEMA: _in_one_schema,
    }


def _differ_beyond_form(
    renumbered: Mapping[str, str], float_digits: int, old: object, new: object
) -> bool:
    """Overlook the digits that a format drops, and the numbers in generated names."""
    if type(old) is float and float_digits:
        return f"{old:.{float_digits}g}" != f"{new:.{float_digits}g}"
    return differ(old, new) and differ(renumber(old, renumbered), new)


def renumber_ports(ports: list[str], renumbered: Mapping[str, str]) -> list[str]:
    """Return the `name:index` strings that the new graph has if these edges did not change."""
    return [
        str(port._replace(op=renumbered[port.op])) if port and port.op in renumbered else text
        for text, port in zip(ports, map(parse_port, ports), strict=True)
    ]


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
