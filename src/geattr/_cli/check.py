"""`geattr check`."""

from __future__ import annotations

from collections import Counter

import click

from geattr._analysis import check
from geattr._cli import options
from geattr._cli.screen import Screen, progress


@click.command("check")
@click.argument("path", metavar="FILE")
@options.as_json
def check_command(path: str, as_json: bool) -> int:
    """Find what GE would drop or fail on when it loads a file.

    Only faults fail the check. Warnings are for what GE's own tools write too.

    \b
    Example:
      geattr check net.air
    """
    file = options.open_file(path)
    with progress("Checking"):
        findings = check(file)
    counts = Counter(finding.severity for finding in findings)
    if as_json:
        options.print_json(findings)
    else:
        screen = Screen()
        for severity, graph, op, where, problem in findings:
            owners = [f"{noun} {name!r}" for noun, name in (("graph", graph), ("op", op)) if name]
            place = ", ".join(filter(None, [*owners, where])) or "file"
            screen.line(f"{severity}: {place}: {problem}", "red" if severity == "fault" else "")
        screen.heading(f"Faults: {counts['fault']:,}. Warnings: {counts['warning']:,}.")
    return options.NO if counts["fault"] else 0
