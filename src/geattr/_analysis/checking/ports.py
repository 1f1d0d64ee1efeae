"""The lists in which an op describes its own ports. GE reads them by name, whatever their tag."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from geattr._analysis.checking.findings import Finding, attribute_path, counted, warning
from geattr._generated import keys

if TYPE_CHECKING:
    from geattr._analysis.checking.context import Context
    from geattr._generated.ge.messages import AttrDef
    from geattr.runtime.ops import Key


class _Table(NamedTuple):
    """Two lists that GE pairs up."""

    names: Key[list[str]]
    numbers: Key[list[int]]
    highest_code: int | None = None
    """For numbers that stand for required, optional or dynamic, the highest that GE knows."""


_TABLES = (
    _Table(keys.INPUT_NAME_KEY, keys.INPUT_NAME_VALUE),
    _Table(keys.OUTPUT_NAME_KEY, keys.OUTPUT_NAME_VALUE),
    _Table(keys.IR_INPUTS_KEY, keys.IR_INPUTS_VALUE, highest_code=2),
    _Table(keys.IR_OUTPUTS_KEY, keys.IR_OUTPUTS_VALUE, highest_code=1),
)
_SINGLE_LISTS: tuple[Key[Any], ...] = (
    keys.OPT_INPUT,
    keys.IR_ATTR_NAMES,
    keys.SRC_OUT_PEER_INDEX_FOR_GE_TXT_LOAD,
)

PORT_KEYS: Mapping[str, Key[Any]] = {
    key: key for key in (*_SINGLE_LISTS, *(t.names for t in _TABLES), *(t.numbers for t in _TABLES))
}


def check_ports(context: Context, lists: Mapping[str, AttrDef]) -> Iterator[Finding]:
    """Check those of an op's attributes whose keys are in `PORT_KEYS`."""
    reader = context.schema.reader
    for key, attr in sorted(lists.items()):
        kind = PORT_KEYS[key].kind
        if not (kind.holds(attr) or reader.is_empty(attr)):
            mismatch = reader.mismatch(kind, attr)
            yield context.loss(attribute_path(key), f"{mismatch.problem}, so GE drops it")
            return
    for table in _TABLES:
        names = lists[table.names].list.s[:] if table.names in lists else []
        numbers = lists[table.numbers].list.i[:] if table.numbers in lists else []
        if problem := _why_dropped(table, names, numbers):
            key = table.names if table.names in lists else table.numbers
            yield context.loss(attribute_path(key), problem)
        elif table.highest_code is None and len(set(names)) < len(names):
            # torchair copies these from its descriptors, whose names may repeat.
            [(name, _)] = Counter(names).most_common(1)
            problem = f"it repeats {name.decode(errors='replace')!r}, and GE keeps only the first"
            yield warning(attribute_path(table.names), problem)


def _why_dropped(table: _Table, names: list[bytes], numbers: list[int]) -> str | None:
    if len(names) != len(numbers):
        return (
            f"{table.names} has {counted(len(names), 'name')} and {table.numbers} has "
            f"{counted(len(numbers), 'number')}, so GE drops both"
        )
    if table.highest_code is not None and max(numbers, default=0) > table.highest_code:
        return f"GE knows no code {max(numbers)} in {table.numbers}, so it drops both lists"
    return None
