"""`geattr ops`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, groupby, repeat
from types import ModuleType
from typing import NamedTuple

import click

from geattr._analysis.counting import count_ops
from geattr._analysis.selection import Filters
from geattr._cli import options
from geattr._cli.filters import with_filters
from geattr._cli.screen import Screen, progress
from geattr._cli.tensors import NOT_RECORDED, form_text
from geattr._data_type import DataType
from geattr._errors import suggestion
from geattr._generated.ge.kinds import READER
from geattr._generated.ge.messages import OpDef
from geattr._graph import SelectedOp, data_inputs
from geattr._literals import to_text
from geattr._prototypes import attribute_value
from geattr._tensors import data_type_of, format_of, shape_of, variable_shape_of

_COUNTABLE = ("type", "dtype", "data_type", "format")


@click.command("ops")
@click.argument("path", metavar="FILE")
@with_filters
@click.option("--inputs", "with_inputs", is_flag=True, help="Add what feeds each op as a column.")
@click.option(
    "--attr",
    "keys",
    metavar="KEY",
    type=options.text,
    multiple=True,
    help="Add this attribute as a column.",
)
@click.option(
    "--count-by",
    metavar="WHAT",
    type=options.text,
    help="Count by type, dtype, format or attr:KEY.",
)
@options.ops_package
@options.full
@options.as_json
def ops_command(
    path: str,
    filters: Filters,
    with_inputs: bool,
    keys: tuple[str, ...],
    count_by: str | None,
    package: ModuleType | None,
    full: bool,
    as_json: bool,
) -> None:
    """List or count the ops that pass every filter.

    \b
    Examples:
      geattr ops model.om --type Conv2D --attr strides
      geattr ops model.om --type Cast --inputs
      geattr ops model.om --dtype FLOAT --not-type Const
      geattr ops model.om --kernel 'te_cast_15bf*'
      geattr ops model.om --count-by dtype
    """
    if count_by and (keys or with_inputs):
        raise click.UsageError("--attr and --inputs add to the list, which --count-by replaces.")
    file = options.open_file(path)
    with progress("Selecting ops"):
        selected = filters.select(file, package)
    if selected:
        named = [count_by] if count_by else keys
        options.remark(*filters.likely_slips(file), *_misspelt_keys(named, selected))
    else:
        options.remark(filters.why_none(file))

    screen = Screen()
    whole = full or not screen.is_terminal
    if count_by:
        by = "data_type" if count_by == "dtype" else count_by
        counts = count_ops(selected, by, read=partial(_attribute, package=package))
        if as_json:
            options.print_json(counts)
        elif counts:
            rows = ([to_text(value, whole=whole), str(count)] for value, count in counts)
            screen.table(rows, [count_by if ":" in count_by else count_by.upper(), "OPS"])
        return
    with progress("Listing ops"):
        records = list(_records(selected, keys, package, with_producers=with_inputs or as_json))
    if as_json:
        options.print_json(records)
    elif records:
        if file.omissions.empty_values:
            _mark_left_out_values(records)
        _print_list(screen, records, keys, with_inputs, whole)


def _misspelt_keys(keys: Sequence[str], selected: Sequence[SelectedOp]) -> Iterator[str]:
    """Name each key that none of the ops has, if one near it is there."""
    for key in (key.removeprefix("attr:") for key in keys if key not in _COUNTABLE):
        if not any(key in op.attr for _, op in selected):
            known = {each for _, op in selected for each in op.attr}
            if hint := suggestion(key, [*sorted(known), *_COUNTABLE]):
                yield f"None of these ops has the attribute {key!r}{hint}"


class _Output(NamedTuple):
    data_type: DataType
    shape: list[int]
    format: str

    def __str__(self) -> str:
        return form_text(*self)


class _Producer(NamedTuple):
    """What feeds one input. Its `type` is `None` if the graph has no such op."""

    name: str
    output: int
    type: str | None
    data_type: DataType | None

    def __str__(self) -> str:
        data_type = f" {self.data_type.name}" if self.data_type is not None else ""
        return f"{self.name}:{self.output} ({self.type or 'missing'}){data_type}"


class _Record(NamedTuple):
    graph: str
    name: str
    type: str
    inputs: list[str]
    producers: list[_Producer | None]
    outputs: list[_Output]
    attrs: dict[str, object]


def _records(
    selected: Sequence[SelectedOp],
    keys: Sequence[str],
    package: ModuleType | None,
    *,
    with_producers: bool,
) -> Iterator[_Record]:
    for _, group in groupby(selected, lambda each: id(each.graph)):
        in_graph = list(group)
        graph = in_graph[0].graph
        types = {op.name: op.type for op in graph.op} if with_producers else {}
        for _, op in in_graph:
            yield _Record(
                graph.name,
                op.name,
                op.type,
                op.input[:],
                _producers(op, types) if with_producers else [],
                _outputs(op),
                {key: _attribute(op, key, package) for key in keys if key in op.attr},
            )


def _attribute(op: OpDef, key: str, package: ModuleType | None) -> object:
    value, kind = attribute_value(op, key, package), READER.kind_of(op.attr[key])
    return kind.for_printing(value) if kind else value


def _producers(op: OpDef, types: dict[str, str]) -> list[_Producer | None]:
    data_types = chain(map(data_type_of, op.input_desc[:]), repeat(None))
    return [
        _Producer(port.op, port.output, types.get(port.op), data_type) if port else None
        for port, data_type in zip(data_inputs(op), data_types, strict=False)
    ]


def _outputs(op: OpDef) -> list[_Output]:
    variable_shape = variable_shape_of(op)
    return [
        _Output(data_type_of(desc), variable_shape or shape_of(desc), format_of(desc))
        for desc in op.output_desc[:]
    ]


def _mark_left_out_values(records: list[_Record]) -> None:
    """A dash would say that the op lacks the attribute."""
    for attrs in (record.attrs for record in records):
        attrs.update({key: NOT_RECORDED for key, value in attrs.items() if value is None})


def _print_list(
    screen: Screen, records: list[_Record], keys: Sequence[str], with_inputs: bool, whole: bool
) -> None:
    def cell(value: object) -> str:
        return to_text(value, whole=whole)

    def joined(items: Sequence[object]) -> str:
        return cell("; ".join(["-" if item is None else str(item) for item in items]) or None)

    columns: list[tuple[str, list[str]]] = []
    if len({record.graph for record in records}) > 1:
        columns.append(("GRAPH", [record.graph for record in records]))
    columns.append(("NAME", [record.name for record in records]))
    columns.append(("TYPE", [record.type for record in records]))
    if with_inputs:
        columns.append(("INPUTS", [joined(record.producers) for record in records]))
    columns.append(("OUTPUTS", [joined(record.outputs) for record in records]))
    columns += [(key, [cell(record.attrs.get(key)) for record in records]) for key in keys]
    header, cells = zip(*columns, strict=True)
    screen.table(zip(*cells, strict=True), header)
