"""Finding an op in a stage, and what has become of it in the next."""

from __future__ import annotations

from collections import defaultdict
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple

from geattr._analysis.diffing import is_generated, original_names, pair_ops
from geattr._graph import SelectedOp

if TYPE_CHECKING:
    from geattr._files import ModelFile
    from geattr._generated.ge.messages import GraphDef


class Successors(NamedTuple):
    """The ops that stand for an op in the next stage. There are none if it was removed."""

    ops: list[SelectedOp]
    event: Literal["changed", "moved", "fused"]
    """What has happened to it, if anything has."""
    renumbered: dict[str, str]
    """The new names of the generated ops around it."""


class StageIndex:
    """The graphs and ops of one stage, by name."""

    def __init__(self, file: ModelFile) -> None:
        self.root = file.model.graph[0]
        graphs = list(file.graphs())
        self.graphs = {graph.name: graph for graph in reversed(graphs)}
        self.ops: defaultdict[str, list[SelectedOp]] = defaultdict(list)
        for graph in graphs:
            for op in graph.op[:]:
                self.ops[op.name].append(SelectedOp(graph, op))

    def find(self, name: str) -> list[SelectedOp]:
        """Return the ops of a name, or else those that have taken over an op of that name."""
        return self.ops[name] or self.fused_from({name})

    def fused_from(self, names: set[str]) -> list[SelectedOp]:
        """Return the ops that list any of the names among their parts."""
        ops = chain.from_iterable(self.ops.values())
        return [each for each in ops if not names.isdisjoint(original_names(each.op))]


def successors(before: StageIndex, old: SelectedOp, after: StageIndex) -> Successors:
    """Look for an op in its own graph, then in the other graphs, and then among the fused ops."""

    def counterpart(graph: GraphDef) -> GraphDef | None:
        return after.root if graph is before.root else after.graphs.get(graph.name)

    name = old.op.name
    renumbered: dict[str, str] = {}
    if (graph := counterpart(old.graph)) is not None:
        pairs, renumbered = pair_ops(old.graph, graph)
        for left, right in pairs:
            if left is old.op and right is not None:
                return Successors([SelectedOp(graph, right)], "changed", renumbered)

    # Partitioning moves ops into new graphs, and unfolding moves them back.
    had_the_name = {id(counterpart(each.graph)) for each in before.ops[name]}
    if moved := [each for each in after.ops[name] if id(each.graph) not in had_the_name]:
        return Successors(moved, "moved", {})

    # A fused op lists the first names of its parts, not the name of a part that was itself fused.
    # A generated op may list names too, but they are those of the op that it serves.
    fused = after.fused_from({name, *([] if is_generated(name) else original_names(old.op))})
    of_its_type = [each for each in fused if each.op.type == old.op.type]
    return Successors(of_its_type or fused, "fused", renumbered)
