"""A model's inputs and outputs, as GE's runtime reports them to the program that feeds it."""

from __future__ import annotations

from itertools import zip_longest

from geattr._analysis.summary.tensors import TensorInfo, tensor_info
from geattr._data_type import DataType
from geattr._generated import keys
from geattr._generated.ge.messages import GraphDef, OpDef, TensorDescriptor
from geattr._graph import INPUT_TYPES, Port, data_inputs, parse_port
from geattr._tensors import (
    data_size_of,
    data_type_of,
    origin_format_of,
    recorded,
    shape_of,
    shape_range_of,
    size_in_bytes,
    variable_shape_of,
)


def model_inputs(graph: GraphDef, *, is_compiled: bool) -> list[TensorInfo]:
    """Return the inputs in the order in which they are fed."""
    ops = [op for op in graph.op if op.type in INPUT_TYPES]
    indexes = [recorded(op, keys.INDEX) for op in ops]
    order = [position if index is None else index for position, index in enumerate(indexes)]
    read_by_aipp = {
        port.op for op in graph.op if keys.AIPP in op.attr for port in data_inputs(op) if port
    }
    return [
        _input(op, is_compiled, has_aipp=keys.AIPP in op.attr or op.name in read_by_aipp)
        for _, op in sorted(zip(order, ops, strict=True), key=lambda pair: pair[0])
    ]


def _input(op: OpDef, is_compiled: bool, *, has_aipp: bool) -> TensorInfo:
    # The runtime reads the input descriptor, but a graph's builder may fill only the output's.
    descs = [*op.input_desc[:1], *op.output_desc[:1]]
    if not descs:
        return TensorInfo(op.name)
    desc = next((each for each in descs if data_type_of(each) is not DataType.UNDEFINED), descs[0])
    info = tensor_info(op.name, desc)

    size = info.size
    if has_aipp:  # The buffer holds an image, such as YUV, that the shape does not measure.
        size = _recorded_size(desc)
    elif is_compiled and size is not None:
        size = _recorded_size(desc) or size
    if (special_size := recorded(descs[-1], keys.SPECIAL_INPUT_SIZE) or 0) > 0:
        size = special_size

    if (shape := variable_shape_of(op)) is not None:
        # The origin shape is the largest gear's, like the descriptor's own.
        return info._replace(shape=shape, origin_shape=None, size=size)
    return info._replace(size=size)


def _recorded_size(desc: TensorDescriptor) -> int | None:
    override = recorded(desc, keys.SIZE)
    size = desc.size if override is None else override
    return size if size > 0 else None


def model_outputs(graph: GraphDef, names: list[str], *, is_compiled: bool) -> list[TensorInfo]:
    """Return the outputs. `names` are those that the model records for them, if it does."""
    net_outputs = [op for op in graph.op if op.type == "NetOutput"]
    outputs = [info for op in net_outputs for info in _outputs_of(op, names, is_compiled)]
    return outputs or _listed_outputs(graph)


def _outputs_of(net_output: OpDef, names: list[str], is_compiled: bool) -> list[TensorInfo]:
    ports = list(zip_longest(data_inputs(net_output), net_output.input_desc))
    # The runtime takes each output's source from these fields, and not from the edges.
    sources = list(map(Port, net_output.src_name, net_output.src_index)) if is_compiled else []
    outputs = []
    for index, (edge, desc) in enumerate(ports):
        source = sources[index] if index < len(sources) else edge
        if len(names) == len(ports):
            name = names[index]
            name = name if ":" in name or source is None else str(Port(name, source.output))
        elif is_compiled and source:
            name = f"output_{index}_{source.op}_{source.output}"
        else:
            name = str(source or "")
        outputs.append(_output(name, desc and _delivered(net_output, index), is_compiled))
    return outputs


def _delivered(net_output: OpDef, index: int) -> TensorDescriptor:
    """Return the descriptor of what the caller receives.

    That is the NetOutput's input. But in the files of GE's forerunners, which record no origin
    formats, the NetOutput has a task of its own that converts its input to its marked output.
    """
    taken = net_output.input_desc[index]
    if index < len(net_output.output_desc) and origin_format_of(taken) is None:
        given = net_output.output_desc[index]
        if given.output_tensor and shape_of(given) == shape_of(taken):
            return given
    return taken


def _output(name: str, desc: TensorDescriptor | None, is_compiled: bool = False) -> TensorInfo:
    if desc is None or (not is_compiled and _may_be_placeholder(desc)):
        return TensorInfo(name)
    return tensor_info(name, desc)._replace(size=_output_size(desc))


def _may_be_placeholder(desc: TensorDescriptor) -> bool:
    """Until GE has inferred an output, its descriptor is that of a FLOAT scalar."""
    is_filled = shape_of(desc) or _recorded_size(desc)
    is_marked = recorded(desc, keys.ORIGIN_SHAPE_INITIALIZED)
    return data_type_of(desc) in (DataType.FLOAT, DataType.UNDEFINED) and not (
        is_filled or is_marked
    )


def _output_size(desc: TensorDescriptor) -> int | None:
    if (special_size := recorded(desc, keys.SPECIAL_OUTPUT_SIZE) or 0) > 0:
        return special_size
    size = data_size_of(desc)
    if size is None and recorded(desc, keys.TENSOR_NO_TILING_MEM_TYPE):
        # Such an output varies in shape, but has a buffer that fits the largest.
        bounds = [most for pair in shape_range_of(desc) or [] for most in pair[1:]]
        largest = recorded(desc, keys.TENSOR_MAX_SHAPE) or bounds
        return size_in_bytes(data_type_of(desc), largest) if largest else None
    return size


def _listed_outputs(graph: GraphDef) -> list[TensorInfo]:
    """Return the outputs of a graph that has no NetOutput yet."""
    ops = {op.name: op for op in graph.op} if graph.output else {}
    outputs = []
    for text in graph.output:
        port = parse_port(text)
        descs = dict(enumerate(ops[port.op].output_desc)) if port and port.op in ops else {}
        outputs.append(_output(text, descs.get(port.output) if port else None))
    return outputs
