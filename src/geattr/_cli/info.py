"""`geattr info`."""

from __future__ import annotations

import click

from geattr._analysis import summarize
from geattr._cli import options
from geattr._cli.screen import Screen, progress
from geattr._cli.tensors import print_tensors
from geattr._files import ModelFile

_FORMATS = {"om": ".om model", "air": ".air graph", "text": "text dump"}


@click.command("info")
@click.argument("path", metavar="FILE")
@options.as_json
def info_command(path: str, as_json: bool) -> None:
    """Say what a file is, and what it takes and gives.

    \b
    Example:
      geattr info model.om
    """
    file = options.open_file(path)
    with progress("Counting ops"):
        summary = summarize(file)
    if as_json:
        options.print_json(summary)
        return

    facts = {
        "Format": _format(file),
        "Name": summary.name,
        "Chip": summary.chip,
        "Compiler": summary.compiler_version,
        "Command line": summary.command_line,
        "Memory": _size(summary.memory_size),
        "Weights": _size(summary.weight_size),
    }
    screen = Screen()
    screen.table([label, fact or "not recorded"] for label, fact in facts.items())
    print_tensors(screen, "Inputs", summary.inputs)
    print_tensors(screen, "Outputs", summary.outputs)
    screen.heading(f"Graphs: {len(summary.graphs):,}")
    graphs = ([graph.name or "(no name)", f"{graph.op_count:,}"] for graph in summary.graphs)
    screen.table(graphs, ["NAME", "OPS"], indent="  ")
    screen.heading(f"Ops: {sum(summary.op_types.values()):,}")
    types = ([name, f"{count:,}"] for name, count in summary.op_types.items())
    screen.table(types, ["TYPE", "OPS"], indent="  ")


def _format(file: ModelFile) -> str:
    details = [_FORMATS[file.format]]
    if header := file.header:
        sorts = {"dynamic": header.is_dynamic, "flow": header.is_flow, "mobile": header.is_mobile}
        details += [sort for sort, applies in sorts.items() if applies]
    if len(file.models) > 1:
        details.append(f"{len(file.models)} models")
    if file.external_models:
        details.append(f"with more in {', '.join(file.external_models)}")
    return ", ".join(details)


def _size(size: int | None) -> str | None:
    if size is None:
        return None
    for power, unit in ((30, "GiB"), (20, "MiB"), (10, "KiB")):
        if size >= 2**power:
            return f"{size / 2**power:.1f} {unit} ({size:,} bytes)"
    return f"{size} bytes"
