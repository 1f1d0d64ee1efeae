"""What the rules report."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from geattr._paths import key_step

Severity = Literal["fault", "warning"]


class Finding(NamedTuple):
    """Something that is wrong with a file, or that could not be checked."""

    severity: Severity
    """A fault makes GE fail or lose a value. A warning may be harmless, as in GE's own files."""
    graph: str | None
    """The name of the graph that it is in, if it is in one."""
    op: str | None
    """The name of the op that it is in, if it is in one."""
    path: str
    """The attribute path to it from the op, or else from the graph, or else from the model."""
    problem: str
    """What is wrong, in words."""


def fault(path: str, problem: str) -> Finding:
    """Return a fault. The caller that knows its graph and op adds them."""
    return Finding("fault", None, None, path, problem)


def warning(path: str, problem: str) -> Finding:
    """Like `fault`, for a warning."""
    return Finding("warning", None, None, path, problem)


def placed(findings: Iterable[Finding], graph: str, op: str | None = None) -> list[Finding]:
    """Return findings with their graph, and their op if they have none yet."""
    return [each._replace(graph=graph, op=op if each.op is None else each.op) for each in findings]


def under(path: str, findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings about a message, with paths that start at its owner."""
    return [each._replace(path=f"{path}.{each.path}") for each in findings]


def attribute_path(key: str) -> str:
    """Return the path from a message to one of its attributes."""
    return f"attr{key_step(key)}"


def counted(number: int, noun: str) -> str:
    """Return "1 output" or "2 outputs"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
