"""Taking a model's weight files along when it is saved to another folder."""

from __future__ import annotations

import filecmp
import shutil
from collections.abc import Iterable
from pathlib import Path

from geattr._errors import FormatError, GeAttrError
from geattr._files.atomic import replacing
from geattr._files.weights import external_file, is_external
from geattr._generated.ge.messages import OpDef
from geattr.runtime import place_of


def copy_weight_files(ops: Iterable[OpDef], source: Path, target: Path) -> None:
    """Copy the ops' files to the same places in `target`. Other weights there stay."""
    files = sorted(_files_of(ops, source))
    if files:
        target.stat()  # The subfolders are ours to make, but a missing folder is the user's typo.
    for relative in files:
        there = target / relative
        if not there.resolve().is_relative_to(target):
            raise FormatError(f"the weight file {str(relative)!r} would be outside the new folder")
        if there.exists() and not filecmp.cmp(source / relative, there, shallow=False):
            raise FormatError(f"{str(there)!r} already holds other weights")
    for relative in files:
        if not (there := target / relative).exists():
            there.parent.mkdir(parents=True, exist_ok=True)
            with (source / relative).open("rb") as old, replacing(there) as new:
                shutil.copyfileobj(old, new)


def _files_of(ops: Iterable[OpDef], folder: Path) -> set[Path]:
    files = set()
    for op in filter(is_external, ops):
        try:
            files.add(external_file(op, folder))
        except GeAttrError as error:
            # Only a `location` is relative to the model, so only it is orphaned by a move.
            if "location" in op.attr:
                raise FormatError(f"{error.problem}; save without weights", place_of(op)) from None
    return files
