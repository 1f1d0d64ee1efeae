"""Finding the file that a constant names. Nothing outside the model's folder is ever read."""

from __future__ import annotations

import os
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from geattr._errors import FormatError
from geattr._files.constants import FILE_CONSTANT, FileReference, const_descriptor
from geattr._formats import Stretch
from geattr._generated import keys
from geattr._tensors import data_size_of

if TYPE_CHECKING:
    from geattr._generated.ge.messages import OpDef

_COMPILED_SUBFOLDER = "weight"
_MAX_SUBFOLDERS = 8


class OutsideFolderError(FormatError):
    """A weight file exists, but outside the model's folder. GE would load it, and we do not."""


class WeightFolder(NamedTuple):
    """The folder that a model was loaded from."""

    path: Path
    is_compiled: bool
    loaded_at: int
    """In nanoseconds, as `time.time_ns` counts."""

    def find(self, op: OpDef, reference: FileReference) -> Path:
        """Return the file that GE would load for an op, as a path inside this folder."""
        name = reference.name
        for candidate in self._candidates(op, reference):
            # Unlike `Path.is_file`, this takes a name that no file can have for a missing file.
            if os.path.isfile(self.path / candidate):  # noqa: PTH113
                return self._inside(self.path / candidate, name)
        where = f"{_COMPILED_SUBFOLDER}/ in " if self._uses_subfolder(op, reference) else ""
        raise FormatError(f"its file {name!r} is not in {where}the model's folder")

    def _uses_subfolder(self, op: OpDef, reference: FileReference) -> bool:
        return self.is_compiled and op.type == FILE_CONSTANT and reference.key == keys.LOCATION

    def _candidates(self, op: OpDef, reference: FileReference) -> list[str]:
        name = reference.name
        if op.type != FILE_CONSTANT:
            return [name]
        beside_om = f"{_COMPILED_SUBFOLDER}/{name.rpartition('/')[2]}"
        if self._uses_subfolder(op, reference):
            return [beside_om]
        # GE opens the path as it stands. If that is gone, the model has moved with its weights.
        parts = PurePosixPath(name.lstrip("/")).parts[-_MAX_SUBFOLDERS:]
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        return [name, *endings, beside_om]

    def _inside(self, found: Path, name: str) -> Path:
        """Return a path without `..` to a file. A link keeps its name, for the copy to have it."""
        real, plain = found.resolve(), Path(os.path.normpath(found))
        if not real.is_relative_to(self.path):
            problem = f"its file {name!r} is outside the model's folder, at {str(real)!r}"
            raise OutsideFolderError(problem)
        return plain if plain.is_relative_to(self.path) and plain.resolve() == real else real


def data_in_file(op: OpDef, reference: FileReference, path: Path) -> Stretch:
    """Return the part of a weight file that GE would load for an op."""
    file = Stretch.of_file(path)
    if op.type != FILE_CONSTANT:
        if len(file) != reference.length or not file:
            sizes = f"has {len(file):,} bytes, and its length says {reference.length:,}"
            raise FormatError(f"its file {reference.name!r} {sizes}")
        return file
    size = reference.length or data_size_of(const_descriptor(op))
    if size is None:
        raise FormatError("it has no length, and its data type and shape do not give one")
    return part_of(file, reference.offset, size, f"its file {reference.name!r}")


def part_of(whole: Stretch, offset: int, size: int, label: str) -> Stretch:
    """Return the part of a file or a block that a constant points to, if it is all there."""
    if offset < 0 or size < 0 or offset + size > len(whole):
        part = f"{size:,} bytes at offset {offset:,}"
        raise FormatError(f"its data, {part}, lies outside the {len(whole):,} of {label}")
    return whole[offset : offset + size]
