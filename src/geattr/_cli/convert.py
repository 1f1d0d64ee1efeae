"""`geattr convert`."""

from __future__ import annotations

import sys
from typing import Any

import click

from geattr._cli import options
from geattr._cli.screen import progress
from geattr._files import ModelFile
from geattr._formats import FORMATS

_STANDARD_OUTPUT = ("-", "/dev/stdout")

drop_unknown = click.option(
    "--drop-unknown", is_flag=True, help="Save even if that loses comments or unknown fields."
)


@click.command("convert")
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT")
@click.option(
    "--format",
    "file_format",
    type=click.Choice(sorted(name for name, each in FORMATS.items() if each.draft)),
    help="By default, OUT's extension decides.",
)
@click.option(
    "--weights/--no-weights",
    default=True,
    help="Carry along the Const data that lies outside the graph (the default).",
)
@click.option("--model", type=int, metavar="N", help="Which model of a flow model to write.")
@drop_unknown
def convert_command(
    source: str,
    target: str,
    file_format: str | None,
    weights: bool,
    model: int | None,
    drop_unknown: bool,
) -> None:
    """Convert a model file to an .air or a dump.

    If OUT is -, the result goes to standard output.

    \b
    Example:
      geattr convert model.om model.txt --no-weights
    """
    file = options.open_file(source)
    save(file, target, format=file_format, weights=weights, model=model, drop_unknown=drop_unknown)


def save(file: ModelFile, path: str, **how: Any) -> None:
    """Save a file, with progress, or to standard output if the path is `-`."""
    if path in _STANDARD_OUTPUT:
        file.save(sys.stdout.buffer, **how)
        return
    with progress(f"Writing {path}"):
        file.save(path, **how)
