"""Which op of one graph is which op of another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from geattr._analysis.diffing.by_place import match_by_place
from geattr._analysis.diffing.names import is_generated
from geattr._graph import names_in

if TYPE_CHECKING:
    from geattr._generated.ge.messages import GraphDef, OpDef

T = TypeVar("T")


class Pairing(NamedTuple):
    """The ops of two graphs, side by side."""

    pairs: list[tuple[OpDef | None, OpDef | None]]
    """Each op once, with `None` for the side that lacks it."""
    renumbered: dict[str, str]
    """From an old generated name to the new one, where they differ."""


def pair_by(
    key: Callable[[T], Hashable], old: Iterable[T], new: Iterable[T]
) -> list[tuple[T | None, T | None]]:
    """Pair the things that have equal keys. Those that share a key pair up in their order."""

    def by_key(things: Iterable[T]) -> dict[tuple[Hashable, int], T]:
        counts: dict[Hashable, int] = {}
        found = {}
        for thing in things:
            value = key(thing)
            counts[value] = count = counts.get(value, 0) + 1
            found[value, count] = thing
        return found

    left, right = by_key(old), by_key(new)
    return [(left.get(each), right.get(each)) for each in left | right]


def pair_ops(old: GraphDef, new: GraphDef) -> Pairing:
    """Pair ops by name, or by their place in the graph if the compiler generated the name."""
    old_ops, new_ops = old.op[:], new.op[:]
    old_names, new_names = names_in(old), names_in(new)
    by_name: list[tuple[OpDef | None, OpDef | None]] = (
        list(zip(old_ops, new_ops, strict=True))
        if old_names == new_names
        else pair_by(attrgetter("name"), old_ops, new_ops)
    )
    old_counts = Counter(filter(is_generated, old_names))
    new_counts = old_counts and Counter(filter(is_generated, new_names))
    if not new_counts:
        return Pairing(by_name, {})

    # An edge cannot say which of two ops of one name it means, so such ops have no place.
    generated = {name for name, count in (old_counts | new_counts).items() if count == 1}
    partners = match_by_place(old_ops, new_ops, generated)
    unclaimed = {op.name: op for op in new_ops if op.name in generated}
    pairs: list[tuple[OpDef | None, OpDef | None]] = []
    for left, right in by_name:
        if left is not None and left.name in generated:
            pairs.append(
                (left, unclaimed.pop(partners[left.name]) if left.name in partners else None)
            )
        elif right is None or right.name not in generated:
            pairs.append((left, right))
    pairs += [(None, op) for op in unclaimed.values()]
    return Pairing(pairs, {name: partner for name, partner in partners.items() if name != partner})
