"""`geattr set` and `geattr del`."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from types import ModuleType

import click
from google.protobuf.message import Message

from geattr._analysis.selection import Filters
from geattr._cli import options
from geattr._cli.convert import drop_unknown, save
from geattr._cli.filters import with_filters
from geattr._editing import set_from_text
from geattr._errors import FormatError, GeAttrError, MissingError
from geattr._files import ModelFile
from geattr._literals import kind_named
from geattr._paths import delete_at

_Edit = Callable[[Message, str], None]

_NEGATIVE_NUMBERS = re.compile(r"-(\d|\.\d|inf|nan)[\d\s.,+\-aefinty]*", re.IGNORECASE)

_file = click.argument("file_path", metavar="FILE")
_path = click.argument("path", type=options.text)
_output = click.option("-o", "--output", metavar="OUT", help="Write the result to this file.")
_in_place = click.option("--in-place", is_flag=True, help="Replace FILE with the result.")


class _TakesNegativeNumbers(click.Command):
    """A command whose arguments may start with a dash if they are numbers, and only then."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        without_signs = ["0" if _NEGATIVE_NUMBERS.fullmatch(arg) else arg for arg in args]
        self.make_parser(ctx).parse_args(without_signs)  # This refuses an unknown option.
        ctx.ignore_unknown_options = True
        return super().parse_args(ctx, args)


@click.command("set", cls=_TakesNegativeNumbers)
@_file
@_path
@click.argument("value", type=options.text)
@click.option(
    "--kind",
    metavar="KIND",
    help="The attribute's kind, such as int or list_float, if it changes or is not known.",
)
@_output
@_in_place
@with_filters
@options.ops_package
@drop_unknown
def set_command(
    file_path: str,
    path: str,
    value: str,
    kind: str | None,
    output: str | None,
    in_place: bool,
    filters: Filters,
    package: ModuleType | None,
    drop_unknown: bool,
) -> None:
    """Set the value at an attribute path, in a dump or an .air.

    VALUE is read as the kind that is stored, or that the op's type declares. A list is JSON or
    a,b,c. Bytes are hex, and a message is protobuf text. Text may start with a dash after --.

    With a filter, PATH starts from each op that passes, and all of them are changed or none is.

    \b
    Examples:
      geattr set net.air 'op["conv1"].attr["strides"]' 1,1,2,2 -o new.air
      geattr set net.air 'op["conv1"].name' stem --in-place
      geattr set net.txt 'attr["note"]' hi --kind str --type Conv2D --in-place
    """
    if path == "name" and filters != Filters():
        raise click.UsageError("""Rename one op at a time, with a path like 'op["old"].name'.""")
    stated = None if kind is None else kind_named(kind)

    def edit(root: Message, full_path: str) -> None:
        set_from_text(root, full_path, value, stated, ops=package)

    target = _target(file_path, output, in_place)
    save(_edited(file_path, path, edit, filters, package), target, drop_unknown=drop_unknown)


@click.command("del")
@_file
@_path
@_output
@_in_place
@with_filters
@options.ops_package
@drop_unknown
def del_command(
    file_path: str,
    path: str,
    output: str | None,
    in_place: bool,
    filters: Filters,
    package: ModuleType | None,
    drop_unknown: bool,
) -> None:
    """Remove the value at an attribute path, in a dump or an .air.

    With a filter, PATH starts from each op that passes, and all of them are changed or none is.

    \b
    Examples:
      geattr del net.air 'op["conv1"].attr["groups"]' --in-place
      geattr del net.air 'attr["groups"]' --has groups --in-place
    """
    target = _target(file_path, output, in_place)
    save(_edited(file_path, path, delete_at, filters, package), target, drop_unknown=drop_unknown)


def _target(file_path: str, output: str | None, in_place: bool) -> str:
    if bool(output) == in_place:
        raise click.UsageError("Give either -o OUT or --in-place.")
    return output or file_path


def _edited(
    file_path: str, path: str, edit: _Edit, filters: Filters, package: ModuleType | None
) -> ModelFile:
    """Load a file and edit it in memory, so that an error on any op leaves nothing written."""
    file = options.open_file(file_path)
    if reason := file.format_info.read_only_reason:
        advice = f"edit a copy from: geattr convert {shlex.quote(file_path)} model.air"
        advice += " --drop-unknown" if file.omissions.fields else ""
        raise FormatError(f"{reason}; {advice}", file_path)
    if filters == Filters():
        edit(*file.locate(path))
        return file
    if not (selected := filters.select(file, package)):
        raise MissingError(filters.why_none(file))
    options.remark(*filters.likely_slips(file))
    for _, op in selected:
        try:
            edit(op, path)
        except GeAttrError as error:
            raise error.at(f"op {op.name!r}") from None
    return file
