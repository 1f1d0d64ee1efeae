"""`geattr kernels`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from geattr._analysis.selection import matches
from geattr._cli import options
from geattr._cli.screen import Screen, progress
from geattr._errors import MissingError
from geattr._files import Kernel, save_kernels


class _Row(NamedTuple):
    name: str
    size: int
    ops: list[str]
    file: str | None


@click.command("kernels")
@click.argument("file_path", metavar="FILE")
@click.argument("pattern", metavar="[GLOB]", required=False, type=options.text)
@click.option("-o", "--output", metavar="FOLDER", help="Write each kernel to a file in FOLDER.")
@options.as_json
def kernels_command(file_path: str, pattern: str | None, output: str | None, as_json: bool) -> None:
    """List or extract the compiled kernels that a file holds.

    With GLOB, only the kernels whose names match it are taken.

    \b
    Examples:
      geattr kernels model.om
      geattr kernels model.om 'te_cast_15bf*' -o kernels
    """
    kernels = options.open_file(file_path).kernels()
    if pattern is not None:
        kernels = _matching(kernels, pattern)
    files: Sequence[Path | None] = [None] * len(kernels)
    if output is not None:
        with progress(f"Writing {output}"):
            files = save_kernels(kernels, output)
    rows = [
        _Row(kernel.name, kernel.size, [op.name for op in kernel.ops], str(file) if file else None)
        for kernel, file in zip(kernels, files, strict=True)
    ]
    if as_json:
        options.print_json(rows)
    elif rows:
        cells = [(row.file or row.name, f"{row.size:,}", ", ".join(row.ops)) for row in rows]
        Screen().table(cells, header=("KERNEL" if output is None else "FILE", "BYTES", "OPS"))
    else:
        options.remark("this file holds no kernel binaries; ops --kernel finds those that it names")


def _matching(kernels: list[Kernel], pattern: str) -> list[Kernel]:
    found = [kernel for kernel in kernels if matches(kernel.name, pattern)]
    if not found:
        names = [kernel.name for kernel in kernels]
        raise MissingError("not found", pattern, names).at(f"kernel {pattern!r}")
    return found
