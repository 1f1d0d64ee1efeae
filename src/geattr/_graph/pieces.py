"""Making a graph that stands alone out of some ops of another."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from google.protobuf.internal.containers import RepeatedCompositeFieldContainer

from geattr._errors import RangeError
from geattr._generated import keys
from geattr._generated.ge import OpDef, TensorDescriptor, add_op_attr_int, get_op_attr_int
from geattr._graph import references
from geattr._graph.building import MAX_DYNAMIC_OUTPUTS, add_described_input
from geattr._graph.edges import INPUT_TYPES, Edge, Port, links_of, parse_port
from geattr._graph.graph import Graph
from geattr.runtime import copy_message
from geattr.runtime.ops import Output


def cut_out(graph: Graph, names: Collection[str], constants: Collection[str] = ()) -> Graph:
    """Return copies of some ops, with a Data op at each cut input and a NetOutput for the rest.

    `constants` come along, but are no outputs of the piece, whoever else reads them.
    """
    chosen = [op for op in graph if op.name in names and op.type != "NetOutput"]
    if not chosen:
        raise RangeError("a piece needs at least one op that is not a NetOutput")
    inside = {*constants, *(op.name for op in chosen)}
    ops = [op for op in graph if op.name in inside]
    edges = [edge for edge in graph.edges() if not edge.is_control]

    piece = Graph(type(graph.graph_def)(name=graph.name))
    _add_own_inputs(piece, [op for op in ops if op.type in INPUT_TYPES])
    entering = [e for e in edges if e.target.name in inside and e.source.name not in inside]
    stand_ins = _add_stand_ins(piece, entering, inside)
    for op in ops:
        if op.type not in INPUT_TYPES:
            _add_copy(piece, op)
    for op in piece:
        _rewire(op, inside, stand_ins)
    _add_outputs(
        piece, [port for port in _results(graph, edges, inside) if port.op not in constants]
    )
    return piece


def _add_copy(piece: Graph, op: OpDef) -> OpDef:
    """Copy an op, without what ties it to its place in the graph that it came from."""
    copy = piece.graph_def.op.add()
    copy_message(copy, op)
    copy.id = len(piece.graph_def.op) - 1
    if keys.PARENT_NODE_INDEX in copy.attr:
        del copy.attr[keys.PARENT_NODE_INDEX]
    references.forget_producers(copy)
    references.forget_consumers(copy)
    references.forget_edge_order(copy)
    return copy


def _add_own_inputs(piece: Graph, ops: Sequence[OpDef]) -> None:
    """Number the inputs that the piece keeps from 0, in the order that they had."""
    ordered = sorted(ops, key=lambda op: get_op_attr_int(op, keys.INDEX, 0))
    for index, op in enumerate(ordered):
        add_op_attr_int(_add_copy(piece, op), keys.INDEX, index)
        piece.graph_def.input.append(str(Port(op.name, 0)))


def _add_stand_ins(piece: Graph, entering: Iterable[Edge], inside: set[str]) -> dict[Port, Port]:
    """Add a Data op for each output that was cut off, under the name of its op if that is free."""
    stand_ins: dict[Port, Port] = {}
    taken = set(inside)
    for edge in entering:
        if (port := Port(edge.source.name, edge.output)) not in stand_ins:
            name = f"{port.op}_{port.output}" if port.output else port.op
            while name in taken:
                name += "_"
            taken.add(name)
            add_described_input(piece, name, _descriptor_of(edge))
            stand_ins[port] = Port(name, 0)
    return stand_ins


def _descriptor_of(edge: Edge) -> TensorDescriptor:
    if edge.output < len(edge.source.output_desc):
        return edge.source.output_desc[edge.output]
    if edge.input < len(edge.target.input_desc):
        return edge.target.input_desc[edge.input]
    return TensorDescriptor()


def _rewire(op: OpDef, inside: set[str], stand_ins: dict[Port, Port]) -> None:
    for link in reversed(links_of(op)):
        if link.source in stand_ins:
            op.input[link.position] = str(stand_ins[link.source])
        elif link.source.op not in inside:
            del op.input[link.position]  # It is a control edge.


def _results(graph: Graph, edges: Sequence[Edge], inside: set[str]) -> list[Port]:
    """Return the outputs that the rest of the graph used, and those of ops that feed nothing."""
    ports = [Port(e.source.name, e.output) for e in edges if e.target.name not in inside]
    ports += filter(None, map(parse_port, graph.graph_def.output))
    feeding = {edge.source.name for edge in edges}
    for op in graph:
        if op.name not in feeding:
            ports += [Port(op.name, number) for number in range(len(op.output_desc))]
    return [port for port in dict.fromkeys(ports) if port.op in inside and port.output >= 0]


def _add_outputs(piece: Graph, results: Sequence[Port]) -> None:
    ops = {op.name: op for op in piece}
    outputs = [Output(ops[port.op], port.output) for port in results]
    # GE refuses an edge whose ends have no descriptors, and mobile graphs leave them out.
    for edge in piece.edges():
        _fill(edge.source.output_desc, edge.output)
        _fill(edge.target.input_desc, edge.input)
    for output in outputs:
        _fill(output.op.output_desc, output.number)
    if outputs:
        piece.output(*outputs)


def _fill(descs: RepeatedCompositeFieldContainer[TensorDescriptor], index: int) -> None:
    if index >= MAX_DYNAMIC_OUTPUTS:
        raise RangeError(f"expected an edge from an op's output, found one from output {index:,}")
    while len(descs) <= index:
        descs.add()
