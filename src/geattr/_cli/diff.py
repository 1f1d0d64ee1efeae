"""`geattr diff`."""

from __future__ import annotations

from collections import Counter
from itertools import groupby

import click

from geattr._analysis import Change, diff
from geattr._cli import options
from geattr._cli.screen import Screen, progress
from geattr._literals import to_text

_SIGNS = {"added": ("+", "green"), "removed": ("-", "red"), "changed": ("~", "yellow")}


@click.command("diff")
@click.argument("old", metavar="A")
@click.argument("new", metavar="B")
@click.option(
    "--ignore",
    metavar="GLOB",
    type=options.text,
    multiple=True,
    help="Leave out the attributes, fields and ops of such a name.",
)
@options.full
@options.as_json
def diff_command(old: str, new: str, ignore: tuple[str, ...], full: bool, as_json: bool) -> int:
    """Show what changed from A to B, whatever their formats and order.

    \b
    Example:
      geattr diff before.txt after.txt --ignore '_*'
    """
    files = options.open_file(old), options.open_file(new)
    with progress("Comparing"):
        changes = diff(*files, ignore=ignore)
    if unknown := sorted({name for file in files for name in file.unknown_names}):
        click.echo(f"Not compared, since our schema lacks them: {', '.join(unknown)}", err=True)
    if as_json:
        options.print_json(changes)
    elif changes:
        screen = Screen()
        _print_changes(screen, changes, whole=full or not screen.is_terminal)
    return options.NO if changes else 0


def _print_changes(screen: Screen, changes: list[Change], whole: bool) -> None:
    ops: Counter[str] = Counter()
    for graph, in_graph in groupby(changes, lambda change: change.graph):
        screen.heading("model" if graph is None else f"graph {graph}".rstrip())
        for op, group in groupby(in_graph, lambda change: change.op):
            in_op = list(group)
            if op is not None and in_op[0].path:
                screen.line(f"~ op {op}")
            if op is not None:
                ops["changed" if in_op[0].path else in_op[0].kind] += 1
            for change in in_op:
                sign, style = _SIGNS[change.kind]
                indent = "    " if op is not None and change.path else ""
                screen.line(f"{indent}{sign} {_describe(change, whole)}", style)
    screen.heading("Ops: " + ", ".join(f"{ops[kind]:,} {kind}" for kind in _SIGNS))


def _describe(change: Change, whole: bool) -> str:
    sides = {"added": [change.new], "removed": [change.old], "changed": [change.old, change.new]}
    values = sides[change.kind]
    if not change.path:
        whole_graph = change.op is None
        return f"the graph, of {values[0]} ops" if whole_graph else f"op {change.op} ({values[0]})"
    texts = [to_text(value, whole=whole, quoted=True) for value in values]
    return f"{change.path}: {' -> '.join(texts)}"
