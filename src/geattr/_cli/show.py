"""`geattr show`."""

from __future__ import annotations

from collections.abc import Sequence
from types import ModuleType

import click

from geattr._analysis.summary import Consumer, OpInfo, describe_op
from geattr._cli import options
from geattr._cli.screen import Screen
from geattr._cli.tensors import NOT_RECORDED, form_text, print_columns, print_tensors, values_text
from geattr._generated.ge import SCHEMA
from geattr._generated.ge.kinds import TENSOR
from geattr._literals import to_text
from geattr._tensors import data_type_of, format_of, shape_of


@click.command("show")
@click.argument("path", metavar="FILE")
@click.argument("name", metavar="OP", type=options.text)
@click.option("--graph", type=options.text, metavar="NAME", help="Its graph, if several have it.")
@options.ops_package
@options.full
@options.as_json
def show_command(
    path: str, name: str, graph: str | None, package: ModuleType | None, full: bool, as_json: bool
) -> None:
    """Show one op: its inputs, outputs, consumers and attributes.

    \b
    Example:
      geattr show model.om conv1
    """
    file = options.open_file(path)
    op = describe_op(file.op(name, graph), file, ops=package)
    if as_json:
        options.print_json(op)
        return

    screen = Screen()
    screen.heading(f"{op.name} ({op.type})")
    print_tensors(screen, "Inputs", op.inputs)
    _print_names(screen, "Control inputs", op.control_inputs)
    print_tensors(screen, "Outputs", op.outputs)
    _print_consumers(screen, op.consumers or [])
    _print_names(screen, "Subgraphs", op.subgraphs)
    if "subgraphs" in op.omitted:
        screen.heading(f"Subgraphs: {NOT_RECORDED}")
    screen.heading("Attributes")
    columns = {
        "KEY": list(op.attrs),
        "KIND": [value.describe() for value in op.attrs.values()],
        "VALUE": [
            NOT_RECORDED
            if file.omissions.empty_values and SCHEMA.reader.is_empty(value.attr_def)
            else _attribute_text(op, key, full)
            for key, value in op.attrs.items()
        ],
    }
    print_columns(screen, columns, indent="  ")


def _print_names(screen: Screen, title: str, names: Sequence[str]) -> None:
    if names:
        screen.heading(title)
        screen.table(([name or "(none)"] for name in names), indent="  ")


def _print_consumers(screen: Screen, consumers: Sequence[Consumer]) -> None:
    screen.heading("Consumers")
    columns = {
        "OUTPUT": ["control" if each.is_control else str(each.output) for each in consumers],
        "NAME": [each.name for each in consumers],
        "TYPE": [each.type for each in consumers],
        "INPUT": ["" if each.is_control else str(each.input) for each in consumers],
    }
    print_columns(screen, columns, indent="  ")


def _attribute_text(op: OpInfo, key: str, full: bool) -> str:
    attr = op.attrs[key].attr_def
    if key in op.data_types:
        return to_text(op.data_types[key], whole=full)
    if small := op.tensors.get(key):
        if full:
            return f"{{desc: {to_text(attr.t.desc)}, data: {values_text(small)}}}"
        return f"{form_text(small.data_type, small.shape, small.format)}: {values_text(small)}"
    if TENSOR.holds(attr) and not full:
        desc = attr.t.desc
        return form_text(data_type_of(desc), shape_of(desc), format_of(desc))
    return to_text(SCHEMA.decode(attr), SCHEMA.reader.kind_of(attr), whole=full, quoted=True)
