"""Finding a cycle among names."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

_MAX_SHOWN = 8


def find_cycle(needs: Mapping[str, Iterable[str]]) -> list[str] | None:
    """Return a cycle in which each name is needed by the next, and the first is also the last."""
    try:
        TopologicalSorter(needs).prepare()  # It takes linear time, and does not recurse.
    except CycleError as error:
        return list(error.args[1])
    return None


def spelled_out(cycle: Sequence[str]) -> str:
    """Return "'a' -> 'b' -> 'a'", without the middle of a long cycle."""
    shown = [repr(name) for name in cycle[:-1][:_MAX_SHOWN]]
    if hidden := len(cycle) - 1 - len(shown):
        shown.append(f"{hidden:,} more")
    return " -> ".join([*shown, repr(cycle[-1])])
