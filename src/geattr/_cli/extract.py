"""`geattr extract`."""

from __future__ import annotations

from pathlib import Path

import click

from geattr._cli import options
from geattr._cli.convert import drop_unknown, save
from geattr._editing import extract


@click.command("extract")
@click.argument("path", metavar="FILE")
@click.option("--around", metavar="OP", type=options.text, help="Take this op and those near it.")
@click.option(
    "--hops",
    type=click.IntRange(min=0),
    metavar="N",
    help="How many edges away from it an op may be. The default is 1.",
)
@click.option(
    "--from", "first", metavar="OP", type=options.text, help="Take the ops from this one."
)
@click.option("--to", "last", metavar="OP", type=options.text, help="Take the ops up to this one.")
@click.option("--graph", metavar="NAME", type=options.text, help="Their graph, if several fit.")
@click.option("-o", "--output", metavar="OUT", required=True, help="The .air or .txt to write.")
@drop_unknown
def extract_command(
    path: str,
    around: str | None,
    hops: int | None,
    first: str | None,
    last: str | None,
    graph: str | None,
    output: str,
    drop_unknown: bool,
) -> None:
    """Write a piece of a graph as a model of its own, with its weights and subgraphs.

    \b
    Examples:
      geattr extract model.om --around conv1 --hops 2 -o piece.air
      geattr extract model.om --from conv1 --to relu3 -o piece.txt
    """
    if Path(output).exists() and Path(output).samefile(path):
        raise click.UsageError("OUT is FILE, and the piece would replace the whole model.")
    if around is not None and first is None and last is None:
        file = options.open_file(path)
        source = file.graph_of(file.op(around, graph))
        ops = source.around(around, 1 if hops is None else hops)
    elif first is not None and last is not None and around is None and hops is None:
        file = options.open_file(path)
        source = file.graph_of(file.op(first, graph))
        ops = source.between(first, last)
    else:
        raise click.UsageError("Give either --around OP [--hops N], or --from OP --to OP.")
    save(extract(file, ops, source), output, drop_unknown=drop_unknown)
