"""Counting ops by their type, their outputs or an attribute."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from geattr._generated.ge.messages import OpDef
from geattr._graph import SelectedOp
from geattr._prototypes import attribute_value
from geattr._tensors import data_type_of, format_of

_Read = Callable[[OpDef, str], object]

_OF_OUTPUTS = {"data_type": data_type_of, "format": format_of}


class Count(NamedTuple):
    """How many ops have a value."""

    value: object
    """The value, which is `None` for the ops that have none."""
    ops: int
    """The number of ops."""


def count_ops(
    ops: Iterable[OpDef | SelectedOp], by: str = "type", *, read: _Read = attribute_value
) -> list[Count]:
    """Count ops by `"type"`, `"data_type"`, `"format"` or `"attr:KEY"`, the commonest first.

    An op counts once for each data type or format among its outputs. Any other `by` is a key too.
    `read` gives the value to count for an op and a key that it has.
    """
    counts: Counter[str] = Counter()
    values: dict[str, object] = {}
    for each in ops:
        for value in _values_of(each.op if isinstance(each, SelectedOp) else each, by, read):
            identity = repr(value)  # Lists and messages cannot be hashed.
            values[identity] = value
            counts[identity] += 1
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    return [Count(values[identity], count) for identity, count in ranked]


def _values_of(op: OpDef, by: str, read: _Read) -> Iterable[object]:
    if by == "type":
        return [op.type]
    if by in _OF_OUTPUTS:
        return set(map(_OF_OUTPUTS[by], op.output_desc)) or [None]
    key = by.removeprefix("attr:")
    return [read(op, key) if key in op.attr else None]
