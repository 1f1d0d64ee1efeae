"""Printing changes, for `diff` and `history`."""

from __future__ import annotations

from typing import Any

import click

from geattr._analysis.diffing import Change, DiffStat
from geattr._cli import options
from geattr._cli.screen import Screen
from geattr._generated.ge.kinds import FLOAT
from geattr._literals import to_text
from geattr.runtime import shortest_float32

SIGNS = {"added": "+", "removed": "-", "changed": "~", "unknown": "?"}
STYLES = {"added": "green", "removed": "red", "changed": "yellow", "unknown": "magenta"}

_MOST_TYPES = 4

ignore_option = click.option(
    "--ignore",
    metavar="GLOB",
    type=options.text,
    multiple=True,
    help="Leave out the attributes, fields and ops of such a name.",
)


def with_short_floats(value: object) -> Any:
    """Return a result with each float in its fewest digits. GE's schema has only float32s."""
    match value:
        case float():
            return shortest_float32(value)
        case tuple() if hasattr(value, "_make"):
            return value._make(map(with_short_floats, value))
        case list() | tuple():
            return [with_short_floats(item) for item in value]
    return value


def value_text(value: object, whole: bool) -> str:
    """Return a value on one line."""
    return to_text(value, FLOAT, whole=whole, quoted=True)


def print_change(screen: Screen, change: Change, indent: str, *, whole: bool) -> None:
    """Print one change on one line."""
    text = _describe(change, whole)
    screen.line(f"{indent}{SIGNS[change.kind]} {text}", STYLES[change.kind])


def _describe(change: Change, whole: bool) -> str:
    kind, path, old, new = change.kind, change.path, change.old, change.new
    if kind == "unknown":
        sides = f"in both, {old}" if old == new else _by_side(old, new)
        return f"{path}: not compared; {sides}"
    if kind == "changed":
        return f"{path}: {value_text(old, whole)} -> {value_text(new, whole)}"
    value = new if kind == "added" else old
    if path:
        return f"{path}: {value_text(value, whole)}"
    return f"the graph, of {value} ops" if change.op is None else f"op {change.op} ({value})"


def _by_side(old: object, new: object) -> str:
    return "; ".join(f"in {side}, {text}" for side, text in (("A", old), ("B", new)) if text)


def headline(stat: DiffStat) -> str:
    """Say what happened to the ops, as in "50 Cast and 25 TransData removed"."""
    counts = {"added": stat.added, "removed": stat.removed, "changed": stat.changed}
    return "; ".join(f"{by_type(ops)} {verb}" for verb, ops in counts.items() if ops)


def by_type(ops: dict[str, int], most: int | None = _MOST_TYPES) -> str:
    """List counts of ops. Past the `most` commonest types, give only their sum."""
    parts = [f"{count:,} {op_type}" for op_type, count in ops.items()]
    if most is not None and len(parts) > most + 1:
        parts[most:] = [f"{sum(list(ops.values())[most:]):,} others"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
