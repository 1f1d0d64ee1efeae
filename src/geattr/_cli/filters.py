"""The options that choose ops, which `ops`, `set` and `del` share."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from geattr._analysis.selection import Filters
from geattr._cli.options import text
from geattr._data_type import DataType
from geattr._errors import RangeError
from geattr._literals import parse_member

_Command = Callable[..., None]
_Decorator = Callable[[_Command], _Command]


def _condition(argument: str) -> tuple[str, str]:
    key, equals, value = text(argument).partition("=")
    if not equals:
        raise click.BadParameter(f"expected KEY=VALUE, found {argument!r}.")
    return key, value


def _data_type(argument: str) -> DataType:
    try:
        return DataType(parse_member(argument, DataType))
    except RangeError as error:
        raise click.BadParameter(f"{error}.") from None


def _pattern(flag: str, field: str, meaning: str, *, multiple: bool = False) -> _Decorator:
    return click.option(flag, field, metavar="GLOB", type=text, multiple=multiple, help=meaning)


# Each option fills the field of `Filters` that it is named for.
_OPTIONS: list[_Decorator] = [
    _pattern("--type", "types", "Of any of these types.", multiple=True),
    _pattern("--not-type", "not_types", "Of none of these types.", multiple=True),
    _pattern("--name", "name", "With such a name."),
    _pattern("--graph", "graph", "In such a graph."),
    click.option("--has", metavar="KEY", type=text, multiple=True, help="With this attribute."),
    click.option(
        "--where",
        metavar="KEY=VALUE",
        type=_condition,
        multiple=True,
        help="Whose attribute is that value, or is a list that holds it.",
    ),
    click.option(
        "--dtype",
        "data_type",
        metavar="TYPE",
        type=_data_type,
        help="With an output of this data type.",
    ),
    click.option(
        "--input-dtype",
        "input_data_type",
        metavar="TYPE",
        type=_data_type,
        help="With an input of this data type.",
    ),
    _pattern("--fed-by", "fed_by", "With an input from an op of such a type.", multiple=True),
    _pattern("--kernel", "kernel", "That runs such a kernel."),
    click.option("--dynamic/--static", default=None, help="With, or without, an unknown size."),
]


def with_filters(command: _Command) -> _Command:
    """Give a command the options, and pass them to it as one argument, `filters`."""

    @wraps(command)
    def gather(**arguments: Any) -> None:
        filters = Filters(**{field: arguments.pop(field) for field in Filters._fields})
        command(filters=filters, **arguments)

    gathered: _Command = gather
    for option in reversed(_OPTIONS):
        gathered = option(gathered)
    return gathered
