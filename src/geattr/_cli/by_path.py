"""`geattr get`, `set` and `del`."""

from __future__ import annotations

import io
import shlex
import sys
from collections.abc import Callable

import click
from google.protobuf.message import Message

from geattr._cli import options
from geattr._cli.convert import drop_unknown, save
from geattr._cli.screen import printable
from geattr._editing import set_from_text, value_at
from geattr._errors import FormatError
from geattr._files import OM_IS_READ_ONLY
from geattr._formats import write_text
from geattr._generated.ge.kinds import KINDS
from geattr._literals import to_text
from geattr._paths import delattr_

_KINDS = {kind.suffix: value_type for value_type, kind in KINDS.kinds.items()}

_file = click.argument("file_path", metavar="FILE")
_path = click.argument("path", type=options.text)
_output = click.option("-o", "--output", metavar="OUT", help="Write the result to this file.")
_in_place = click.option("--in-place", is_flag=True, help="Replace FILE with the result.")


@click.command("get")
@_file
@_path
@click.option("--model", type=int, metavar="N", help="Start from this model of the file.")
@options.as_json
def get_command(file_path: str, path: str, model: int | None, as_json: bool) -> None:
    """Print the value at an attribute path.

    PATH starts from the model, or from op["NAME"] in any graph. A string prints bare.

    \b
    Examples:
      geattr get model.om 'attr["soc_version"]'
      geattr get model.om 'op["conv1"].attr["strides"][-1]'
      geattr get model.om 'graph[0].op[3].output_desc[0].shape.dim'
    """
    value = value_at(*options.open_file(file_path).locate(path, model))
    if as_json:
        options.print_json(value)
    elif isinstance(value, Message):
        text = io.BytesIO()
        write_text(value, text.write)
        print(text.getvalue().decode(), end="")
    elif isinstance(value, str) and not sys.stdout.isatty():
        print(value)
    else:
        print(*map(printable, to_text(value).split("\n")), sep="\n")


# Unknown options pass, so that a value may be a negative number.
@click.command("set", context_settings={"ignore_unknown_options": True})
@_file
@_path
@click.argument("value", type=options.text)
@click.option(
    "--kind",
    type=click.Choice(list(_KINDS), case_sensitive=False),
    metavar="KIND",
    help=f"The attribute's kind, if it is new or changes: {', '.join(_KINDS)}.",
)
@_output
@_in_place
@drop_unknown
def set_command(
    file_path: str,
    path: str,
    value: str,
    kind: str | None,
    output: str | None,
    in_place: bool,
    drop_unknown: bool,
) -> None:
    """Set the value at an attribute path, in a dump or an .air.

    VALUE is read as the kind that is stored. A list is JSON or a,b,c. Bytes are hex, and a message
    is protobuf text.

    \b
    Examples:
      geattr set net.air 'op["conv1"].attr["strides"]' 1,1,2,2 -o new.air
      geattr set net.txt 'op["conv1"].attr["note"]' hi --kind str --in-place
    """

    def edit(root: Message, full_path: str) -> None:
        set_from_text(root, full_path, value, _KINDS[kind] if kind else None)

    _edit(file_path, path, edit, _target(file_path, output, in_place), drop_unknown)


@click.command("del")
@_file
@_path
@_output
@_in_place
@drop_unknown
def del_command(
    file_path: str, path: str, output: str | None, in_place: bool, drop_unknown: bool
) -> None:
    """Remove the value at an attribute path, in a dump or an .air.

    \b
    Example:
      geattr del net.air 'op["conv1"].attr["groups"]' --in-place
    """

    def edit(root: Message, full_path: str) -> None:
        value_at(root, full_path)  # It keeps the path to the model's own fields.
        delattr_(root, full_path)

    _edit(file_path, path, edit, _target(file_path, output, in_place), drop_unknown)


def _target(file_path: str, output: str | None, in_place: bool) -> str:
    if bool(output) == in_place:
        raise click.UsageError("Give either -o OUT or --in-place.")
    return output or file_path


def _edit(
    file_path: str, path: str, edit: Callable[[Message, str], None], target: str, drop_unknown: bool
) -> None:
    file = options.open_file(file_path)
    if file.format == "om":
        advice = f"edit a copy from: geattr convert {shlex.quote(file_path)} model.air"
        raise FormatError(f"{OM_IS_READ_ONLY}; {advice}", file_path)
    edit(*file.locate(path))
    save(file, target, drop_unknown=drop_unknown)
