"""The entry point: the group of commands, and how errors become one line and an exit status."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import click

from geattr._cli.options import BAD, NO
from geattr._cli.screen import printable
from geattr._errors import GeAttrError, ItemIndexError, MissingError, MissingFieldError, suggestion

# Each command's module, which is imported only when the command is wanted.
_COMMANDS = {
    "info": "info",
    "ops": "ops",
    "show": "show",
    "weights": "weights",
    "kernels": "kernels",
    "get": "get",
    "set": "edit",
    "del": "edit",
    "extract": "extract",
    "diff": "diff",
    "history": "history",
    "check": "check",
    "convert": "convert",
    "generate": "generate",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            ctx.fail(f"No such command {cmd_name!r}{suggestion(cmd_name, list(_COMMANDS)) or '.'}")
        module = import_module(f"geattr._cli.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(package_name="geattr", message="geattr %(version)s")
@click.pass_context
def _geattr(context: click.Context) -> None:
    """Read, compare and edit Ascend GE models: .om files, .air graphs and ge_proto_*.txt dumps.

    The exit status is 1 for a difference, a fault or no such value, and 2 for a bad file or call.

    \b
    Examples:
      geattr info model.om
      geattr ops model.om --type Conv2D --attr strides
      geattr show model.om conv1
      geattr weights model.om
      geattr get model.om 'op["conv1"].attr["strides"]'
      geattr set net.air 'op["conv1"].attr["groups"]' 2 -o new.air
      geattr del net.air 'op["conv1"].attr["groups"]' --in-place
      geattr extract model.om --around conv1 -o piece.air
      geattr diff before.txt after.txt
      geattr history dumps conv1
      geattr check net.air
      geattr convert model.om model.txt
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    try:
        status = _geattr.main(argv, prog_name="geattr", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "geattr")
        return _fail(f"{' '.join(error.format_message().split())} See {command} --help.", BAD)
    except (MissingError, MissingFieldError, ItemIndexError) as error:
        return _fail(str(error), NO)
    except GeAttrError as error:
        return _fail(str(error), BAD)
    except io.UnsupportedOperation:
        return _fail("output: standard output is closed", BAD)
    except OSError as error:
        return _fail(f"{error.filename or 'output'}: {error.strerror or error}", BAD)
    except MemoryError:
        return _fail("out of memory", BAD)
    except (click.Abort, KeyboardInterrupt):
        return 128 + signal.SIGINT
    return int(status or 0)


def _fail(message: str, status: int) -> int:
    print(f"geattr: {printable(message)}", file=sys.stderr)
    return status


def run() -> NoReturn:
    """Be the process: print UTF-8 in any locale, and end quietly when a pipe's reader has gone."""
    # A closed stream is `None`. Output must then fail as any other write does, and messages vanish.
    sys.stdout = sys.stdout or Path(os.devnull).open()  # noqa: SIM115
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape", write_through=False)
    # The process ends soon, and the collector would take a fifth of a large file's time.
    gc.disable()
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main())
