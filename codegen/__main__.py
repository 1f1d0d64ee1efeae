"""`python -m codegen` regenerates geattr's own files. With a table, it is `geattr generate`."""

from __future__ import annotations

import sys
from collections.abc import Sequence

import click

from .command import BAD, DRIFT, generate_command, reporting
from .own import regenerate


def main(argv: Sequence[str]) -> int:
    """Return 0 when all is up to date, 1 when `--check` finds drift, and 2 for a bad table."""
    if set(argv) <= {"--check"}:
        return reporting(lambda: 0 if regenerate(check=bool(argv)) else DRIFT)
    try:
        return int(generate_command.main(argv, "python -m codegen", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        return BAD


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
