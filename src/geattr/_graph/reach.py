"""Which ops can be reached along edges."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import count


def reached(start: str, steps: Iterable[tuple[str, str]], hops: int | None = None) -> set[str]:
    """Return the names within so many steps of `start`. Each step leads from a name to another."""
    neighbours: defaultdict[str, list[str]] = defaultdict(list)
    for here, there in steps:
        neighbours[here].append(there)
    found, frontier = {start}, {start}
    for _ in count() if hops is None else range(hops):
        frontier = {there for here in frontier for there in neighbours[here]} - found
        if not frontier:
            break
        found |= frontier
    return found
