"""Adding ops to a graph, as GE's own builder writes them. No shape or type is inferred.

Each function makes its op apart from the graph, and appends it once nothing can be refused. The
caller has made sure that the op's name is free.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from google.protobuf.message import Message

from geattr._data_type import DataType
from geattr._errors import GeAttrError, KindError, MissingError, RangeError, wrong_type
from geattr._generated import keys
from geattr._generated.ge import (
    OpDef,
    TensorDef,
    TensorDescriptor,
    add_op_attr_int,
    get_op_attr_int,
    set_op_attr_list_bool,
    set_op_attr_list_str,
)
from geattr._generated.ge.kinds import INT, TENSOR
from geattr._graph import ports, references
from geattr._graph.edges import CONST_TYPES, INPUT_TYPES
from geattr._graph.edges import Port as PortName
from geattr._prototypes import view_class
from geattr._tensors import origin_shape_of, set_format
from geattr.runtime import Values, copy_message, elements
from geattr.runtime.ops import (
    Arity,
    OpView,
    Output,
    Port,
    Prototype,
    is_op,
    output_number,
    property_name,
)

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from geattr._graph.graph import Graph

Source: TypeAlias = OpView | OpDef | Output
"""What feeds an input: an op that has one output, or one output of any op."""

MAX_DYNAMIC_OUTPUTS = 100_000

_ViewT = TypeVar("_ViewT", bound=OpView)
_NET_OUTPUT = Prototype(
    "NetOutput", {}, [Port("x", Arity.DYNAMIC)], [Port("y", Arity.DYNAMIC)], subgraphs=[]
)


def add_input(
    graph: Graph, name: str, data_type: DataType, shape: Values[int], layout: str = "ND"
) -> OpView:
    """Add a Data op as the graph's next input."""
    try:
        desc = ports.new_descriptor(data_type, _dimensions(shape), layout)
    except GeAttrError as error:
        raise error.at(f"op {name!r}") from None
    ports.record_origin(desc)
    desc.attr[keys.ORIGIN_FORMAT_IS_SET].b = True
    return add_described_input(graph, name, desc)


def add_described_input(graph: Graph, name: str, desc: TensorDescriptor) -> OpView:
    """Add a Data op that has copies of a descriptor, as the graph's next input."""
    inputs = [op for op in graph if op.type in INPUT_TYPES]
    index = max([len(inputs), *(get_op_attr_int(op, keys.INDEX, -1) + 1 for op in inputs)])
    data = view_class("Data")(index=index)
    ports.record_ports(data.op, data.prototype, {}, {})
    data.op.input.append("")
    copy_message(data.op.input_desc.add(), desc)
    copy_message(data.op.output_desc.add(), desc)
    op = _append(graph, name, data.op)
    graph.graph_def.input.append(str(PortName(name, 0)))
    return data.of(op)


def add_constant(
    graph: Graph, name: str, value: TensorDef | ArrayLike, layout: str | None = None
) -> OpView:
    """Add a Const op that holds a copy of a `TensorDef` or of an array."""
    try:
        tensor = _tensor(value)
        if layout is not None:
            set_format(tensor.desc, layout)
    except GeAttrError as error:
        raise error.at(f"op {name!r}") from None
    if layout is not None or origin_shape_of(tensor.desc) is None:
        ports.record_origin(tensor.desc)
    const = view_class("Const")()
    ports.record_ports(const.op, const.prototype, {}, {})
    const.op.output_desc.append(tensor.desc)
    const.op.output_desc[0].attr[keys.ORIGIN_FORMAT_IS_SET].b = True
    tensor.desc.real_dim_cnt = len(tensor.desc.shape.dim)
    op = _append(graph, name, const.op)
    copy_message(op.attr[keys.VALUE].t, tensor)  # After `_append`, which would copy it again.
    return const.of(op)


def add_op(
    graph: Graph,
    name: str,
    view: _ViewT,
    inputs: Mapping[str, Source | Sequence[Source] | None],
    output_counts: Mapping[str, int] | None = None,
    subgraphs: Mapping[str, str | Sequence[str]] | None = None,
) -> _ViewT:
    """Add an op with the type and the attributes of a view, and return a view of the new op."""
    if not isinstance(view, OpView):
        raise wrong_type("a typed op, such as ops.Relu()", view).at(f"op {name!r}")
    prototype = view.of(view.op).prototype
    _require_attributes(view)
    try:
        sources = _sources_by_port(graph, prototype, inputs)
        outputs = _output_counts(prototype, output_counts or {})
        subgraph_names = _subgraph_names(prototype, subgraphs or {})
    except GeAttrError as error:
        raise error.at(f"op {name!r}") from None

    op = OpDef(type=prototype.type, subgraph_name=subgraph_names)
    for key, attr in view.op.attr.items():
        copy_message(op.attr[key], attr)
    counts = {port.name: len(sources[port]) for port in sources if port.arity is Arity.DYNAMIC}
    _count_inputs(op, prototype, counts, name)
    ports.record_ports(op, prototype, counts, outputs)
    for source in (source for each in sources.values() for source in each):
        op.input.append(_edge_from(graph, source) if source else "")
        op.input_desc.append(ports.descriptor_to_infer(connected=source is not None))
    for _ in ports.tensor_names(prototype.outputs, outputs):
        op.output_desc.append(ports.descriptor_to_infer(connected=True))
    return view.of(_append(graph, name, op))


def _count_inputs(op: OpDef, prototype: Prototype, counts: Mapping[str, int], name: str) -> None:
    """An op with a dynamic input repeats its size in `N`, whose default would be false."""
    if counts and (declared := prototype.attributes.get("N")):
        port, count = next(iter(counts.items()))
        if (given := get_op_attr_int(op, "N", count)) not in (count, declared.default):
            problem = f"expected {count}, the size of input {port!r}, found {given}"
            raise RangeError(problem, f"op {name!r}, attribute 'N'")
        add_op_attr_int(op, "N", count)


def add_outputs(graph: Graph, sources: Sequence[Source]) -> OpDef:
    """Add outputs after those that the graph has, and return its NetOutput op."""
    outputs = [_output(graph, source) for source in sources]
    if not outputs:
        raise RangeError("expected at least one output")
    op = _net_output(graph)
    for output in outputs:
        edge = _edge_from(graph, output)
        op.input.append(edge)
        graph.graph_def.output.append(edge)
        copy_message(op.input_desc.add(), output.op.output_desc[output.number])
        copy_message(op.output_desc.add(), output.op.output_desc[output.number])
        op.is_input_const.append(output.op.type in CONST_TYPES)
    count = len(op.input_desc)
    ports.record_ports(op, _NET_OUTPUT, {"x": count}, {"y": count})
    set_op_attr_list_bool(op, keys.IS_INPUT_CONST, op.is_input_const[:])
    return op


def _require_attributes(view: OpView) -> None:
    """Refuse an op that lacks a required attribute, or one whose default may be false."""
    for key, attribute in view.prototype.attributes.items():
        if key not in view.op.attr and (attribute.required or attribute.default is not None):
            getattr(view, property_name(key))  # The view says why it has no value.


def _net_output(graph: Graph) -> OpDef:
    """Return the graph's NetOutput op, after adding one if there is none."""
    for op in graph:
        if op.type == _NET_OUTPUT.type:
            if ports.count_key("input", "x") not in op.attr:
                problem = "the graph has a NetOutput that no builder wrote; remove it first"
                raise RangeError(problem, f"op {op.name!r}")
            return op
    op = OpDef(type=_NET_OUTPUT.type)
    set_op_attr_list_str(op, keys.DATADUMP_ORIGINAL_OP_NAMES, [])
    op.attr[keys.TRUE_BRANCH_STREAM].i = 0
    name = f"NetOutput_{graph.name}" if graph.name else "NetOutput"
    while name in graph:
        name += "_"
    return _append(graph, name, op)


def _append(graph: Graph, name: str, op: OpDef) -> OpDef:
    ops = graph.graph_def.op
    op.name, op.id, op.has_out_attr = name, len(ops), True
    added = ops.add()
    copy_message(added, op)
    return added


def _edge_from(graph: Graph, source: Output) -> str:
    """Return the entry of `OpDef.input` for a new edge."""
    if keys.SRC_OUT_PEER_INDEX_FOR_GE_TXT_LOAD in source.op.attr:
        for op in graph:
            references.forget_edge_order(op)
    return str(PortName(source.op.name, source.number))


def _dimensions(shape: Values[int]) -> list[int]:
    dimensions = [INT.encode(size) for size in elements(shape, "a shape")]
    if dimensions != [-2] and min(dimensions, default=0) < -1:
        raise RangeError(f"expected dimensions of -1 or more, or [-2], found {dimensions}")
    return dimensions


def _tensor(value: TensorDef | ArrayLike) -> TensorDef:
    if isinstance(value, Message):
        detached: TensorDef = TENSOR.encode(value)
        return detached
    from geattr._tensors.arrays import from_array  # It imports NumPy.

    return from_array(value)


def _sources_by_port(
    graph: Graph, prototype: Prototype, given: Mapping[str, object]
) -> dict[Port, list[Output | None]]:
    """Return what feeds each input port, with `None` for an optional one that nothing does."""
    _refuse_unknown(prototype, "input", given, prototype.inputs)
    sources: dict[Port, list[Output | None]] = {}
    for port in prototype.inputs:
        try:
            sources[port] = _sources(graph, port, given.get(port.name))
        except GeAttrError as error:
            raise error.at(f"input {port.name!r}") from None
    return sources


def _sources(graph: Graph, port: Port, given: object) -> list[Output | None]:
    if port.arity is Arity.OPTIONAL and given is None:
        return [None]
    if given is None:
        advice = "; give [] for none" if port.arity is Arity.DYNAMIC else ""
        raise KindError(f"not given, and it is not optional{advice}")
    if port.arity is not Arity.DYNAMIC:
        return [_output(graph, given)]
    if not isinstance(given, Sequence) or isinstance(given, Output | str):
        raise wrong_type("a list of ops or outputs", given)
    return [_output(graph, source) for source in given]


def _output(graph: Graph, source: object) -> Output:
    """Return the output of one of the graph's ops that a `Source` stands for."""
    if isinstance(source, Output):
        op = _own(graph, source.op)
        return Output(op, output_number(op, source.number))
    op = _own(graph, source.op if isinstance(source, OpView) else source)
    if (count := len(op.output_desc)) != 1:
        advice = "; choose one with .output(...)" if count else ""
        raise KindError(f"expected one output, but op {op.name!r} has {count}{advice}")
    return Output(op, 0)


def _own(graph: Graph, op: object) -> OpDef:
    if not is_op(op):
        raise wrong_type("an op of this graph, or one of its outputs", op)
    if not op.name:
        raise MissingError("this op is in no graph; use the one that Graph.add returned")
    ops = graph.graph_def.op
    # An op that was built here has its place as its id, which spares a search by name.
    return op if 0 <= op.id < len(ops) and ops[op.id] is op else graph.op(op)


def _output_counts(prototype: Prototype, given: Mapping[str, int]) -> dict[str, int]:
    """Return the size of each dynamic output port."""
    dynamic = [port for port in prototype.outputs if port.arity is Arity.DYNAMIC]
    _refuse_unknown(prototype, "dynamic output", given, dynamic)
    counts = {}
    for name, _ in dynamic:
        if name not in given:
            problem = f"it is dynamic; give its size, as in output_counts={{{name!r}: 2}}"
            raise KindError(problem, f"output {name!r}")
        counts[name] = INT.encode(given[name])
        if not 0 <= counts[name] <= MAX_DYNAMIC_OUTPUTS:
            problem = f"expected a size from 0 to {MAX_DYNAMIC_OUTPUTS}, found {counts[name]}"
            raise RangeError(problem, f"output {name!r}")
    return counts


def _subgraph_names(prototype: Prototype, given: Mapping[str, str | Sequence[str]]) -> list[str]:
    _refuse_unknown(prototype, "subgraph", given, prototype.subgraphs)
    names: list[str] = []
    for name, arity in prototype.subgraphs:
        if name not in given:
            problem = f"not given; name its graph, as in subgraphs={{{name!r}: ...}}"
            raise KindError(problem, f"subgraph {name!r}")
        graphs = given[name] if arity is Arity.DYNAMIC else [given[name]]
        for graph_name in elements(graphs, "a list of graph names"):
            if not isinstance(graph_name, str):
                raise wrong_type("a graph's name", graph_name).at(f"subgraph {name!r}")
            names.append(graph_name)
    return names


def _refuse_unknown(
    prototype: Prototype, noun: str, given: Mapping[str, object], known: Sequence[Port]
) -> None:
    if not isinstance(given, Mapping):
        raise wrong_type(f"a dict, by the name of each {noun}", given)
    names = [port.name for port in known]
    for name in given:
        if name not in names:
            problem = (
                f"{prototype.type} has no {noun} {name!r}; it has {', '.join(names) or 'none'}"
            )
            raise MissingError(problem, name, names)
