"""Which of a file's models each graph was compiled into."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from geattr._graph import graphs_in, listed_graphs

if TYPE_CHECKING:
    from geattr._formats import StoredModel
    from geattr._generated.ge.messages import GraphDef


class CompiledGraph(NamedTuple):
    """A graph of a file."""

    graph: GraphDef
    listed_in: StoredModel
    compiled_into: StoredModel
    """The model that has its weights and kernels. In a dynamic `.om`, that is another one."""


def compiled_graphs(models: Sequence[StoredModel]) -> Iterator[CompiledGraph]:
    """Yield the graphs that GE may run, of every model."""
    for number, stored in enumerate(models):
        apart = {} if stored.repeats_root else _compiled_apart(stored, models[number + 1 :])
        walk = graphs_in if stored.runs_held_graphs else listed_graphs
        for placed in walk(stored.model):
            yield CompiledGraph(placed.graph, stored, apart.get(placed.graph.name, stored))


def _compiled_apart(root: StoredModel, later: Sequence[StoredModel]) -> dict[str, StoredModel]:
    """Return the model of each graph that has one of its own, and of the graphs below those."""
    parts = takewhile(lambda stored: stored.repeats_root, later)
    found = {part.model.graph[0].name: part for part in parts if part.model.graph}
    graphs = {graph.name: graph for graph in root.model.graph}
    pending = [name for name in found if name in graphs]
    while pending:
        parent = pending.pop()
        for child in {name for op in graphs[parent].op for name in op.subgraph_name}:
            if child in graphs and child not in found:
                found[child] = found[parent]
                pending.append(child)
    return found
