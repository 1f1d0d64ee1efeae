"""What a file is, and what one op is, as plain records."""

from __future__ import annotations

from collections import Counter
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from geattr._data_type import DataType
from geattr._generated.ge.kinds import INT, LIST_STR, STR
from geattr._generated.ge.messages import GraphDef, OpDef, TensorDescriptor
from geattr._generated.ge.value import AttrValue
from geattr._tensors import descriptors, recorded

if TYPE_CHECKING:
    from geattr._files import ModelFile

_INPUT_TYPES = ("Data", "RefData", "AippData", "AnnData")
CONTROL_EDGE = ":-1"


class TensorInfo(NamedTuple):
    """An input or output. What its descriptor does not record is `None`."""

    name: str
    data_type: DataType | None = None
    shape: list[int] | None = None
    format: str | None = None
    origin_data_type: DataType | None = None
    origin_shape: list[int] | None = None
    origin_format: str | None = None


class OpInfo(NamedTuple):
    """One op. Each input is named by the output that feeds it, and is "" if none does."""

    name: str
    type: str
    inputs: list[TensorInfo]
    control_inputs: list[str]
    outputs: list[TensorInfo]
    subgraphs: list[str]
    attrs: dict[str, AttrValue]


class GraphInfo(NamedTuple):
    """One graph."""

    name: str
    op_count: int


class Summary(NamedTuple):
    """A file. What it does not record is `None`."""

    format: str
    name: str | None
    chip: str | None
    compiler_version: str | None
    command_line: str | None
    memory_size: int | None
    weight_size: int | None
    model_count: int
    inputs: list[TensorInfo]
    outputs: list[TensorInfo]
    graphs: list[GraphInfo]
    op_types: dict[str, int]
    """The commonest first."""


def summarize(file: ModelFile) -> Summary:
    """Return what `geattr info` prints."""
    model, graphs = file.model, list(file.graphs())
    root = model.graph[0] if model.graph else GraphDef()
    types = Counter(op.type for graph in graphs for op in graph.op)
    return Summary(
        format=file.format,
        name=model.name or None,
        chip=recorded(model, "soc_version", STR) or None,
        compiler_version=recorded(model, "atc_version", STR) or None,
        command_line=recorded(model, "atc_cmdline", STR) or None,
        memory_size=recorded(model, "memory_size", INT),
        weight_size=recorded(model, "weight_size", INT),
        model_count=len(file.models),
        inputs=_graph_inputs(root),
        outputs=_graph_outputs(root, recorded(model, "attr_model_out_nodes_name", LIST_STR) or []),
        graphs=[GraphInfo(graph.name, len(graph.op)) for graph in graphs],
        op_types=dict(sorted(types.items(), key=lambda pair: (-pair[1], pair[0]))),
    )


def describe_op(op: OpDef) -> OpInfo:
    """Return what `geattr show` prints. The values are live."""
    return OpInfo(
        op.name,
        op.type,
        inputs=_inputs_of(op),
        control_inputs=[
            edge.removesuffix(CONTROL_EDGE) for edge in op.input if edge.endswith(CONTROL_EDGE)
        ],
        outputs=[tensor_info(f"{op.name}:{n}", desc) for n, desc in enumerate(op.output_desc)],
        subgraphs=op.subgraph_name[:],
        attrs={key: AttrValue.view(op.attr[key]) for key in sorted(op.attr)},
    )


def tensor_info(name: str, desc: TensorDescriptor | None) -> TensorInfo:
    """Return what a descriptor says."""
    if desc is None:
        return TensorInfo(name)
    origin_type = descriptors.origin_data_type_of(desc)
    return TensorInfo(
        name,
        descriptors.data_type_of(desc),
        descriptors.shape_of(desc),
        descriptors.format_of(desc) or None,
        None if origin_type is DataType.UNDEFINED else origin_type,
        descriptors.origin_shape_of(desc),
        descriptors.origin_format_of(desc),
    )


def _inputs_of(op: OpDef) -> list[TensorInfo]:
    edges = [edge for edge in op.input if not edge.endswith(CONTROL_EDGE)]
    return [tensor_info(edge or "", desc) for edge, desc in zip_longest(edges, op.input_desc)]


def _graph_inputs(graph: GraphDef) -> list[TensorInfo]:
    ops = [op for op in graph.op if op.type in _INPUT_TYPES]
    ops.sort(key=lambda op: recorded(op, "index", INT) or 0)
    return [tensor_info(op.name, next(iter(op.output_desc or op.input_desc), None)) for op in ops]


def _graph_outputs(graph: GraphDef, names: list[str]) -> list[TensorInfo]:
    outputs = [info for op in graph.op if op.type == "NetOutput" for info in _inputs_of(op)]
    if not outputs and graph.output:
        descs = {f"{op.name}:{n}": desc for op in graph.op for n, desc in enumerate(op.output_desc)}
        outputs = [tensor_info(edge, descs.get(edge)) for edge in graph.output]
    if len(names) != len(outputs):
        return outputs
    return [info._replace(name=name) for info, name in zip(outputs, names, strict=True)]
