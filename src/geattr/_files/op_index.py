"""Finding ops by name without a search of the whole model for each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from geattr._formats import StoredModel
from geattr._generated.ge.messages import OpDef
from geattr._graph import PlacedGraph, graphs_in
from geattr._paths import getattr_

PlacedOp = tuple[PlacedGraph, OpDef]

_WATCHED_GRAPHS = 32
"""How many graphs each look-up checks for new ops, which may repeat a name."""


class OpIndex:
    """Remembers where each name was. The models may change, so each place is checked before use."""

    def __init__(self, models: Sequence[StoredModel]) -> None:
        self._models = models
        self._places: dict[str, set[tuple[int, str, int]]] = {}
        self._sizes: dict[tuple[int, str], int] = {}

    def names(self) -> Iterable[str]:
        """Return the names that the last search saw."""
        return self._places

    def find(self, name: str, wanted: Callable[[PlacedOp], bool]) -> list[PlacedOp]:
        """Return the wanted ops of that name."""
        if self._sizes:
            for number, graph in enumerate(islice(self._models[0].model.graph, _WATCHED_GRAPHS)):
                self._add_new_ops(PlacedGraph(graph, 0, f"graph[{number}]"))
            if found := list(filter(wanted, self._follow(name))):
                return found
        self._places, self._sizes = {}, {}
        for number, stored in enumerate(self._models):
            for placed in graphs_in(stored.model, number):
                self._add_new_ops(placed)
        return list(filter(wanted, self._follow(name)))

    def _add_new_ops(self, placed: PlacedGraph) -> None:
        graph, model, path = placed
        ops, known = graph.op, self._sizes.get((model, path), 0)
        for index in range(known, len(ops)):
            self._places.setdefault(ops[index].name, set()).add((model, path, index))
        self._sizes[model, path] = len(ops)

    def _follow(self, name: str) -> list[PlacedOp]:
        """Return the ops at the name's places, or none if any has moved."""
        found = []
        for model, path, index in sorted(self._places.get(name, ())):
            graph = getattr_(self._models[model].model, path, ignore=True)
            ops = getattr(graph, "op", ())
            if index >= len(ops) or ops[index].name != name:
                return []
            found.append((PlacedGraph(graph, model, path), ops[index]))
        return found
