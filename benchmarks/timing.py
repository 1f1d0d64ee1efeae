"""Measuring, and the rows of the report."""

import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

ROUNDS = 15

# Many short turns, since a shared core is quiet only for moments.
_SLICE, _TIME_FOR_EACH = 0.002, 0.8

_Job = TypeVar("_Job")
_Figure = TypeVar("_Figure", float, tuple[float, float])


@dataclass
class Row:
    """Our figure beside a peer's. The target is `faster` times faster, or `at_most` times theirs."""

    work: str
    ours: float
    peer: str
    theirs: float
    faster: float = 0
    at_most: float = 0
    unit: str = "s"

    def line(self, *, with_target: bool) -> str:
        """Return the row of a Markdown table."""
        share = self.ours / self.theirs
        ratio = f"{1 / share:.3g}x faster" if share < 1 and not self.at_most else f"{share:.2f}x"
        target = f"{self.faster:g}x faster" if self.faster else ""
        target = f"at most {self.at_most:g}x" if self.at_most else target
        if share > (self.at_most or (1 / self.faster if self.faster else share)):
            target += ", **missed**"
        cells = [self.work, self._figure(self.ours), self.peer, self._figure(self.theirs)]
        return f"| {' | '.join([*cells, ratio, *[target] * with_target])} |"

    def _figure(self, value: float) -> str:
        if self.unit == "bytes":
            return f"{value / 1e6:.0f} MB"
        scale, unit = next((s, u) for s, u in _UNITS if value >= s or u == "ns")
        return f"{value / scale:.3g} {unit}"


_UNITS = [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]


def _in_turns(
    measure: Callable[[_Job], _Figure], jobs: Sequence[_Job], rounds: int
) -> list[_Figure]:
    """Return each job's best figure. They take turns, so that noise falls on all alike."""
    figures = [list(map(measure, jobs)) for _ in range(rounds)]
    return [min(each) for each in zip(*figures, strict=True)]


def best(*statements: str | Callable[[], object], **names: object) -> list[float]:
    """Return each statement's best time."""
    timers = [timeit.Timer(statement, globals=names) for statement in statements]
    once = {timer: min(timer.repeat(2, 1)) for timer in timers}

    def seconds(timer: timeit.Timer) -> float:
        count = max(1, min(200_000, int(_SLICE / once[timer])))
        return timer.timeit(count) / count

    rounds = int(_TIME_FOR_EACH / max(_SLICE, *once.values()))
    return _in_turns(seconds, timers, max(5, rounds))


def best_processes(
    *commands: list[object], rounds: int = ROUNDS, stdin: object = None, status: int = 0
) -> list[float]:
    """Return each command's best time as a whole process, with its output discarded.

    Each must exit with `status` and print no traceback, since a crash is quick and exits with 1.
    """

    def seconds(command: list[object]) -> float:
        with open(stdin or os.devnull, "rb") as source:  # noqa: PTH123
            start = time.perf_counter()
            done = subprocess.run(
                list(map(str, command)),
                stdin=source,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
            elapsed = time.perf_counter() - start
        if done.returncode != status or b"Traceback" in done.stderr:
            raise RuntimeError(f"{command} exited with {done.returncode}: {done.stderr.decode()}")
        return elapsed

    return _in_turns(seconds, commands, rounds)


_FRESH = """
import re, sys, time
{setup}
start = time.perf_counter()
{statement}
seconds = time.perf_counter() - start
print(seconds, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def best_fresh(*programs: tuple[str, str], rounds: int = ROUNDS) -> list[tuple[float, float]]:
    """For each setup and statement, return the best time in a new process, and its peak memory."""

    def measure(source: str) -> tuple[float, float]:
        seconds, kibibytes = subprocess.check_output([sys.executable, "-c", source]).split()
        return float(seconds), int(kibibytes) * 1024

    sources = [_FRESH.format(setup=setup, statement=statement) for setup, statement in programs]
    return _in_turns(measure, sources, rounds)
