"""`geattr ops`."""

from __future__ import annotations

import click

from geattr._analysis import count_ops, select_ops
from geattr._cli import options
from geattr._cli.options import text
from geattr._cli.screen import Screen, progress
from geattr._data_type import DataType
from geattr._generated.ge.messages import OpDef
from geattr._generated.ge.value import decode
from geattr._graph import SelectedOp
from geattr._literals import parse_member, to_text
from geattr._tensors import data_type_of, format_of, shape_of


def _condition(argument: str) -> tuple[str, str]:
    key, equals, value = text(argument).partition("=")
    if not equals:
        raise click.BadParameter(f"expected KEY=VALUE, found {argument!r}.")
    return key, value


@click.command("ops")
@click.argument("path", metavar="FILE")
@click.option(
    "--type", "types", metavar="GLOB", type=text, multiple=True, help="Of any of these types."
)
@click.option("--name", metavar="GLOB", type=text, help="With such a name.")
@click.option("--graph", metavar="GLOB", type=text, help="In such a graph.")
@click.option("--has", metavar="KEY", type=text, multiple=True, help="With this attribute.")
@click.option(
    "--where",
    metavar="KEY=VALUE",
    multiple=True,
    help="Whose attribute is that value, or is a list that holds it.",
)
@click.option("--dtype", metavar="TYPE", help="With an output of this data type.")
@click.option("--dynamic/--static", default=None, help="With, or without, an unknown dimension.")
@click.option(
    "--attr",
    "keys",
    metavar="KEY",
    type=text,
    multiple=True,
    help="Add this attribute as a column.",
)
@click.option(
    "--count-by", metavar="WHAT", type=text, help="Count by type, dtype, format or attr:KEY."
)
@options.full
@options.as_json
def ops_command(
    path: str,
    types: tuple[str, ...],
    name: str | None,
    graph: str | None,
    has: tuple[str, ...],
    where: tuple[str, ...],
    dtype: str | None,
    dynamic: bool | None,
    keys: tuple[str, ...],
    count_by: str | None,
    full: bool,
    as_json: bool,
) -> None:
    """List or count the ops that pass every filter.

    \b
    Examples:
      geattr ops model.om --type Conv2D --attr strides
      geattr ops model.om --where _datadump_original_op_names=bn_conv1
      geattr ops model.om --count-by dtype
    """
    if count_by and keys:
        raise click.UsageError("--attr adds a column to the list, which --count-by replaces.")
    conditions = list(map(_condition, where))
    data_type = None if dtype is None else parse_member(dtype, DataType)
    file = options.open_file(path)
    with progress("Selecting ops"):
        selected = select_ops(
            file,
            type=types,
            name=name,
            graph=graph,
            has=has,
            where=conditions,
            data_type=data_type,
            dynamic=dynamic,
        )
    screen = Screen()
    whole = full or not screen.is_terminal
    if count_by:
        counts = count_ops(selected, "data_type" if count_by == "dtype" else count_by)
        if as_json:
            options.print_json(counts)
        else:
            rows = ([to_text(value, whole=whole), str(count)] for value, count in counts)
            screen.table(rows, [count_by if ":" in count_by else count_by.upper(), "OPS"])
    elif as_json:
        options.print_json([_record(each, keys) for each in selected])
    else:
        _print_list(screen, selected, keys, whole)


def _attributes(op: OpDef, keys: tuple[str, ...]) -> dict[str, object]:
    return {key: decode(op.attr[key]) for key in keys if key in op.attr}


def _record(selected: SelectedOp, keys: tuple[str, ...]) -> dict[str, object]:
    graph, op = selected
    return {
        "graph": graph.name,
        "name": op.name,
        "type": op.type,
        "inputs": op.input[:],
        "outputs": [
            {"data_type": data_type_of(desc), "shape": shape_of(desc), "format": format_of(desc)}
            for desc in op.output_desc
        ],
        "attrs": _attributes(op, keys),
    }


def _print_list(
    screen: Screen, selected: list[SelectedOp], keys: tuple[str, ...], whole: bool
) -> None:
    def row(op: OpDef) -> list[str]:
        outputs = [f"{data_type_of(d).name} {shape_of(d)} {format_of(d)}" for d in op.output_desc]
        values = map(_attributes(op, keys).get, keys)
        cells = ["; ".join(map(str.rstrip, outputs)) or None, *values]
        return [op.name, op.type, *(to_text(cell, whole=whole) for cell in cells)]

    header = ["NAME", "TYPE", "OUTPUTS", *keys]
    with progress("Listing ops"):
        rows = [row(op) for _, op in selected]
    if len({graph.name for graph, _ in selected}) > 1:
        header.insert(0, "GRAPH")
        rows = [[graph.name, *cells] for (graph, _), cells in zip(selected, rows, strict=True)]
    if rows:
        screen.table(rows, header)
    else:
        click.echo("No op passes the filters.", err=True)
