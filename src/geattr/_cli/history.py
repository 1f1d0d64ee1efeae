"""`geattr history`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import click

from geattr._analysis.diffing import DiffStat
from geattr._analysis.tracing import Revision, StageStat, history
from geattr._cli import options
from geattr._cli.changes import (
    SIGNS,
    headline,
    ignore_option,
    print_change,
    value_text,
    with_short_floats,
)
from geattr._cli.screen import Screen, progress

_WORDS = {"first": "first has", "fused": "fused it into"}
_MOST_PATHS = 3


@click.command("history")
@click.argument("folder")
@click.argument("target", metavar="[OP_OR_PATH]", type=options.text, required=False)
@ignore_option
@options.full
@options.as_json
def history_command(
    folder: str, target: str | None, ignore: tuple[str, ...], full: bool, as_json: bool
) -> int:
    """Show which stages of a compile changed an op or a value, or sum up every stage.

    FOLDER holds the ge_proto_*.txt files that DUMP_GE_GRAPH makes the compiler write.

    \b
    Examples:
      geattr history dumps
      geattr history dumps conv1
      geattr history dumps 'op["conv1"].output_desc[0].layout'
    """
    with progress("Reading dumps") as show:

        def count(done: int, total: int) -> None:
            show(f"Reading dump {done + 1:,} of {total:,}")

        entries = history(folder, target, ignore=ignore, progress=count)
    if as_json:
        options.print_json(with_short_floats(entries))
    else:
        _print_by_graph(Screen(), entries, full=full)
    unread = [entry.stage for entry in entries if entry.stage.problem]
    for stage in unread:
        options.remark(f"geattr: skipped {stage.file}: {stage.problem}")
    return options.BAD if unread else 0


def _print_by_graph(screen: Screen, entries: Sequence[StageStat | Revision], *, full: bool) -> None:
    by_graph = defaultdict(list)
    for entry in entries:
        if entry.stage.graph is not None:
            by_graph[entry.stage.graph].append(entry)
    for graph, in_graph in by_graph.items():
        screen.heading(f"graph {graph}".rstrip())
        if rows := [_row(entry) for entry in in_graph if isinstance(entry, StageStat)]:
            screen.table(rows, ["Stage", "Name", "Ops", "What changed"])
        revisions = [entry for entry in in_graph if isinstance(entry, Revision)]
        has_values = any(revision.value is not None for revision in revisions)
        for revision in revisions:
            _print_revision(screen, revision, has_values, whole=full or not screen.is_terminal)


def _row(entry: StageStat) -> list[str]:
    what = "(first stage)" if entry.stat is None else _in_short(entry.stat)
    return [str(entry.stage.number), entry.stage.name, f"{entry.ops:,}", what]


def _in_short(stat: DiffStat) -> str:
    paths = [f"{SIGNS[each.kind]}{each.path or 'graph'}" for each in stat.paths]
    if len(paths) > _MOST_PATHS:
        paths[_MOST_PATHS:] = [f"{len(paths) - _MOST_PATHS:,} more"]
    return ": ".join(filter(None, [headline(stat), ", ".join(paths)])) or "-"


def _print_revision(screen: Screen, revision: Revision, has_values: bool, *, whole: bool) -> None:
    stage, event, op, op_type, value, changes = revision
    subject = "" if op is None else f" {op} ({op_type})"
    screen.line(f"{stage.number} {stage.name}: {_WORDS.get(event, event)}{subject}")
    for change in changes:
        print_change(screen, change, "    ", whole=whole)
    if has_values and not changes and event != "removed":
        screen.line(f"    {'no value' if value is None else value_text(value, whole)}")
