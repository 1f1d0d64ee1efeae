"""The attributes and descriptors in which GE's graph builder records an op's ports."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache

from geattr._data_type import DataType
from geattr._generated import keys
from geattr._generated.ge import OpDef, TensorDescriptor, add_attr_int, set_attr_list_int
from geattr._tensors import format_of, set_data_type, set_format, shape_of
from geattr.runtime.ops import Arity, Port, Prototype

_INPUT_CODES = {Arity.REQUIRED: 0, Arity.OPTIONAL: 1, Arity.DYNAMIC: 2}
_OUTPUT_CODES = {Arity.REQUIRED: 0, Arity.DYNAMIC: 1}


def count_key(direction: str, port: str) -> str:
    """Return the key that says how many tensors a dynamic input or output port has."""
    return f"__dynamic_{direction}_{port}_cnt"


def record_ports(
    op: OpDef, prototype: Prototype, inputs: Mapping[str, int], outputs: Mapping[str, int]
) -> None:
    """Write the prototype into the op. The mappings give the size of each dynamic port."""
    optional = [port.name for port in prototype.inputs if port.arity is Arity.OPTIONAL]
    _write_names(op, keys.IR_ATTR_NAMES, list(prototype.attributes))
    _write_names(op, keys.OPT_INPUT, sorted(optional))
    _write_names(op, keys.IR_INPUTS_KEY, [port.name for port in prototype.inputs])
    _write_names(op, keys.IR_OUTPUTS_KEY, [port.name for port in prototype.outputs])
    _write_numbers(op, keys.IR_INPUTS_VALUE, [_INPUT_CODES[p.arity] for p in prototype.inputs])
    _write_numbers(op, keys.IR_OUTPUTS_VALUE, [_OUTPUT_CODES[p.arity] for p in prototype.outputs])
    for direction, ports, counts, names_key, numbers_key in (
        ("input", prototype.inputs, inputs, keys.INPUT_NAME_KEY, keys.INPUT_NAME_VALUE),
        ("output", prototype.outputs, outputs, keys.OUTPUT_NAME_KEY, keys.OUTPUT_NAME_VALUE),
    ):
        numbers = {name: number for number, name in enumerate(tensor_names(ports, counts))}
        names = sorted(numbers)
        _write_names(op, names_key, names)
        _write_numbers(op, numbers_key, [numbers[name] for name in names])
        for port, count in counts.items():
            add_attr_int(op.attr, count_key(direction, port), count)


def tensor_names(ports: Sequence[Port], counts: Mapping[str, int]) -> list[str]:
    """Name each tensor of some ports, in order. Those of a dynamic port `x` are `x0`, `x1`..."""
    names = []
    for name, arity in ports:
        names += [f"{name}{n}" for n in range(counts[name])] if arity is Arity.DYNAMIC else [name]
    return names


# GE writes these lists with no tag, and leaves out an empty one.
def _write_names(op: OpDef, key: str, names: Sequence[str]) -> None:
    if key in op.attr:
        del op.attr[key]
    if names:
        op.attr[key].list.s.extend([name.encode() for name in names])


def _write_numbers(op: OpDef, key: str, numbers: Sequence[int]) -> None:
    if key in op.attr:
        del op.attr[key]
    if numbers:
        op.attr[key].list.i.extend(numbers)


def record_origin(desc: TensorDescriptor) -> None:
    """Mark a descriptor's shape and format as the original ones, which a compiler starts from."""
    _record_origin_format(desc)
    set_attr_list_int(desc.attr, keys.ORIGIN_SHAPE, shape_of(desc))
    desc.attr[keys.ORIGIN_SHAPE_INITIALIZED].b = True
    desc.attr[keys.SHAPE_RANGE].list_list_int.SetInParent()
    desc.attr[keys.PLACEMENT].i = 0  # On the host.


def new_descriptor(data_type: DataType, shape: Sequence[int], layout: str) -> TensorDescriptor:
    """Return a descriptor that records no origin yet."""
    desc = TensorDescriptor()
    set_data_type(desc, data_type)
    set_format(desc, layout)
    desc.shape.SetInParent()
    desc.shape.dim.extend(shape)
    return desc


@cache
def descriptor_to_infer(*, connected: bool) -> TensorDescriptor:
    """Return what a port holds until GE infers its tensor. It is shared: store only copies."""
    desc = new_descriptor(DataType.FLOAT if connected else DataType.UNDEFINED, [], "ND")
    _record_origin_format(desc)
    desc.attr[keys.ORIGIN_SHAPE_INITIALIZED].b = False
    if not connected:
        set_format(desc, "RESERVED")
        desc.layout = "FORMAT_RESERVED"
    return desc


def _record_origin_format(desc: TensorDescriptor) -> None:
    desc.device_type = "NPU"
    desc.attr[keys.ORIGIN_FORMAT].s = format_of(desc).encode()
    if keys.FORMAT_FOR_INT in desc.attr:
        desc.attr[keys.ORIGIN_FORMAT_FOR_INT].i = desc.attr[keys.FORMAT_FOR_INT].i
