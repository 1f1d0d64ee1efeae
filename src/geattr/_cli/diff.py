"""`geattr diff`."""

from __future__ import annotations

from collections import Counter, defaultdict

import click

from geattr._analysis.diffing import Change, DiffStat, diff, diff_stat
from geattr._cli import options
from geattr._cli.changes import SIGNS, by_type, ignore_option, print_change, with_short_floats
from geattr._cli.screen import Screen, progress


@click.command("diff")
@click.argument("old", metavar="A")
@click.argument("new", metavar="B")
@ignore_option
@click.option("--stat", is_flag=True, help="Sum the changes up by op type and by attribute.")
@options.full
@options.as_json
def diff_command(
    old: str, new: str, ignore: tuple[str, ...], stat: bool, full: bool, as_json: bool
) -> int:
    """Show what changed from A to B, whatever their formats and order.

    The exit status is 0 only if everything was compared and nothing differs.

    \b
    Examples:
      geattr diff before.txt after.txt --stat
      geattr diff before.txt after.txt --ignore '_*'
    """
    before, after = options.open_file(old), options.open_file(new)
    with progress("Comparing"):
        changes = diff(before, after, ignore=ignore)
    if (before.header is None) != (after.header is None):
        compiled = new if before.header is None else old
        options.remark(f"Only {compiled} is an .om, so only it has a header, tasks and kernels.")
    if as_json:
        options.print_json(diff_stat(changes) if stat else with_short_floats(changes))
    elif changes and stat:
        _print_stat(Screen(), diff_stat(changes), whole=full)
    elif changes:
        screen = Screen()
        _print_changes(screen, changes, whole=full or not screen.is_terminal)
    return options.NO if changes else 0


def _print_changes(screen: Screen, changes: list[Change], *, whole: bool) -> None:
    by_graph: defaultdict[str | None, defaultdict[str | None, list[Change]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for change in changes:
        by_graph[change.graph][change.op if change.path else None].append(change)
    ops = Counter[str](
        change.kind for change in changes if change.op is not None and not change.path
    )
    for graph, by_op in by_graph.items():
        screen.heading("model" if graph is None else f"graph {graph}".rstrip())
        for change in by_op.pop(None, ()):
            print_change(screen, change, "", whole=whole)
        for op, in_op in by_op.items():
            old_name = in_op[0].old_op
            kind = "unknown" if all(each.kind == "unknown" for each in in_op) else "changed"
            ops[kind] += 1
            screen.line(f"{SIGNS[kind]} op {op}" + (f" (was {old_name})" if old_name else ""))
            for change in in_op:
                print_change(screen, change, "    ", whole=whole)
    counts = f"{ops['added']:,} added, {ops['removed']:,} removed, {ops['changed']:,} changed"
    unknown = f", {ops['unknown']:,} not fully compared" if ops["unknown"] else ""
    screen.heading(f"Ops: {counts}{unknown}")


def _print_stat(screen: Screen, stat: DiffStat, *, whole: bool) -> None:
    for verb, ops in (("added", stat.added), ("removed", stat.removed), ("changed", stat.changed)):
        if ops:
            screen.line(f"{by_type(ops, most=None)} {verb}")
    rows = []
    for kind, path, ops, others in stat.paths:
        places = [by_type(ops, most=None) if whole else by_type(ops)]
        if others:
            places.append(f"{others:,} outside the ops" if path else f"{others:,} whole")
        rows.append([f"{SIGNS[kind]} {path or 'graph'}", "; ".join(filter(None, places))])
    if rows:
        screen.heading("By field and attribute")
        screen.table(rows)
