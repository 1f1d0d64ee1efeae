"""Choosing ops, and counting them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, NamedTuple

from geattr._data_type import DataType
from geattr._errors import GeAttrError
from geattr._generated.ge.kinds import KINDS
from geattr._generated.ge.messages import AttrDef, OpDef
from geattr._generated.ge.value import decode
from geattr._graph import SelectedOp
from geattr._literals import parse_as_kind
from geattr._tensors import data_type_of, format_of
from geattr.runtime import Kind, ListKind

if TYPE_CHECKING:
    from geattr._files import ModelFile


class Count(NamedTuple):
    """How many ops have a value. It is `None` for those that have none."""

    value: object
    ops: int


def matches(name: str, glob: str) -> bool:
    """Return whether a name is that text, or fits it as a shell pattern."""
    return name == glob or fnmatchcase(name, glob)


def select_ops(
    file: ModelFile,
    *,
    type: str | Collection[str] = (),
    name: str | None = None,
    graph: str | None = None,
    has: str | Collection[str] = (),
    where: Mapping[str, object] | Iterable[tuple[str, object]] = (),
    data_type: DataType | None = None,
    dynamic: bool | None = None,
) -> list[SelectedOp]:
    """Return the ops that pass every filter given.

    `type` (any one of them), `name` and `graph` are shell patterns. `has` names attributes. An
    attribute in `where` must equal the value, or be a list that holds it; a `str` is a pattern for
    strings, and is read as the stored kind otherwise. `data_type` is that of any output. `dynamic`
    is whether any input or output has an unknown dimension.
    """
    types, keys = ([given] if isinstance(given, str) else given for given in (type, has))
    tests: list[Callable[[OpDef], bool]] = []
    if types:
        tests.append(lambda op: any(matches(op.type, glob) for glob in types))
    if name is not None:
        tests.append(lambda op: matches(op.name, name))
    if keys:
        tests.append(lambda op: all(key in op.attr for key in keys))
    conditions = where.items() if isinstance(where, Mapping) else where
    tests += [_attribute_test(key, wanted) for key, wanted in conditions]
    if data_type is not None:
        tests.append(lambda op: data_type in map(data_type_of, op.output_desc))
    if dynamic is not None:
        tests.append(lambda op: _is_dynamic(op) == dynamic)
    return [
        SelectedOp(each, op)
        for each in file.graphs()
        if graph is None or matches(each.name, graph)
        for op in each.op
        if all(test(op) for test in tests)
    ]


def count_ops(ops: Iterable[OpDef | SelectedOp], by: str = "type") -> list[Count]:
    """Count ops by `"type"`, `"data_type"`, `"format"` or `"attr:KEY"`, the commonest first.

    An op counts once for each data type or format among its outputs. Any other `by` is a key too.
    """
    key = by.removeprefix("attr:")
    of_outputs = {"data_type": data_type_of, "format": format_of}.get(by)
    counts: Counter[str] = Counter()
    values: dict[str, object] = {}
    for each in ops:
        op = each.op if isinstance(each, SelectedOp) else each
        found: Iterable[object]
        if of_outputs:
            found = set(map(of_outputs, op.output_desc)) or [None]
        else:
            found = [op.type if by == "type" else decode(op.attr[key]) if key in op.attr else None]
        for value in found:
            identity = repr(value)  # Lists and messages cannot be hashed.
            values[identity] = value
            counts[identity] += 1
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    return [Count(values[identity], count) for identity, count in ranked]


def _is_dynamic(op: OpDef) -> bool:
    descs = (*op.input_desc, *op.output_desc)
    return any(dim in (-1, -2) for desc in descs for dim in desc.shape.dim[:])


def _attribute_test(key: str, wanted: object) -> Callable[[OpDef], bool]:
    as_kind: dict[Kind[Any], list[Any]] = {}

    def equals(kind: Kind[Any], value: object) -> bool:
        if isinstance(value, str):
            return isinstance(wanted, str) and matches(value, wanted)
        if kind not in as_kind:
            as_kind[kind] = _as_stored(wanted, kind)
        return value in as_kind[kind]

    def test(op: OpDef) -> bool:
        if key not in op.attr or (kind := KINDS.kind_of(op.attr[key])) is None:
            return False
        value = kind.read(op.attr[key])
        if isinstance(kind, ListKind) and any(equals(kind.element, item) for item in value):
            return True
        return equals(kind, value)

    return test


def _as_stored(wanted: object, kind: Kind[Any]) -> list[object]:
    """Return the value as that kind would read it back, in a list that is empty if it can't."""
    with suppress(GeAttrError):
        attr = AttrDef()
        value = parse_as_kind(wanted, kind) if isinstance(wanted, str) else wanted
        kind.store(attr, kind.encode(value))
        return [kind.read(attr)]
    return []
