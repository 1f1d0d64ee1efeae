"""The arguments and options that several commands share."""

from __future__ import annotations

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import click

from geattr._cli.screen import printable, progress
from geattr._files import ModelFile, load

NO, BAD = 1, 2
"""The exit statuses: for a difference, a fault or no such value, and for a bad file or call."""

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, with whole values.")
full = click.option("--full", is_flag=True, help="Do not shorten long values.")


def text(argument: str) -> str:
    """Return a name or value as typed. In an ASCII locale, UTF-8 arrives as escaped bytes."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")


def _ops_package(name: str) -> ModuleType:
    from geattr._prototypes import prototypes_in

    folder = Path(name)  # An installed script does not look in the current folder by itself.
    sys.path.append(str(folder.parent.absolute()))
    try:
        prototypes_in(package := import_module(folder.name))
    except (ImportError, TypeError, ValueError) as error:
        raise click.BadParameter(f"{error}.") from None
    return package


ops_package = click.option(
    "--ops",
    "package",
    metavar="PACKAGE",
    type=_ops_package,
    help="A package from geattr generate --ops, or its folder, with more op types.",
)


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


def remark(*messages: str) -> None:
    """Tell the user what is no part of the result."""
    for message in messages:
        print(printable(message), file=sys.stderr)
