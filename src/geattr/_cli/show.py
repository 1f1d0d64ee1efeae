"""`geattr show`."""

from __future__ import annotations

import click

from geattr._analysis import describe_op
from geattr._cli import options
from geattr._cli.screen import Screen
from geattr._cli.tensors import print_tensors
from geattr._generated.ge.value import decode
from geattr._literals import to_text


@click.command("show")
@click.argument("path", metavar="FILE")
@click.argument("name", metavar="OP", type=options.text)
@click.option("--graph", type=options.text, metavar="NAME", help="Its graph, if several have it.")
@options.full
@options.as_json
def show_command(path: str, name: str, graph: str | None, full: bool, as_json: bool) -> None:
    """Show one op: its inputs, outputs and attributes.

    \b
    Example:
      geattr show model.om conv1
    """
    op = describe_op(options.open_file(path).op(name, graph))
    if as_json:
        options.print_json(op)
        return

    screen = Screen()
    screen.heading(f"{op.name} ({op.type})")
    print_tensors(screen, "Inputs", op.inputs)
    print_tensors(screen, "Outputs", op.outputs)
    for title, names in (("Control inputs", op.control_inputs), ("Subgraphs", op.subgraphs)):
        if names:
            screen.heading(title)
            screen.table(([each or "(none)"] for each in names), indent="  ")
    screen.heading("Attributes")
    rows = [
        [key, value.describe(), to_text(decode(value.attr_def), whole=full, quoted=True)]
        for key, value in op.attrs.items()
    ]
    screen.table(rows or [["none"]], ["KEY", "KIND", "VALUE"] if rows else (), indent="  ")
