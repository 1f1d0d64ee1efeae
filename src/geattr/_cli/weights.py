"""`geattr weights`."""

from __future__ import annotations

from collections.abc import Sequence

import click

from geattr._analysis.weights import (
    TensorValues,
    WeightInfo,
    list_weights,
    save_weights,
    weight_values,
)
from geattr._cli import options
from geattr._cli.screen import Screen, progress
from geattr._cli.tensors import (
    NOT_RECORDED,
    cell,
    differences,
    form_text,
    print_columns,
    values_text,
)

_VALUES_SHOWN = 1000


@click.command("weights")
@click.argument("path", metavar="FILE")
@click.argument("names", metavar="[OP]...", nargs=-1, type=options.text)
@click.option("--graph", type=options.text, metavar="NAME", help="Only this graph's constants.")
@click.option("--original", is_flag=True, help="Undo the compiler's tiling of the values.")
@click.option("-o", "--output", metavar="OUT", help="Write the values to an .npy or .npz file.")
@options.full
@options.as_json
def weights_command(
    path: str,
    names: tuple[str, ...],
    graph: str | None,
    original: bool,
    output: str | None,
    full: bool,
    as_json: bool,
) -> None:
    """List a model's constants by size, or print or write their values.

    \b
    Examples:
      geattr weights model.om
      geattr weights model.om conv1_weights --original
      geattr weights model.om --original -o weights.npz
    """
    if original and not names and output is None:
        raise click.UsageError("--original applies to values: name an op, or give -o.")
    file = options.open_file(path)
    try:
        if output is not None:
            with progress(f"Writing {output}"):
                written = save_weights(file, output, names or None, graph, original=original)
            if as_json:
                options.print_json({"path": output, "keys": written})
        elif names:
            limit = None if full or as_json else _VALUES_SHOWN
            with progress("Reading values"):
                tensors = weight_values(file, names, graph, original=original, limit=limit)
            (options.print_json if as_json else _print_values)(tensors)
        else:
            with progress("Finding constants"):
                weights = list_weights(file, graph)
            (options.print_json if as_json else _print_list)(weights)
    except ImportError as error:  # It names the extra to install.
        raise click.ClickException(f"{error}.") from None


def _print_values(tensors: Sequence[TensorValues]) -> None:
    screen = Screen()
    for tensor in tensors:
        form = form_text(tensor.data_type, tensor.shape, tensor.format)
        screen.heading(f"{tensor.name}: {form}")
        screen.line(values_text(tensor))


def _print_list(weights: Sequence[WeightInfo]) -> None:
    has_several_graphs = len({each.graph for each in weights}) > 1
    columns = {
        "NAME": [each.name for each in weights],
        "GRAPH": [each.graph for each in weights] if has_several_graphs else [],
        "BYTES": [NOT_RECORDED if each.size is None else f"{each.size:,}" for each in weights],
        "TYPE": [cell(each.data_type) for each in weights],
        "SHAPE": [cell(each.shape) for each in weights],
        "FORMAT": [cell(each.format) for each in weights],
        "ORIGIN": [
            differences((each.origin_shape, each.shape), (each.origin_format, each.format))
            for each in weights
        ],
    }
    print_columns(Screen(), columns)
    if unknown := [each for each in weights if each.size is None]:
        share = f"{len(unknown):,} of {len(weights):,} constants"
        options.remark(f"No data for {share}, such as {unknown[0].name!r}: {unknown[0].problem}")
