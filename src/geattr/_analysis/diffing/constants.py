"""Comparing the data of constants that keep it outside their messages."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from geattr._analysis.diffing.changes import ChangeKind, kind_of_change
from geattr._analysis.diffing.equality import digest
from geattr._errors import GeAttrError
from geattr._files import FILE_CONSTANT, LeftOutError, is_external, may_be_merged
from geattr._generated import keys
from geattr._graph import CONST_TYPES

if TYPE_CHECKING:
    from geattr._files import AnyModelFile
    from geattr._generated.ge.messages import OpDef

_MOST_BYTES_TO_SEARCH = 1 << 20


class DataChange(NamedTuple):
    """How the data of two constants differs, or why it is not known whether it does."""

    kind: ChangeKind
    old: str | None
    new: str | None


def has_data_outside(file: AnyModelFile, constant: OpDef) -> bool:
    """Return whether a constant's data may be in a weight file or in WEIGHTS_DATA."""
    if is_external(constant):
        return True
    if file.format_info.is_compiled:
        return keys.VALUE in constant.attr
    # A file that was made in memory, such as a piece, may have the constants of an `.om`.
    return file.path is None and may_be_merged(constant)


def may_have_data_outside(file: AnyModelFile) -> bool:
    """Return `False` only if no op has, however deep. It is quicker than a walk of the model."""
    if file.format_info.is_compiled:
        return True
    inline_size = 0
    for op in (op for graph in file.model.graph for op in graph.op[:] if op.type in CONST_TYPES):
        inline_size += len(op.attr[keys.VALUE].t.data) if keys.VALUE in op.attr else 0
        # To copy many inline weights would take longer than the walk.
        if inline_size > _MOST_BYTES_TO_SEARCH or has_data_outside(file, op):
            return True
    wire = file.model.SerializeToString()
    return any(word.encode() in wire for word in (FILE_CONSTANT, keys.LOCATION, keys.MERGED_OFFSET))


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
