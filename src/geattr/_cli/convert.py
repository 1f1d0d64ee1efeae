"""`geattr convert`."""

from __future__ import annotations

from typing import Any, Literal

import click

from geattr._cli import options
from geattr._cli.screen import progress
from geattr._files import ModelFile

drop_unknown = click.option(
    "--drop-unknown", is_flag=True, help="Save even if that loses fields that geattr lacks."
)


@click.command("convert")
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT")
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["air", "text"]),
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
    file_format: Literal["air", "text"] | None,
    weights: bool,
    model: int | None,
    drop_unknown: bool,
) -> None:
    """Convert an .om, an .air or a dump to an .air or a dump.

    \b
    Example:
      geattr convert model.om model.txt --no-weights
    """
    file = options.open_file(source)
    save(file, target, format=file_format, weights=weights, model=model, drop_unknown=drop_unknown)


def save(file: ModelFile, path: str, **how: Any) -> None:
    """Save a file, with progress."""
    with progress(f"Writing {path}"):
        file.save(path, **how)
