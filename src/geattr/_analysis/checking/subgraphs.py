"""A model's graphs form a tree, in which ops name their subgraphs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from geattr._analysis.checking.cycles import find_cycle, spelled_out
from geattr._analysis.checking.findings import Finding, fault, placed, warning
from geattr._paths import key_step

if TYPE_CHECKING:
    from geattr._analysis.checking.context import Context
    from geattr._generated.ge.messages import GraphDef, ModelDef, OpDef

_PARTITION_END = "End"


def check_subgraphs(context: Context, model: ModelDef, graphs: Sequence[GraphDef]) -> list[Finding]:
    """Check a model's tree. `graphs` has those that attributes hold as well as the listed ones."""
    if not model.graph:
        return [fault("graph", "the model has no graph")]
    tree = _Tree(context, model, graphs)
    findings = list(_check_names(context, model))
    for graph in graphs:
        for op in graph.op[:]:
            if op.subgraph_name:
                findings += placed(tree.adopt(graph, op), graph.name, op.name)
    return [*findings, *tree.check_shape()]


def _check_names(context: Context, model: ModelDef) -> Iterator[Finding]:
    for name, count in Counter(graph.name for graph in model.graph).items():
        if count > 1:
            problem = f"{count} graphs have this name, and GE keeps one"
            yield fault(f"graph{key_step(name)}", problem)
    for index, graph in enumerate(model.graph):
        if index and not graph.name:
            yield context.loss(f"graph[{index}]", "this subgraph has no name, so GE drops it")


class _Tree:
    """Which op owns each subgraph."""

    def __init__(self, context: Context, model: ModelDef, graphs: Sequence[GraphDef]) -> None:
        self._context, self._model = context, model
        self._listed = {graph.name: graph for graph in model.graph}
        self._held = {graph.name for graph in graphs} - self._listed.keys()
        self._owners: dict[str, str] = {}
        self._children: dict[str, list[str]] = {}
        # A flow model's subgraphs are its nested models.
        is_root = model is context.file.model
        nested = context.file.models[1:] if is_root else []
        self._nested = {each.graph[0].name for each in nested}
        self._has_external_models = is_root and bool(context.file.external_models)
        # GE dumps each partition of a graph alone, and then loads it without its subgraphs.
        self._is_partition = len(model.graph) == 1 and any(
            op.type == _PARTITION_END for op in model.graph[0].op[-1:]
        )

    def adopt(self, graph: GraphDef, op: OpDef) -> Iterator[Finding]:
        """Check the subgraphs that an op names, and make it their owner."""
        names = op.subgraph_name[:]
        while names and not names[-1]:
            names.pop()
        for index, name in enumerate(names):
            path = f"subgraph_name[{index}]"
            if not name:
                problem = "GE skips an empty name, so the subgraphs after it move up"
                yield self._context.loss(path, problem)
            elif name not in self._listed:
                yield from self._missing(path, name)
            elif name in self._owners:
                problem = f"graph {name!r} is a subgraph of op {self._owners[name]!r} already"
                yield self._context.loss(path, problem)
            else:
                self._owners[name] = op.name
            if name and name in self._listed:
                self._children.setdefault(graph.name, []).append(name)

    def _missing(self, path: str, name: str) -> Iterator[Finding]:
        if name in self._nested or self._has_external_models:
            return
        if name in self._held:
            yield fault(path, f"graph {name!r} is held in an attribute, where GE does not look")
        elif self._is_partition:
            yield warning(path, f"graph {name!r} is not in this partition of the model")
        else:
            yield fault(path, self._context.no_such("graph", name, self._listed))

    def check_shape(self) -> Iterator[Finding]:
        """Once every op has its subgraphs, find the graphs that have no place in the tree."""
        if cycle := find_cycle(self._children):
            problem = f"it is its own subgraph: {spelled_out(cycle[::-1])}"
            yield from placed([fault("", problem)], cycle[0])
        for graph in self._model.graph[1:]:
            if graph.name and graph.name not in self._owners:
                problem = "no op has it as a subgraph, so GE drops it"
                yield from placed([warning("", problem)], graph.name)
