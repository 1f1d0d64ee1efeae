"""`geattr check`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import click

from geattr._analysis.checking import Finding, check
from geattr._cli import options
from geattr._cli.screen import Screen, progress

if TYPE_CHECKING:
    from types import ModuleType


@click.command("check")
@click.argument("path", metavar="FILE")
@options.ops_package
@options.as_json
def check_command(path: str, package: ModuleType | None, as_json: bool) -> int:
    """Find what GE would drop or fail on in a file.

    Only faults fail the check. A warning is for what may be harmless, or was not checked.

    \b
    Examples:
      geattr check net.air
      geattr check net.air --ops my_ops
    """
    file = options.open_file(path)
    with progress("Checking"):
        findings = check(file, package)
    counts = Counter(finding.severity for finding in findings)
    if as_json:
        options.print_json(findings)
    else:
        screen = Screen()
        for finding in findings:
            style = "red" if finding.severity == "fault" else ""
            screen.line(f"{finding.severity}: {_place(finding)}: {finding.problem}", style)
        screen.heading(f"Faults: {counts['fault']:,}. Warnings: {counts['warning']:,}.")
    return options.NO if counts["fault"] else 0


def _place(finding: Finding) -> str:
    graph = f"graph {finding.graph!r}" if finding.graph else ""
    op = "" if finding.op is None else f"op {finding.op!r}"
    return ", ".join(filter(None, (graph, op, finding.path))) or "file"
