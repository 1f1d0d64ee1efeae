"""Comparing the data of constants that keep it outside their messages."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from geattr._analysis.diffing.changes import ChangeKind, kind_of_change
from geattr._analysis.diffing.equality import digest
from geattr._errors import GeAttrError
from geattr._files import CONST_TYPES, FILE_CONSTANT, LeftOutError, is_external
from geattr._generated import keys

if TYPE_CHECKING:
    from geattr._files import AnyModelFile
    from geattr._generated.ge.messages import ModelDef, OpDef

_MOST_BYTES_TO_SEARCH = 1 << 20


class DataChange(NamedTuple):
    """How the data of two constants differs, or why it is not known whether it does."""

    kind: ChangeKind
    old: str | None
    new: str | None


def has_data_outside(file: AnyModelFile, constant: OpDef) -> bool:
    """Return whether a constant's data may be in a weight file or in WEIGHTS_DATA."""
    return is_external(constant) or (file.format_info.is_compiled and keys.VALUE in constant.attr)


def may_name_weight_files(model: ModelDef) -> bool:
    """Return `False` only if no op does, however deep. It is quicker than a walk of the model."""
    inline_size = 0
    for op in (op for graph in model.graph for op in graph.op[:] if op.type in CONST_TYPES):
        inline_size += len(op.attr[keys.VALUE].t.data) if keys.VALUE in op.attr else 0
        if inline_size > _MOST_BYTES_TO_SEARCH:
            return True  # Copying the weights would take longer than the walk.
    wire = model.SerializeToString()
    return FILE_CONSTANT.encode() in wire or keys.LOCATION.encode() in wire


def compare_data(
    old_file: AnyModelFile, old: OpDef, new_file: AnyModelFile, new: OpDef
) -> DataChange | None:
    """Compare two constants' bytes, wherever each is kept."""
    if any(file.omissions.reason("TensorDef.data") for file in (old_file, new_file)):
        return None  # That is reported once, for the whole file.
    before, after = _read(old_file, old), _read(new_file, new)
    if isinstance(before, Exception) or isinstance(after, Exception):
        return DataChange("unknown", _describe(before), _describe(after))
    if before == after:
        return None
    return DataChange(kind_of_change(before, after), _describe(before), _describe(after))


def _read(file: AnyModelFile, op: OpDef) -> bytes | Exception | None:
    """Return a constant's bytes, or why they cannot be read, or `None` if the file has none."""
    try:
        return file.const_data(op).tobytes()  # Bytes compare many times faster than views.
    except LeftOutError as error:
        return error if is_external(op) else None
    except (GeAttrError, OSError) as error:
        return error


def _describe(data: bytes | Exception | None) -> str | None:
    match data:
        case bytes():
            return digest([data])
        case GeAttrError():
            return data.problem
    return None if data is None else str(data)
