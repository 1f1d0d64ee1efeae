"""What a constant op says about itself: its type and shape, and where its data is."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from geattr._errors import FormatError
from geattr._generated import keys
from geattr._generated.ge.attr_map import get_attr_int
from geattr._generated.ge.kinds import DATA_TYPE, LIST_INT
from geattr._generated.ge.messages import TensorDescriptor
from geattr._generated.ge.op_attr import get_op_attr_int, get_op_attr_str, get_op_attr_tensor
from geattr._graph import CONST_TYPES
from geattr._tensors import recorded, set_data_type

if TYPE_CHECKING:
    from geattr._generated.ge.messages import OpDef

FILE_CONSTANT = "FileConstant"

_ALL_TYPES = frozenset((*CONST_TYPES, FILE_CONSTANT))


class LeftOutError(FormatError):
    """A constant's data was left out of the file, as it is from most dumps. That is no damage."""


class Span(NamedTuple):
    """Where a tensor's data is in an `.om`'s block of weights."""

    offset: int
    size: int


class FileReference(NamedTuple):
    """How a constant names the file that holds its data."""

    key: str
    """The attribute that has the name: `location` or `file_path`."""
    name: str
    offset: int = 0
    length: int = 0
    """For a FileConstant, 0 stands for the size of its tensor."""


def is_constant(op: OpDef) -> bool:
    """Return whether an op is a Const, a Constant or a FileConstant."""
    return op.type in _ALL_TYPES


def is_external(op: OpDef) -> bool:
    """Return whether GE takes an op's data from a file of its own."""
    if op.type in CONST_TYPES:
        return keys.LOCATION in op.attr and keys.LENGTH in op.attr
    return op.type == FILE_CONSTANT


def const_descriptor(op: OpDef) -> TensorDescriptor:
    """Return the descriptor of a constant's data, which is not always that of its output."""
    if op.type == FILE_CONSTANT:
        return _file_constant_descriptor(op)
    if op.type in CONST_TYPES and keys.VALUE not in op.attr and op.output_desc:
        return op.output_desc[0]  # Most dumps drop the value.
    return get_op_attr_tensor(op, keys.VALUE).desc


def _file_constant_descriptor(op: OpDef) -> TensorDescriptor:
    desc = TensorDescriptor()
    if op.output_desc:
        desc.MergeFromString(op.output_desc[0].SerializeToString())  # It may be of another schema.
    if (data_type := recorded(op, "dtype", DATA_TYPE)) is not None:
        set_data_type(desc, data_type)
    # Before compilation the descriptor is empty. After it, its shape may be the tiled one.
    if not desc.shape.dim and (shape := recorded(op, "shape", LIST_INT)):
        desc.shape.dim.extend(shape)
    return desc


def may_be_merged(op: OpDef) -> bool:
    """Return whether a constant's tensor has an offset into an `.om`'s block of weights."""
    if keys.VALUE not in op.attr:
        return False
    desc = op.attr[keys.VALUE].t.desc
    return (
        bool(desc.data_offset) or keys.DATA_OFFSET in desc.attr or keys.MERGED_OFFSET in desc.attr
    )


def merged_span(desc: TensorDescriptor) -> Span | None:
    """Return the place in the block of weights that a descriptor points to, if it does."""
    attrs = desc.attr
    if keys.MERGED_OFFSET in attrs:  # Mobile models use this key, and their offsets may be 0.
        offset = get_attr_int(attrs, keys.MERGED_OFFSET)
    elif not (offset := get_attr_int(attrs, keys.DATA_OFFSET, desc.data_offset)):
        return None
    return Span(offset, get_attr_int(attrs, keys.WEIGHT_SIZE, desc.weight_size))


def file_reference(op: OpDef) -> FileReference | None:
    """Return the file that an op which `is_external` names, or `None` if it has only an id."""
    location = get_op_attr_str(op, keys.LOCATION, "")
    if op.type != FILE_CONSTANT:
        return FileReference(keys.LOCATION, location, 0, get_op_attr_int(op, keys.LENGTH))
    if location:
        offset, length = get_op_attr_int(op, keys.OFFSET, 0), get_op_attr_int(op, keys.LENGTH, 0)
        return FileReference(keys.LOCATION, location, offset, length)
    file_path = get_op_attr_str(op, keys.FILE_PATH, "")
    return FileReference(keys.FILE_PATH, file_path) if file_path else None


def embed(op: OpDef, data: bytes) -> None:
    """Make a constant hold its data itself, and name no file that GE would load in its place."""
    if op.type == FILE_CONSTANT:
        descriptor = const_descriptor(op).SerializeToString()
        op.type = "Const"
        op.attr[keys.VALUE].t.desc.ParseFromString(descriptor)
        (op.output_desc[0] if op.output_desc else op.output_desc.add()).ParseFromString(descriptor)
        _remove(op, keys.FILE_PATH, keys.FILE_ID, keys.OFFSET, "dtype", "shape", keys.IR_ATTR_NAMES)
    _remove(op, keys.LOCATION, keys.LENGTH)
    op.attr[keys.VALUE].t.data = data


def _remove(op: OpDef, *keys: str) -> None:
    for key in keys:
        if key in op.attr:
            del op.attr[key]
