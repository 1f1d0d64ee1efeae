"""`geattr generate`. This module needs nothing of the `codegen` extra until the command runs."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

import click

from .errors import GenerationError

DRIFT, BAD = 1, 2
"""The exit statuses: for files that are out of date, and for a bad table, schema or call."""

_EXTRA = ("jinja2", "ruff", "tomli")
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command("generate")
@click.argument("headers", nargs=-1, metavar="[HEADER]...", type=click.Path(path_type=Path))
@click.option("--table", metavar="TABLE", help="A table's file, or onnx, tensorflow or torchair.")
@click.option(
    "--ops", is_flag=True, help="Generate typed ops from REG_OP headers, or folders of them."
)
@click.option("--out", metavar="FOLDER", type=_FOLDER, help="The package to write.")
@click.option("--check", is_flag=True, help="Write nothing. Print any drift, and exit with 1.")
@click.option("--draft", metavar="SCHEMA", help="Print a table for a .proto file or a _pb2 module.")
@click.option(
    "--include",
    "-I",
    multiple=True,
    metavar="FOLDER",
    help="With --draft: where imported .proto files are.",
)
@click.option("--value", metavar="MESSAGE", help="With --draft: the message that holds one value.")
def generate_command(
    headers: tuple[Path, ...],
    table: str | None,
    ops: bool,
    out: Path | None,
    check: bool,
    draft: str | None,
    include: tuple[str, ...],
    value: str | None,
) -> int:
    """Generate typed accessors for any protobuf attribute schema, or typed ops.

    \b
    Examples:
      geattr generate --table onnx --out onnxattr
      geattr generate --draft job.proto > job.toml
      geattr generate --table job.toml --out jobattr --check
      geattr generate --ops op_proto/inc --out myops
    """
    if [table is not None, ops, draft is not None].count(True) != 1:
        raise click.UsageError("Give one of --table, --ops and --draft.")
    if ops != bool(headers):
        raise click.UsageError("--ops and headers go together.")
    if draft is not None:
        if out or check:
            raise click.UsageError("--draft prints its table, and takes no --out or --check.")
        return reporting(lambda: _draft(draft, include, value))
    if include or value:
        raise click.UsageError("--include and --value go with --draft.")
    if out is None:
        raise click.UsageError("Give --out, the folder of the package to write.")
    return reporting(lambda: _generate(table, headers, out, check))


def reporting(job: Callable[[], int]) -> int:
    """Run a job, and turn its failure into a message and an exit status."""
    try:
        if not all(map(find_spec, _EXTRA)):
            raise GenerationError(
                "the generator needs the extra geattr[codegen]; "
                'in a clone of geattr, run: pip install ".[codegen]"'
            )
        return job()
    except (GenerationError, OSError) as error:
        print(error, file=sys.stderr)
        return BAD


def _draft(schema: str, include: Sequence[str], value: str | None) -> int:
    from .draft import draft_table

    print(draft_table(schema, include, value), end="")
    return 0


def _generate(table: str | None, headers: Sequence[Path], out: Path, check: bool) -> int:
    from .ops.package import header_files
    from .output import write_or_check
    from .user_package import package_name, table_files

    if table is not None:
        files, options = table_files(table, out), ["--table", table]
    else:
        names = [header.resolve().name for header in headers]
        command = shlex.join(["geattr", "generate", "--ops", *names, "--out", package_name(out)])
        generated = header_files(headers, out, command)
        for note in generated.notes:
            print(note, file=sys.stderr)
        files, options = generated.files, ["--ops", *map(str, headers)]
    fix = shlex.join(["geattr", "generate", *options, "--out", str(out)])
    return 0 if write_or_check(files, check=check, fix=fix) else DRIFT
