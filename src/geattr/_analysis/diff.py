"""What differs between two files."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from google.protobuf.message import Message

from geattr._analysis.selection import matches
from geattr._analysis.summary import CONTROL_EDGE
from geattr._errors import GeAttrError
from geattr._files import CONST_TYPES, FILE_CONSTANT
from geattr._formats import has_unknown_fields, serialize_model
from geattr._generated.ge.kinds import KINDS
from geattr._generated.ge.messages import AttrDef, GraphDef, ModelDef, OpDef, TensorDef
from geattr._generated.ge.value import AttrValue, decode
from geattr._paths import key_step, read_field
from geattr._wire import is_repeated
from geattr.runtime import MessageKind

if TYPE_CHECKING:
    from geattr._files import ModelFile

_T = TypeVar("_T")

_DATA_PATH = 'attr["value"].data'


class Change(NamedTuple):
    """One difference. `path` leads to it from the op, or else the graph, or else the model."""

    kind: Literal["added", "removed", "changed"]
    graph: str | None
    op: str | None
    path: str
    """Empty for a whole op or graph, which `old` or `new` then gives the type or op count of."""
    old: object
    new: object


class _Place(NamedTuple):
    graph: str | None = None
    op: str | None = None
    path: str = ""

    def field(self, name: str) -> _Place:
        return _Place(self.graph, self.op, f"{self.path}.{name}" if self.path else name)

    def item(self, key: int | str) -> _Place:
        return _Place(self.graph, self.op, self.path + key_step(key))


def diff(old: ModelFile, new: ModelFile, *, ignore: str | Collection[str] = ()) -> list[Change]:
    """Return the differences, whatever the files' formats and the order of their ops and graphs.

    `ignore` holds shell patterns for the names of attributes, fields and ops to leave out.
    """
    differ = _Differ(old, new, [ignore] if isinstance(ignore, str) else ignore)
    (old_root, *old_rest), (new_root, *new_rest) = (
        list(file.distinct_models().values()) for file in (old, new)
    )
    differ.messages(_Place(), old_root, new_root)
    for left, right in _by_name(old_rest, new_rest, lambda model: model.graph[0].name):
        if left and right:
            differ.messages(_Place(left.graph[0].name, None, "model"), left, right)
        else:
            differ.graphs(left and left.graph[0], right and right.graph[0])
    return differ.changes


def _by_name(
    old: Iterable[_T], new: Iterable[_T], name_of: Any = lambda message: message.name
) -> Iterator[tuple[_T | None, _T | None]]:
    """Pair things by name. Those that share a name pair up in their order."""

    def keyed(things: Iterable[_T]) -> dict[tuple[str, int], _T]:
        seen: Counter[str] = Counter()
        by_key = {}
        for thing in things:
            name = name_of(thing)
            by_key[name, seen.get(name, 0)] = thing
            seen[name] = seen.get(name, 0) + 1
        return by_key

    left, right = keyed(old), keyed(new)
    return ((left.get(key), right.get(key)) for key in left | right)


class _Differ:
    def __init__(self, old: ModelFile, new: ModelFile, ignore: Collection[str]) -> None:
        self._files, self._ignore = (old, new), ignore
        models = (model for file in self._files for model in file.models if model.graph)
        self._any_unknown = any(map(has_unknown_fields, map(serialize_model, models)))
        self.changes: list[Change] = []
        self._constant: str | None = None
        """The op in hand, if its data is compared wherever it is kept, and not as a field."""

    def _ignores(self, name: object) -> bool:
        return bool(self._ignore) and any(matches(str(name), glob) for glob in self._ignore)

    def _note(self, place: _Place, old: object, new: object) -> None:
        self.changes.append(Change("changed", *place, old, new))

    def _note_one_side(self, place: _Place, value: object, *, is_new: bool) -> None:
        if is_new:
            self.changes.append(Change("added", *place, None, value))
        else:
            self.changes.append(Change("removed", *place, value, None))

    def graphs(self, old: Any, new: Any) -> None:
        graph = old if new is None else new
        if old is None or new is None:
            self._note_one_side(_Place(graph.name), len(graph.op), is_new=old is None)
        else:
            self.messages(_Place(graph.name), old, new)

    def _ops(self, graph: str | None, old: Any, new: Any) -> None:
        op = old if new is None else new
        place = _Place(graph, op.name)
        if self._ignores(op.name):
            return
        if old is None or new is None:
            self._note_one_side(place, op.type, is_new=old is None)
            return
        constant = _is_constant(old) and _is_constant(new)
        if old != new:
            self._constant = op.name if constant else None
            self.messages(place, old, new)
        if constant and not any(map(self._ignores, ("attr", "value", "data"))):
            before, after = map(_digest, map(_data_of, self._files, (old, new)))
            if before != after:
                self._note(place._replace(path=_DATA_PATH), before, after)

    def messages(self, place: _Place, old: Message, new: Message) -> None:
        fields = {field.number: field for side in (old, new) for field, _ in side.ListFields()}
        for _, field in sorted(fields.items()):
            # An op's id only records the order of the ops.
            if not (self._ignores(field.name) or field.full_name == "ge.proto.OpDef.id"):
                self._field(place, field, old, new)
        if self._any_unknown and (before := _unknown_part(old)) != (after := _unknown_part(new)):
            self._note(place.field("<unknown fields>"), before, after)

    def _field(self, parent: _Place, field: Any, old: Message, new: Message) -> None:
        place = parent.field(field.name)
        before, after = getattr(old, field.name), getattr(new, field.name)
        if isinstance(old, ModelDef) and field.name == "graph":
            for pair in [*zip_longest(before[:1], after[:1]), *_by_name(before[1:], after[1:])]:
                self.graphs(*pair)
        elif isinstance(old, GraphDef) and field.name == "op":
            for pair in _by_name(before, after):
                self._ops(parent.graph, *pair)
        elif field.message_type is None:
            self._scalar_field(place, field.name, old, new)
        elif field.message_type.GetOptions().map_entry:
            for key in sorted({*before, *after}):
                sides = [side[key] if key in side else None for side in (before, after)]
                if sides[0] != sides[1] and not self._ignores(key):
                    self._values(place.item(key), *sides)
        elif is_repeated(field):
            self._lists(place, before, after)
        else:
            self._values(place, before, after)

    def _scalar_field(self, place: _Place, name: str, old: Message, new: Message) -> None:
        before, after = read_field(old, name), read_field(new, name)
        if before == after:
            return
        if isinstance(old, OpDef) and name == "input" and _edges(before) == _edges(after):
            return
        if not (isinstance(old, TensorDef) and name == "data"):
            self._note(place, before, after)
        elif not (place.path == _DATA_PATH and place.op == self._constant):
            self._note(place, _digest(before), _digest(after))

    def _lists(self, place: _Place, old: Iterable[Message], new: Iterable[Message]) -> None:
        for index, pair in enumerate(zip_longest(old, new)):
            if pair[0] != pair[1]:
                self._values(place.item(index), *pair)

    def _values(self, place: _Place, old: Any, new: Any) -> None:
        if old is None or new is None:
            value = old if new is None else new
            decoded = decode(value) if isinstance(value, AttrDef) else value
            self._note_one_side(place, decoded, is_new=old is None)
        elif isinstance(old, AttrDef):
            self._attributes(place, old, new)
        elif isinstance(old, GraphDef):
            self.messages(_Place(new.name or place.graph), old, new)
        elif isinstance(old, Message):
            self.messages(place, old, new)
        else:
            self._note(place, old, new)

    def _attributes(self, place: _Place, old: AttrDef, new: AttrDef) -> None:
        kind = KINDS.kind_of(old)
        if kind and kind is KINDS.kind_of(new):
            if isinstance(kind, MessageKind):
                return self._values(place, kind.read(old), kind.read(new))
            if isinstance(getattr(kind, "element", None), MessageKind):
                return self._lists(place, kind.read(old), kind.read(new))
        before, after = decode(old), decode(new)
        if repr(before) != repr(after):  # Unlike ==, this tells 1 from 1.0, and finds NaN equal.
            self._note(place, before, after)
        elif AttrValue.view(old) != AttrValue.view(new):  # Such as empty lists of two kinds.
            self._note(place, AttrValue.view(old), AttrValue.view(new))
        return None


def _edges(inputs: list[str]) -> list[str]:
    """Data inputs have an order, and control inputs have none."""
    return sorted(inputs, key=lambda edge: edge if edge.endswith(CONTROL_EDGE) else "")


def _is_constant(op: OpDef) -> bool:
    return op.type in (*CONST_TYPES, FILE_CONSTANT)


def _data_of(file: ModelFile, op: OpDef) -> memoryview | None:
    try:
        return file.const_data(op)
    except GeAttrError:
        return None


def _digest(data: bytes | memoryview | None) -> str | None:
    if data is None:
        return None
    return f"{len(data)} bytes, sha256 {hashlib.sha256(data).hexdigest()[:16]}"


def _unknown_part(message: Message) -> bytes:
    rest = type(message)()
    rest.CopyFrom(message)
    for field, _ in rest.ListFields():
        rest.ClearField(field.name)
    return rest.SerializeToString()
