"""Printing changes, for `diff` and `history`."""

from __future__ import annotations

import click

from geattr._analysis.diff import Change, DiffStat
from geattr._cli import options
from geattr._cli.screen import Screen
from geattr._literals import to_text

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


def print_change(screen: Screen, change: Change, indent: str, *, whole: bool) -> None:
    """Print one change on one line."""
    text = _describe(change, whole)
    screen.line(f"{indent}{SIGNS[change.kind]} {text}", STYLES[change.kind])


def _describe(change: Change, whole: bool) -> str:
    kind, _, op, path, old, new, _, _ = change
    if kind == "unknown":
        sides = f"in both, {old}" if old == new else _by_side(old, new)
        return f"{path}: not compared; {sides}"
    if kind == "changed":
        before, after = (
            to_text(old, whole=whole, quoted=True),
            to_text(new, whole=whole, quoted=True),
        )
        return f"{path}: {before} -> {after}"
    value = new if kind == "added" else old
    if path:
        return f"{path}: {to_text(value, whole=whole, quoted=True)}"
    return f"the graph, of {value} ops" if op is None else f"op {op} ({value})"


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
