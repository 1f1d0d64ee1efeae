"""The arguments and options that several commands share."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from geattr._cli.screen import progress
from geattr._files import load

if TYPE_CHECKING:
    from geattr._files import ModelFile

NO, BAD = 1, 2
"""The exit statuses: for a difference, a fault or no such value, and for a bad file or call."""

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, with whole values.")
full = click.option("--full", is_flag=True, help="Do not shorten long values.")


def text(argument: str) -> str:
    """Return a name or value as typed. In an ASCII locale, UTF-8 arrives as escaped bytes."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")


def open_file(path: str) -> ModelFile:
    """Load a file, with progress."""
    with progress(f"Reading {path}"):
        return load(path)


def print_json(value: object) -> None:
    """Print a result of the library as JSON."""
    from geattr._literals import to_json

    with progress("Writing JSON"):
        document = to_json(value)
    print(document)
