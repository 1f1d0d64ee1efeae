"""`geattr info`."""

from __future__ import annotations

from collections.abc import Sequence

import click

from geattr._analysis.summary import AippInfo, EngineInfo, Gears, Summary, summarize
from geattr._cli import options
from geattr._cli.screen import Screen, progress
from geattr._cli.tensors import NOT_RECORDED, print_tensors
from geattr._files import ModelFile

_UNITS = {"GiB": 2**30, "MiB": 2**20, "KiB": 2**10}
_GEAR_KINDS = {"batch": "batch size", "image": "height and width", "dims": "dimensions"}
_ROWS_ON_A_TERMINAL = 8
_TYPES_PER_ENGINE = 4
_SETTINGS_PER_LINE = 3


@click.command("info")
@click.argument("path", metavar="FILE")
@options.full
@options.as_json
def info_command(path: str, full: bool, as_json: bool) -> None:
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

    screen = Screen()
    screen.table([label, fact or NOT_RECORDED] for label, fact in _facts(file, summary).items())
    print_tensors(screen, "Inputs", summary.inputs, sizes=True)
    if "outputs" in summary.omitted:
        screen.heading(f"Outputs: {NOT_RECORDED}")
    else:
        print_tensors(screen, "Outputs", summary.outputs, sizes=True)
    if summary.gears:
        _print_gears(screen, summary.gears)
    for aipp in summary.aipp:
        _print_aipp(screen, aipp, full)
    if summary.engines:
        _print_engines(screen, summary.engines, full)
    limit = _ROWS_ON_A_TERMINAL if screen.is_terminal and not full else None
    if len(summary.graphs) > 1:
        screen.heading(f"Graphs: {len(summary.graphs):,}")
        _print_counts(screen, "NAME", summary.graphs, limit)
    screen.heading(f"Ops: {sum(summary.op_types.values()):,}")
    _print_counts(screen, "TYPE", list(summary.op_types.items()), limit)


def _facts(file: ModelFile, summary: Summary) -> dict[str, str | None]:
    return {
        "Format": _format(file),
        "Name": summary.name,
        "Graph": summary.graphs[0].name if summary.graphs else None,
        "Chip": summary.chip,
        "Compiler": summary.compiler_version,
        "Command line": summary.command_line,
        "Precision": summary.precision_mode,
        "Memory": _size(summary.memory_size),
        "Weights": _size(summary.weight_size),
    }


def _format(file: ModelFile) -> str:
    details = [file.format_info.label]
    if header := file.header:
        sorts = {"dynamic": header.is_dynamic, "flow": header.is_flow, "mobile": header.is_mobile}
        details += [sort for sort, applies in sorts.items() if applies]
    if len(file.models) > 1:
        details.append(f"{len(file.models)} models")
    if file.external_models:
        details.append(f"with more in {', '.join(file.external_models)}")
    if file.omissions.subgraphs:
        details.append(f"subgraphs {NOT_RECORDED}")
    return ", ".join(details)


def _size(size: int | None) -> str | None:
    if size is None:
        return None
    for unit, unit_size in _UNITS.items():
        if size >= unit_size:
            return f"{size / unit_size:.1f} {unit} ({size:,} bytes)"
    return f"{size:,} bytes"


def _print_gears(screen: Screen, gears: Gears) -> None:
    screen.heading(f"Gears: {_GEAR_KINDS[gears.kind]}" if gears.kind else "Gears")
    screen.line("  " + "; ".join(", ".join(map(str, gear)) for gear in gears.values))
    if gears.kind == "dims" and gears.inputs:
        screen.line(f"  Each fills the -1s of {', '.join(gears.inputs)}, in that order.")
    screen.line("  The sizes and output shapes above are those of the largest gear.")


def _print_aipp(screen: Screen, aipp: AippInfo, full: bool) -> None:
    from geattr._literals import to_text

    shown = [f"{key}: {to_text(value)}" for key, value in aipp.settings.items() if value or full]
    rest = "" if len(shown) == len(aipp.settings) else " (its other settings are 0 or false)"
    screen.heading(f"AIPP of {aipp.op}{rest}")
    shown += [""] * (-len(shown) % _SETTINGS_PER_LINE)
    starts = range(0, len(shown), _SETTINGS_PER_LINE)
    screen.table((shown[start : start + _SETTINGS_PER_LINE] for start in starts), indent="  ")
    if aipp.model_shape is not None:
        screen.line(f"  The network receives {aipp.model_shape}.")


def _print_engines(screen: Screen, engines: Sequence[EngineInfo], full: bool) -> None:
    screen.heading("Engines")
    rows = []
    for engine in engines:
        types = [f"{name} {count:,}" for name, count in engine.op_types.items()]
        # The ops that fell back to the AI CPU are what people look for, so all are named.
        if len(types) > _TYPES_PER_ENGINE and not (full or engine.is_ai_cpu):
            types[_TYPES_PER_ENGINE:] = ["..."]
        name = f"{engine.name} (AI CPU)" if engine.is_ai_cpu else engine.name
        rows.append([name, f"{engine.op_count:,}", ", ".join(types)])
    screen.table(rows, ["ENGINE", "OPS", "TYPES"], indent="  ")


def _print_counts(
    screen: Screen, title: str, counts: Sequence[tuple[str, int]], limit: int | None
) -> None:
    rows = [[name or "(no name)", f"{count:,}"] for name, count in counts[:limit]]
    screen.table(rows, [title, "OPS"], indent="  ")
    if len(rows) < len(counts):
        screen.line(f"  and {len(counts) - len(rows):,} more; --full lists them", "dim")
