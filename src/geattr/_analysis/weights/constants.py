"""A file's constants, each with the ops that read it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from geattr._errors import KindError
from geattr._files import AnyModelFile, is_constant
from geattr._generated.ge.messages import GraphDef, OpDef
from geattr._graph import readers_by_name
from geattr.runtime import place_of


class Constant(NamedTuple):
    """A constant op in its surroundings."""

    op: OpDef
    graph: GraphDef
    consumers: list[OpDef]
    """Some weights can be understood only through these."""


def find_constants(
    file: AnyModelFile, names: str | Iterable[str] | None = None, graph: str | None = None
) -> list[Constant]:
    """Return the constants of those names, or else all, from one graph or from every graph."""
    graphs = file.graphs() if graph is None else [file.graph(graph).graph_def]
    constants = [constant for each in graphs for constant in _constants_in(each)]
    if names is None:
        return constants
    by_identity = {id(constant.op): constant for constant in constants}
    named = []
    for name in dict.fromkeys([names] if isinstance(names, str) else names):
        op = file.op(name, graph)
        if id(op) not in by_identity:
            raise KindError(f"expected a constant, found an op of type {op.type}", place_of(op))
        named.append(by_identity[id(op)])
    return named


def _constants_in(graph: GraphDef) -> list[Constant]:
    ops = graph.op[:]
    consumers = readers_by_name(ops)
    return [Constant(op, graph, consumers[op.name]) for op in ops if is_constant(op)]
