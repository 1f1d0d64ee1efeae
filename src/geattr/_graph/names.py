"""Finding ops by name, in messages that anyone may change between two look-ups."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter, is_

from geattr._errors import AmbiguousNameError, MissingError, wrong_type
from geattr._generated.ge.messages import GraphDef, ModelDef
from geattr._graph.walk import SelectedOp, graphs_in

MAX_SCANNED_OPS = 2_000
"""Up to this many ops, each look-up reads every name. Beyond it, a loop of those would crawl."""

_name_of = attrgetter("name")


def names_in(graph: GraphDef) -> list[str]:
    """Return the names of a graph's ops, in order."""
    return [*map(_name_of, graph.op[:])]


def scan(graphs: Sequence[GraphDef], name: str, scope: str = "") -> SelectedOp:
    """Return the one op of a name, by reading every name. Errors name the graph `scope`."""
    if not isinstance(name, str):
        raise wrong_type("an op's name", name)
    names = [names_in(graph) for graph in graphs]
    counts = [each.count(name) for each in names]
    if sum(counts) == 1:
        number = counts.index(1)
        return SelectedOp(graphs[number], graphs[number].op[names[number].index(name)])
    place = f"graph {scope!r}, op {name!r}" if scope else f"op {name!r}"
    if not any(counts):
        raise MissingError("not found", name, chain.from_iterable(names)).at(place)
    owners = [graph.name for graph, count in zip(graphs, counts, strict=True) if count]
    advice = f"say which graph: {owners[:8]}" if owners[1:] else f"all in graph {owners[0]!r}"
    raise AmbiguousNameError(f"{sum(counts)} ops have this name; {advice}", place)


class OpIndex:
    """Where each name was, for graphs that are too large to scan at every look-up.

    It follows ops that are added, and checks a place before it trusts it. Whatever it cannot
    confirm, a missing name included, is settled by a scan.
    """

    def __init__(self) -> None:
        self._graphs: Sequence[GraphDef] = ()
        self._sizes: list[int] = []
        self._places: dict[str, list[tuple[GraphDef, int]]] = {}

    def find(self, graphs: Sequence[GraphDef], name: str, scope: str = "") -> SelectedOp:
        """Return what `scan` does."""
        if not (isinstance(name, str) and self._catch_up(graphs)):
            return scan(graphs, name, scope)
        if len(places := self._places.get(name, [])) == 1:
            [(graph, position)] = places
            if (op := graph.op[position]).name == name:
                return SelectedOp(graph, op)
        found = scan(graphs, name, scope)
        self._graphs = ()  # The op has moved, so others have too.
        return found

    def is_taken(self, graph: GraphDef, name: str) -> bool:
        """Return whether an op has the name, quickly enough to ask before each op is added."""
        if self._catch_up([graph]) and name not in self._places:
            return False
        return name in names_in(graph)

    def _catch_up(self, graphs: Sequence[GraphDef]) -> bool:
        """Take in the ops that were added, and return whether the graphs are worth an index."""
        sizes = [len(graph.op) for graph in graphs]
        if sum(sizes) <= MAX_SCANNED_OPS:
            return False
        same_graphs = len(graphs) == len(self._graphs) and all(map(is_, graphs, self._graphs))
        if same_graphs and sizes == self._sizes:
            return True
        if not same_graphs or any(map(int.__lt__, sizes, self._sizes)):
            self._graphs, self._sizes, self._places = graphs, [0] * len(graphs), {}
        for graph, known in zip(graphs, self._sizes, strict=True):
            for position, op in enumerate(graph.op[known:], known):
                self._places.setdefault(op.name, []).append((graph, position))
        self._sizes = sizes
        return True


class OpFinder:
    """Finds the graphs and ops of some models by name.

    The graphs that a model lists come first. Those held in attributes, which GE does not run, are
    searched only for what the listed ones lack.
    """

    def __init__(self, models: Sequence[ModelDef]) -> None:
        self._models = models
        self._in_all, self._in_one = OpIndex(), OpIndex()

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._models,)

    def graph(self, name: str) -> GraphDef:
        """Return the one graph of a name."""
        found = self._graphs_named(name)
        if len(found) > 1:
            raise AmbiguousNameError(f"{len(found)} graphs have this name", f"graph {name!r}")
        return found[0]

    def op(self, name: str, graph: str | GraphDef | None = None) -> SelectedOp:
        """Return the one op of a name, in a graph or else in any."""
        if isinstance(graph, str):
            return self._in_one.find(self._graphs_named(graph), name, graph)
        if graph is not None:
            return self._in_one.find([graph], name, graph.name)
        try:
            return self._in_all.find(self._listed(), name)
        except MissingError:
            if len(graphs := self._all()) == len(self._listed()):
                raise
        return scan(graphs, name)

    def _graphs_named(self, name: str) -> list[GraphDef]:
        for graphs in (self._listed, self._all):
            if found := [graph for graph in graphs() if graph.name == name]:
                return found
        raise MissingError("not found", name, map(_name_of, self._all())).at(f"graph {name!r}")

    def _listed(self) -> list[GraphDef]:
        return [graph for model in self._models for graph in model.graph[:]]

    def _all(self) -> list[GraphDef]:
        return [placed.graph for model in self._models for placed in graphs_in(model)]
