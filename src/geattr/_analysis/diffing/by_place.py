"""Pairing the ops that the compiler names from a counter.

In the next stage or the next compile, such a name may belong to another op. What stays is the op's
place: it is still "the constant that feeds input 1 of conv1". So the search starts at the ops that
keep their names, and each new pair gives a place to the ops around it.

A poor match can only make a diff longer. It hides nothing, since the edges are compared as well.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from geattr._analysis.diffing.names import original_names, without_counters
from geattr._graph import Link, links_of

if TYPE_CHECKING:
    from geattr._generated.ge.messages import OpDef

_MAX_DISTANCE = 8
"""How far a generated op may be from the nearest paired op, in edges."""


def match_by_place(
    old: Sequence[OpDef], new: Sequence[OpDef], generated: Collection[str]
) -> dict[str, str]:
    """Return the new name of each old op, among those with a `generated` name, that has one."""
    return _Matcher(_Side(old, generated), _Side(new, generated)).match()


class _Neighbour(NamedTuple):
    """An edge between an op and a paired op."""

    is_source: bool
    """Whether the paired op is the edge's source."""
    name: str
    output: int
    input: int


class _Use(NamedTuple):
    """An edge, as its source sees it."""

    target: str
    link: Link


class _Side:
    """One of the two graphs."""

    def __init__(self, ops: Sequence[OpDef], generated: Collection[str]) -> None:
        self.ops = {op.name: op for op in ops}
        self.links = {name: links_of(op) for name, op in self.ops.items()}
        self.unpaired = {name: None for name in self.ops if name in generated}
        """The generated names that have no partner yet, as an ordered set."""
        self.placed: dict[str, str] = {}
        """For each paired op, the name that its pair has in the old graph."""

    @cached_property
    def uses(self) -> defaultdict[str, list[_Use]]:
        uses = defaultdict(list)
        for name, links in self.links.items():
            for link in links:
                uses[link.source.op].append(_Use(name, link))
        return uses

    def sources(self, name: str) -> dict[int, str]:
        """Return the op that feeds each data input."""
        return {link.input: link.source.op for link in self.links[name] if not link.is_control}

    def chain(self, name: str | None) -> list[str]:
        """Return the unpaired generated ops from this op up its first inputs, to a paired op."""
        found = []
        for _ in range(_MAX_DISTANCE):
            if name is None or name in self.placed or name not in self.ops:
                break
            if name in self.unpaired and name not in found:
                found.append(name)
            name = self.sources(name).get(0)
        return found

    def sort_of(self, name: str) -> tuple[str, str]:
        """Return what two ops must have in common to be paired under different numbers."""
        return self.ops[name].type, without_counters(name)

    def surroundings(self, name: str) -> frozenset[_Neighbour]:
        """Return an op's edges from and to paired ops, in terms that both sides share."""
        edges = [(True, link.source.op, link) for link in self.links[name]]
        edges += [(False, use.target, use.link) for use in self.uses[name]]
        return frozenset(
            _Neighbour(is_source, self.placed[other], link.source.output, link.input)
            for is_source, other, link in edges
            if other in self.placed
        )

    def roles(self, name: str) -> set[tuple[str, int]]:
        """Return what an op feeds, as the consumer's type and the number of its input."""
        return {(self.ops[use.target].type, use.link.input) for use in self.uses[name]}


class _Matcher:
    def __init__(self, old: _Side, new: _Side) -> None:
        self._old, self._new = old, new
        self._partners: dict[str, str] = {}
        self._pending: deque[tuple[str, str]] = deque()
        """The pairs whose inputs have not been searched."""

    def match(self) -> dict[str, str]:
        """Pair the ops, using the surest evidence first."""
        for old_name, new_name in sorted(self._anchors()):
            self._place(old_name, new_name)
        # An op that kept its number and its place must not be claimed through a rewired edge.
        self._pending.extend(self._search_inputs(self._pair_if_unmoved))
        self._search_inputs(self._pair_along_chains)
        for _ in range(_MAX_DISTANCE):
            self._pair_by_surroundings()
            if not self._search_inputs(self._pair_along_chains):
                break
        self._pair_by_number()
        return self._partners

    def _anchors(self) -> Iterator[tuple[str, str]]:
        """Yield the ops that kept their names, and those fused into an op of their type."""
        old, new = self._old, self._new
        for name, op in new.ops.items():
            if name in new.unpaired:
                continue
            if name in old.ops:
                yield name, name
                continue
            for original in original_names(op):
                is_gone = original in old.ops and original not in new.ops
                if is_gone and original not in old.unpaired and old.ops[original].type == op.type:
                    yield original, name
                    break

    def _place(self, old_name: str, new_name: str) -> None:
        self._old.placed[old_name] = self._new.placed[new_name] = old_name
        self._pending.append((old_name, new_name))

    def _pair(self, old_name: str, new_name: str) -> None:
        del self._old.unpaired[old_name], self._new.unpaired[new_name]
        self._partners[old_name] = new_name
        self._place(old_name, new_name)

    def _search_inputs(self, pair: Callable[[str, str], None]) -> list[tuple[str, str]]:
        """Offer the two sources of each input of each pending pair. Return the pairs searched."""
        searched = []
        while self._pending and self._old.unpaired and self._new.unpaired:
            searched.append(names := self._pending.popleft())
            old_sources, new_sources = self._old.sources(names[0]), self._new.sources(names[1])
            for number, source in old_sources.items():
                if number in new_sources:
                    pair(source, new_sources[number])
        return searched

    def _pair_if_unmoved(self, old_name: str, new_name: str) -> None:
        if (
            old_name == new_name
            and old_name in self._old.unpaired
            and new_name in self._new.unpaired
        ):
            self._pair(old_name, new_name)

    def _pair_along_chains(self, old_name: str, new_name: str) -> None:
        """A pass may have put ops between a constant and its consumer, or folded them away."""
        old, new = self._old, self._new
        old_chain, new_chain = old.chain(old_name), new.chain(new_name)
        if list(map(old.sort_of, old_chain)) == list(map(new.sort_of, new_chain)):
            for names in zip(old_chain, new_chain, strict=True):
                self._pair(*names)
        else:
            self._pair_alike(old_chain, new_chain)

    def _pair_by_surroundings(self) -> None:
        """Reach the ops that feed no data to a paired op, such as an End."""
        groups: defaultdict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for number, side in enumerate((self._old, self._new)):
            for name in side.unpaired:
                if surroundings := side.surroundings(name):
                    groups[surroundings][number].append(name)
        for old_names, new_names in groups.values():
            self._pair_alike(old_names, new_names)

    def _pair_alike(self, old_names: list[str], new_names: list[str]) -> None:
        """Among ops of one place, pair those of one name, and then those of one sort in order."""
        for name in sorted(set(old_names) & set(new_names)):
            self._pair(name, name)
        waiting: defaultdict[tuple[str, str], deque[str]] = defaultdict(deque)
        for name in new_names:
            if name in self._new.unpaired:
                waiting[self._new.sort_of(name)].append(name)
        for name in old_names:
            if name in self._old.unpaired and (alike := waiting[self._old.sort_of(name)]):
                self._pair(name, alike.popleft())

    def _pair_by_number(self) -> None:
        """Trust the name of an op whose place is lost, unless it now plays another part."""
        old, new = self._old, self._new
        for name in [name for name in old.unpaired if name in new.unpaired]:
            before, after = old.roles(name), new.roles(name)
            if before & after or not (before and after):
                self._pair(name, name)
