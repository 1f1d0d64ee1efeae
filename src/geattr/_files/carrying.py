"""Taking a model's weights along when it is saved."""

from __future__ import annotations

import filecmp
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from geattr._errors import FormatError, GeAttrError
from geattr._files.atomic import replacing
from geattr._files.constants import (
    FILE_CONSTANT,
    FileReference,
    LeftOutError,
    embed,
    file_reference,
    is_constant,
    is_external,
    may_be_merged,
)
from geattr._files.weights import Weights
from geattr._formats import Stretch, check_size
from geattr._generated import keys
from geattr._graph import graphs_in
from geattr.runtime import place_of

if TYPE_CHECKING:
    from geattr._generated.ge.messages import ModelDef, OpDef


class Luggage:
    """What must change or be copied for a model to keep its weights in a new folder."""

    def __init__(self, model: ModelDef, weights: Weights) -> None:
        """Start with the one change that every save needs."""
        self._model, self._weights = model, weights
        self._constants = list(_constants(model))
        # The keys of these two are positions in `_constants`, since a copy of the model is changed.
        self._data: dict[int, bytes | Stretch] = {}
        self._new_names: dict[int, Path] = {}
        self._files: dict[Path, Path] = {}
        """The file that each new file is a copy of."""
        for number, op in enumerate(self._constants):
            if is_external(op) and weights.replaces_its_file(op):
                self._data[number] = weights.find(op)  # Or else GE would load the old file.

    def pack_for(self, folder: Path | None) -> None:
        """Add what lies outside the model, or refuse. A stream has no `folder`."""
        for number, op in enumerate(self._constants):
            try:
                if is_external(op) and number not in self._data:
                    self._pack_file(number, op, folder)
                elif may_be_merged(op) and isinstance(found := self._weights.find(op), Stretch):
                    self._data[number] = found
            except LeftOutError:
                continue
            except GeAttrError as error:
                problem = f"{error.problem}; or save without weights"
                raise FormatError(problem, error.place or place_of(op)) from None

    def model_to_write(self) -> ModelDef:
        """Return the model with the changes made. The user's own is never changed."""
        if not (self._data or self._new_names):
            return self._model
        check_size(sum(map(len, self._data.values())))
        model = type(self._model)()
        model.CopyFrom(self._model)
        for number, op in enumerate(_constants(model)):
            if (data := self._data.get(number)) is not None:
                embed(op, data if isinstance(data, bytes) else data.read())
            elif number in self._new_names and (reference := file_reference(op)):
                op.attr[reference.key].s = os.fsencode(self._new_names[number])
        return model

    def copy_files(self) -> None:
        """Copy the weight files. A different file that is already there is never replaced."""
        for new, old in self._files.items():
            if new.exists() and not filecmp.cmp(old, new, shallow=False):
                raise FormatError(f"{str(new)!r} already holds other weights")
        for new, old in self._files.items():
            if not new.exists():
                new.parent.mkdir(parents=True, exist_ok=True)
                with replacing(new) as stream:
                    stream.writelines(Stretch.of_file(old).chunks())

    def _pack_file(self, number: int, op: OpDef, folder: Path | None) -> None:
        if (reference := file_reference(op)) is None:
            return
        origin = self._weights.ownership.of_op(op)
        is_compiled = origin is not None and origin.folder.is_compiled
        if origin is not None and origin.folder.path == folder and not is_compiled:
            return
        may_stay = _means_the_same_anywhere(op, reference, is_compiled)
        if folder is None:
            if may_stay:
                return
            raise FormatError(f"its file {reference.name!r} cannot go along into a stream")
        try:
            data = self._weights.in_file(op)
        except FormatError:
            if may_stay:
                return
            raise
        assert origin is not None  # `in_file` raises for an op that has no origin.
        new = folder / data.path.relative_to(origin.folder.path)
        if not Path(os.path.realpath(new)).is_relative_to(folder):
            raise FormatError(f"its file {reference.name!r} would be outside the new folder")
        if new != data.path:
            self._files[new] = data.path
        # GE finds a Const's file from the model's folder, but opens a FileConstant's as it stands.
        if op.type == FILE_CONSTANT:
            self._new_names[number] = new
        elif folder / reference.name != new:
            self._new_names[number] = new.relative_to(folder)


def _constants(model: ModelDef) -> Iterator[OpDef]:
    return (op for placed in graphs_in(model) for op in filter(is_constant, placed.graph.op[:]))


def _means_the_same_anywhere(op: OpDef, reference: FileReference, is_compiled: bool) -> bool:
    """Return whether GE would look for an op's file in the same place, wherever the model is."""
    if op.type != FILE_CONSTANT:
        return False
    return reference.key == keys.FILE_PATH or (not is_compiled and reference.name.startswith("/"))
