"""Finding graphs and ops among the models of one file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from geattr._errors import AmbiguousNameError, MissingError
from geattr._files.constants import is_constant
from geattr._generated import keys
from geattr._graph import Graph, OpFinder, PlacedGraph, graphs_in, listed_graphs, readers_by_name

if TYPE_CHECKING:
    from geattr._formats import Contents
    from geattr._generated.ge.messages import GraphDef, ModelDef, OpDef, TensorDef


class Search:
    """Searches the models as they are now."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self.distinct_models = {
            number: stored.model
            for number, stored in enumerate(contents.models)
            if not stored.repeats_root
        }
        self._finder = OpFinder(list(self.distinct_models.values()))

    def placed_graphs(self) -> Iterator[PlacedGraph]:
        """Yield every graph once."""
        for number, model in self.distinct_models.items():
            yield from graphs_in(model, number)

    def graph(self, name: str | None) -> Graph:
        """Return the graph of a name, or the root graph."""
        if name is None:
            root = self.distinct_models[0]
            return Graph(_root_graph(root), root)
        graph = self._finder.graph(name)
        return Graph(graph, self.distinct_models[self._place_of(graph).model])

    def graph_of(self, op: OpDef) -> Graph:
        """Return the graph that has that very op."""
        if (graph := self._graph_with(op)) is None:
            raise MissingError("it is not one of this file's ops").at(f"op {op.name!r}")
        return graph

    def op(self, name: str, graph: str | GraphDef | Graph | None = None) -> OpDef:
        """Return the one op of a name."""
        return self._finder.op(name, graph.graph_def if isinstance(graph, Graph) else graph).op

    def locate(self, path: str, number: int | None) -> tuple[ModelDef, str]:
        """Do the work of `ModelFile.locate`."""
        from geattr._paths import Step, parse  # Most commands take no path, and start sooner.

        model = self._contents.model_at(number or 0).model
        match parse(path):
            case [Step(is_name=True, key="op"), Step(is_name=False, key=str(name)), *_]:
                if number is not None:
                    self.op(name, _root_graph(model))  # A miss is reported with the nearest name.
                    return model, f"graph[0].{path}"
                try:
                    placed = self._place_of(self._finder.op(name).graph)
                except AmbiguousNameError as error:
                    advice = 'A path can start with graph["NAME"], and give an op by its index'
                    raise AmbiguousNameError(f"{error.problem}. {advice}", error.place) from None
                return self.distinct_models[placed.model], f"{placed.path}.{path}"
        return model, path

    def constant_with(self, tensor: TensorDef) -> OpDef | None:
        """Return the constant whose value is that very tensor."""
        for placed in self._quickest_first():
            for op in filter(is_constant, placed.graph.op[:]):
                if keys.VALUE in op.attr and op.attr[keys.VALUE].t is tensor:
                    return op
        return None

    def readers_of(self, op: OpDef) -> Iterator[OpDef]:
        """Yield the ops that take an op's output. Unlike `Graph.consumers`, this never raises."""
        yield from readers_by_name(self._graph_with(op) or ())[op.name]

    def _graph_with(self, op: OpDef) -> Graph | None:
        models = self._contents.models
        graphs = (Graph(each.graph, models[each.model].model) for each in self._quickest_first())
        return next((graph for graph in graphs if op in graph), None)

    def _place_of(self, graph: GraphDef) -> PlacedGraph:
        return next(placed for placed in self._quickest_first() if placed.graph is graph)

    def _quickest_first(self) -> Iterator[PlacedGraph]:
        """Yield the listed graphs of all models, and only then search their attributes too."""
        for walk in (listed_graphs, graphs_in):
            for number, stored in enumerate(self._contents.models):
                yield from walk(stored.model, number)


def _root_graph(model: ModelDef) -> GraphDef:
    if not model.graph:
        raise MissingError("the model has no graph")
    return model.graph[0]
