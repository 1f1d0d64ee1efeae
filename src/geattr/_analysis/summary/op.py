"""What one op is: the record that `geattr show` prints."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from types import ModuleType
from typing import NamedTuple

from geattr._analysis.summary.tensors import TensorInfo, tensor_info
from geattr._analysis.weights import TensorValues, tensor_values
from geattr._data_type import DataType
from geattr._errors import GeAttrError
from geattr._files import AnyModelFile, is_constant
from geattr._generated import keys
from geattr._generated.ge.kinds import TENSOR
from geattr._generated.ge.messages import OpDef
from geattr._generated.ge.value import AttrValue
from geattr._graph import Edge, Port, control_inputs, data_inputs
from geattr._prototypes import meant_data_type
from geattr._tensors import recorded, shape_of, size_in_bytes

SMALL_TENSOR = 64
"""The most elements that a tensor may have, for its numbers to be shown unasked."""


class Consumer(NamedTuple):
    """An op that reads an output of another, or that must run after it."""

    output: int
    """Which output it reads, or -1 for a control edge."""
    name: str
    """The consumer's name."""
    type: str
    """The consumer's type."""
    input: int
    """Which of the consumer's inputs it is, or -1 for a control edge."""
    is_control: bool
    """Whether the edge only orders the two ops, and carries no data."""


class OpInfo(NamedTuple):
    """One op."""

    name: str
    """Its name."""
    type: str
    """Its type, such as `Conv2D`."""
    inputs: list[TensorInfo]
    """Its data inputs. Each is named by the output that feeds it, or "" if none does."""
    control_inputs: list[str]
    """The ops that must run before it, but give it no data."""
    outputs: list[TensorInfo]
    """Its outputs."""
    subgraphs: list[str]
    """The names of the graphs that it runs."""
    attrs: dict[str, AttrValue]
    """Its attributes, as live values."""
    consumers: list[Consumer] | None
    """The ops that depend on it, by output, with control edges last. `None` without its file."""
    data_types: dict[str, DataType | list[DataType]]
    """What the int attributes that stand for data types mean, such as a Cast's `dst_type`."""
    tensors: dict[str, TensorValues]
    """The numbers in each tensor attribute that has at most 64 of them."""
    omitted: list[str]
    """The lists here that are empty only because the file's format leaves them out."""


def describe_op(
    op: OpDef, file: AnyModelFile | None = None, *, ops: ModuleType | None = None
) -> OpInfo:
    """Return what `geattr show` prints.

    The op's `file` adds its consumers, and a constant's data where the op does not hold it.
    `ops` is a package from `geattr generate --ops`, for op types of your own.
    """
    edges = None if file is None else file.graph_of(op).consumers(op)
    inputs = zip_longest(data_inputs(op), op.input_desc)
    attr_keys = sorted(op.attr)
    return OpInfo(
        op.name,
        op.type,
        inputs=[tensor_info(str(port or ""), desc) for port, desc in inputs],
        control_inputs=control_inputs(op),
        outputs=[tensor_info(str(Port(op.name, n)), desc) for n, desc in enumerate(op.output_desc)],
        subgraphs=op.subgraph_name[:],
        attrs={key: AttrValue.view(op.attr[key]) for key in attr_keys},
        consumers=None if edges is None else _consumers(edges),
        data_types={
            key: meant for key in attr_keys if (meant := meant_data_type(op, key, ops)) is not None
        },
        tensors={
            key: values
            for key in attr_keys
            if (values := _small_tensor(op, key, file, edges or []))
        },
        omitted=["subgraphs"] if file and file.omissions.subgraphs else [],
    )


def _consumers(edges: Sequence[Edge]) -> list[Consumer]:
    return [
        Consumer(edge.output, edge.target.name, edge.target.type, edge.input, edge.is_control)
        for edge in sorted(edges, key=lambda edge: (edge.is_control, edge.output))
    ]


def _small_tensor(
    op: OpDef, key: str, file: AnyModelFile | None, edges: Sequence[Edge]
) -> TensorValues | None:
    tensor = recorded(op, key, TENSOR)
    if tensor is None:
        return None
    count = size_in_bytes(DataType.INT8, shape_of(tensor.desc))
    if count is None or count > SMALL_TENSOR:
        return None
    # Data that is missing, or of a type that needs NumPy, must not hide the rest of the op.
    with suppress(GeAttrError, ImportError):
        is_weight = is_constant(op) and key == keys.VALUE
        data = file.const_data(op) if file and is_weight else tensor.data
        return tensor_values(key, tensor.desc, data, [edge.target for edge in edges])
    return None
