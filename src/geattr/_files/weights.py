"""Where a constant's bytes are: in its tensor, in WEIGHTS_DATA, or in a file beside the model."""

from __future__ import annotations

import mmap
import os
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from geattr._errors import FormatError
from geattr._formats import StoredModel
from geattr._generated.ge.attr_map import get_attr_int
from geattr._generated.ge.messages import OpDef, TensorDef
from geattr._generated.ge.op_attr import get_op_attr_int, get_op_attr_str, get_op_attr_tensor
from geattr._graph import PlacedGraph
from geattr._tensors import data_size_of

CONST_TYPES = ("Const", "Constant")
FILE_CONSTANT = "FileConstant"


class Span(NamedTuple):
    """A stretch of WEIGHTS_DATA or of a file."""

    offset: int
    size: int

    def of(self, data: memoryview, source: str) -> memoryview:
        """Return the stretch, without copying it."""
        if min(self) < 0 or sum(self) > len(data):
            stretch = f"{self.size:,} bytes at offset {self.offset:,}"
            raise FormatError(f"its data, {stretch}, lies outside the {len(data):,} of {source}")
        return data[self.offset : sum(self)]


def map_file(path: Path) -> memoryview:
    """Return a file's bytes, which are read only when they are used."""
    with path.open("rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def tensor_of(op: OpDef) -> TensorDef:
    """Return a constant's tensor, whose data may be elsewhere."""
    if op.type == FILE_CONSTANT and "value" not in op.attr and op.output_desc:
        return TensorDef(desc=op.output_desc[0])
    return get_op_attr_tensor(op, "value")


def merged_data(
    tensor: TensorDef, models: Sequence[StoredModel], placed: PlacedGraph
) -> memoryview | None:
    """Return a tensor's data from WEIGHTS_DATA, or `None` if it is not kept there."""
    desc = tensor.desc
    merged_offset = get_attr_int(desc.attr, "merged_offset", None)
    offset = get_attr_int(desc.attr, "data_offset", desc.data_offset)
    if (merged_offset is None and not offset) or tensor.data:
        return None
    size = get_attr_int(desc.attr, "weight_size", desc.weight_size)
    span = Span(offset if merged_offset is None else merged_offset, size)
    return span.of(_weights_for(models, placed), "WEIGHTS_DATA")


def _weights_for(models: Sequence[StoredModel], placed: PlacedGraph) -> memoryview:
    """In a dynamic file, a graph's weights are those of the model that was compiled from it."""
    own = models[placed.model]
    if not own.repeats_root:
        for compiled in takewhile(lambda each: each.repeats_root, models[placed.model + 1 :]):
            if compiled.weights and compiled.model.graph[0].name == placed.graph.name:
                return compiled.weights
    return own.weights or memoryview(b"")


def is_external(op: OpDef) -> bool:
    """Return whether an op's data is in a file of its own."""
    return op.type == FILE_CONSTANT or (op.type in CONST_TYPES and "location" in op.attr)


def external_file(op: OpDef, folder: Path) -> Path:
    """Return the path, within the model's folder, of the file that holds an op's data."""
    if name := get_op_attr_str(op, "location", ""):
        candidates = [name, f"weight/{name}"] if op.type == FILE_CONSTANT else [name]
    elif name := get_op_attr_str(op, "file_path", ""):
        # torchair records the path that it wrote to, and the folder has often moved since.
        parts = PurePosixPath(name.lstrip("/")).parts[-8:]
        candidates = ["/".join(parts[start:]) for start in range(len(parts))]
        candidates = [candidate for candidate in candidates if ".." not in candidate.split("/")]
    else:
        raise FormatError("it names no file; a file_id is known only to the program that runs it")
    for candidate in candidates:
        try:
            path = (folder / candidate).resolve()
            exists = path.is_file()
        except (OSError, ValueError, RuntimeError):
            break  # Not a name that a file can have.
        if not path.is_relative_to(folder):
            raise FormatError(f"its file {name!r} is outside the model's folder")
        if exists:
            return Path(os.path.relpath(folder / candidate, folder))
    raise FormatError(f"its file {name!r} is not in the model's folder")


def external_data(op: OpDef, folder: Path) -> memoryview:
    """Return the data of an op that `is_external`."""
    relative = external_file(op, folder)
    path = folder / relative
    data = map_file(path) if path.stat().st_size else memoryview(b"")
    offset = get_op_attr_int(op, "offset", 0)
    size = get_op_attr_int(op, "length", 0) or len(data) - offset
    return Span(offset, size).of(data, str(relative))


def inline_data(tensor: TensorDef) -> memoryview:
    """Return a tensor's own data, unless it was left out."""
    data = tensor.data
    if not data and data_size_of(tensor.desc):
        raise FormatError("its data is not in this file")
    return memoryview(data)
