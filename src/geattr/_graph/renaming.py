"""Renaming whichever op or graph a path has led to."""

from __future__ import annotations

from google.protobuf.message import Message

from geattr._errors import AmbiguousNameError, RangeError
from geattr._generated.ge.messages import GraphDef, ModelDef, OpDef
from geattr._graph.graph import Graph
from geattr._graph.walk import graphs_in, is_a


def rename_in(root: Message, named: object, name: str) -> bool:
    """If `named` is an op or a graph of the model or graph `root`, rename it and return `True`."""
    if is_a(root, ModelDef):
        model, graphs = root, [placed.graph for placed in graphs_in(root)]
    elif is_a(root, GraphDef):
        model, graphs = None, [root]
    else:
        return False
    if is_a(named, GraphDef) and model and any(named is graph for graph in model.graph[1:]):
        _rename_subgraph(model, named, name)
        return True
    for graph in (Graph(each, model) for each in graphs):
        if is_a(named, OpDef) and named in graph:
            graph.rename(named, name)
            return True
    return False


def _rename_subgraph(model: ModelDef, subgraph: GraphDef, name: str) -> None:
    old, names = subgraph.name, [graph.name for graph in model.graph]
    if not name:
        raise RangeError("expected a subgraph's name, found an empty one")
    if name != old and name in names:
        raise AmbiguousNameError("another graph has this name already", f"graph {name!r}")
    subgraph.name = name
    if old and names.count(old) == 1:
        for op in (op for graph in model.graph for op in graph.op):
            op.subgraph_name[:] = [name if each == old else each for each in op.subgraph_name]
