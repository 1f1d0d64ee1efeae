"""The one place that decides where a constant's bytes are."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, NamedTuple

from geattr._errors import FormatError, GeAttrError
from geattr._files.constants import (
    LeftOutError,
    Span,
    const_descriptor,
    embed,
    file_reference,
    is_external,
    merged_span,
)
from geattr._files.weight_files import data_in_file, part_of
from geattr._formats import Stretch, changed_since_loading
from geattr._generated import keys
from geattr._generated.ge.op_attr import get_op_attr_tensor
from geattr._graph import CONST_TYPES
from geattr._tensors import data_size_of
from geattr.runtime import place_of

if TYPE_CHECKING:
    from pathlib import Path

    from geattr._files.ownership import Origin, Ownership
    from geattr._formats import Omissions
    from geattr._generated.ge.messages import OpDef, TensorDef
    from geattr._tensors.arrays import AnyArray

_NOT_IN_FILE = "its data is not in this file"


class ConstLocation(NamedTuple):
    """Where a constant's bytes are."""

    kind: Literal["inline", "merged", "file"]
    """In its own tensor, in an `.om`'s WEIGHTS_DATA, or in a weight file."""
    size: int
    """How many bytes are stored."""
    path: Path | None = None
    """The `.om` or the weight file."""
    offset: int = 0
    """Where the bytes start in that file."""


class Weights:
    """The data of the constants of one `ModelFile`."""

    def __init__(self, ownership: Ownership, omissions: Omissions) -> None:
        self.ownership = ownership
        self._omissions = omissions

    def find(self, op: OpDef) -> bytes | Stretch:
        """Return a constant's inline bytes, or the stretch of a file that has them."""
        if is_external(op) and not self.replaces_its_file(op):
            return self.in_file(op)
        if op.type in CONST_TYPES and keys.VALUE not in op.attr:
            raise LeftOutError(_NOT_IN_FILE)
        tensor = get_op_attr_tensor(op, keys.VALUE)
        if data := tensor.data:
            return data
        if (span := merged_span(tensor.desc)) and (span.size or data_size_of(tensor.desc) != 0):
            return self._in_block(self.ownership.of_tensor(op), span)
        return self.inline(tensor)

    def location(self, op: OpDef) -> ConstLocation:
        """Say where a constant's bytes are."""
        with naming(op):
            found = self.find(op)
        if isinstance(found, bytes):
            return ConstLocation("inline", len(found))
        kind: Literal["file", "merged"] = "file" if is_external(op) else "merged"
        return ConstLocation(kind, len(found), found.path, found.offset)

    def read(self, op: OpDef) -> bytes:
        """Return a constant's bytes."""
        with naming(op):
            found = self.find(op)
            return found if isinstance(found, bytes) else found.read()

    def array(self, op: OpDef, readers: Iterable[OpDef], *, original: bool) -> AnyArray:
        """Return a constant as an array. Some early layouts show only in its readers."""
        from geattr._tensors.arrays import described_array

        data = self.read(op)
        with naming(op):
            return described_array(const_descriptor(op), data, original, readers)

    def copy(self, op: OpDef) -> OpDef:
        """Return a copy of a constant that holds its own data."""
        copy = type(op)()
        copy.CopyFrom(op)
        embed(copy, self.read(op))
        return copy

    def inline(self, tensor: TensorDef) -> bytes:
        """Return a tensor's own data, unless it was left out."""
        data, size = tensor.data, data_size_of(tensor.desc)
        if data or size == 0:
            return data
        if reason := self._omissions.reason("TensorDef.data"):
            raise LeftOutError(f"{_NOT_IN_FILE}: {reason}")
        if size is not None:
            raise LeftOutError(_NOT_IN_FILE)
        return data

    def replaces_its_file(self, op: OpDef) -> bool:
        """Return whether a Const that names a file was given new data since it was loaded."""
        if op.type not in CONST_TYPES or keys.VALUE not in op.attr:
            return False
        origin, tensor = self.ownership.of_op(op), op.attr[keys.VALUE].t
        if origin is None or isinstance(origin.pointer, Span | None):
            return False
        if tensor.data:
            return tensor.data != origin.data_beside_file
        return data_size_of(tensor.desc) == 0

    def _in_block(self, origin: Origin | None, span: Span) -> Stretch:
        if origin is None or (origin.block is not None and span != origin.pointer):
            raise _foreign("the weights of an .om")
        if origin.block is not None:
            return part_of(origin.block, span.offset, span.size, "WEIGHTS_DATA")
        if origin.folder.is_compiled:
            raise FormatError("its data should be in WEIGHTS_DATA, which its model lacks")
        raise LeftOutError(_NOT_IN_FILE)

    def in_file(self, op: OpDef) -> Stretch:
        """Return the data of an op that `is_external`."""
        if (reference := file_reference(op)) is None:
            raise LeftOutError(
                "it names no file; a file_id is known only to the program that runs it"
            )
        if (origin := self.ownership.of_op(op)) is None:
            raise _foreign(f"the file {reference.name!r}")
        path = origin.folder.find(op, reference)
        data = data_in_file(op, reference, path)
        # A time in the future shows only that the file server's clock is ahead of ours.
        is_newer = origin.folder.loaded_at < path.stat().st_ctime_ns <= time.time_ns()
        if is_newer and reference == origin.pointer:
            raise changed_since_loading(path)
        return data


def _foreign(where: str) -> FormatError:
    return FormatError(
        f"its data is in {where}, but it was not loaded with this model. "
        "Copy a constant with file.const_copy(op), "
        "or a model with ModelFile(model, weights_from=file)"
    )


@contextmanager
def naming(op: OpDef) -> Iterator[None]:
    """Add an op's name to the errors about its data."""
    try:
        yield
    except GeAttrError as error:
        raise (error if error.place else error.at(place_of(op))) from None
