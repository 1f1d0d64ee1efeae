"""Cutting a piece out of a file, with its weights and its subgraphs."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from geattr._errors import FormatError, wrong_type
from geattr._files import AnyModelFile, LeftOutError, ModelFile, const_descriptor, is_constant
from geattr._generated import keys
from geattr._generated.ge import OpDef, add_model_attr_def
from geattr._graph import Graph, cut_out, data_inputs
from geattr._tensors import stored_form
from geattr.runtime import place_of


def extract(
    file: AnyModelFile, ops: Iterable[OpDef | str], graph: Graph | None = None
) -> AnyModelFile:
    """Return a new model of some ops of one graph. Names are those of `graph`, or of the root.

    The constants that the ops read and their subgraphs come along. A Data op stands for each
    input that was cut, and a NetOutput takes each output that was.
    """
    if isinstance(ops, str):
        raise wrong_type("a list of ops or of their names", ops)
    ops = list(ops)
    if graph is None:
        graph = file.graph_of(ops[0]) if ops and not isinstance(ops[0], str) else file.graph()
    chosen = {graph.op(op).name for op in ops}
    read = {port.op for op in graph if op.name in chosen for port in data_inputs(op) if port}
    constants = {op.name for op in graph if op.name in read and is_constant(op)}
    piece = cut_out(graph, chosen, constants)

    original = graph.model or file.model
    result = ModelFile(Graph(piece.graph_def, original), weights_from=file)
    # The model's other attributes describe the whole of it: its memory, streams and outputs.
    result.model.name = original.name
    if keys.SOC_VERSION in original.attr:
        add_model_attr_def(result.model, keys.SOC_VERSION, original.attr[keys.SOC_VERSION])
    _refuse_missing_subgraphs(result)
    for op in filter(is_constant, piece):
        if op.name not in read:
            _refuse_unexplained_data(file, graph, graph.op(op.name))
    return result


def _refuse_missing_subgraphs(piece: AnyModelFile) -> None:
    names = {graph.name for graph in piece.model.graph}
    for op in piece.ops():
        if missing := [name for name in op.subgraph_name if name and name not in names]:
            problem = f"its subgraph {missing[0]!r} is not in its model, so a piece cannot hold it"
            raise FormatError(problem, place_of(op))


def _refuse_unexplained_data(file: AnyModelFile, graph: Graph, constant: OpDef) -> None:
    """How a few early and quantised weights are stored shows only in the op that reads them."""
    with suppress(LeftOutError):
        desc, size = const_descriptor(constant), file.const_location(constant).size
        readers = (edge.target for edge in graph.consumers(constant))
        if not stored_form(desc, size) and stored_form(desc, size, readers):
            problem = "its data cannot be understood without the op that reads it; take that too"
            raise FormatError(problem, place_of(constant))
