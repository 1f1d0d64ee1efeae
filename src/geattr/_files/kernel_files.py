"""Writing kernels into a folder."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from geattr._errors import FormatError
from geattr._files.atomic import replacing

if TYPE_CHECKING:
    from geattr._files.kernels import Kernel

_LONGEST_NAME = 200


def save_kernels(kernels: Sequence[Kernel], folder: str | os.PathLike[str]) -> list[Path]:
    """Write each kernel to a file in a folder, and return the files in the same order.

    Whatever a kernel is called, its file is in the folder. A different file is never replaced.
    """
    paths = [Path(folder, name) for name in _file_names(kernels)]
    for kernel, path in zip(kernels, paths, strict=True):
        is_same = path.is_file() and path.read_bytes() == kernel.data
        if path.is_symlink() or (path.exists() and not is_same):
            raise FormatError("something else is already there; choose another folder", str(path))
    Path(folder).mkdir(parents=True, exist_ok=True)
    for kernel, path in zip(kernels, paths, strict=True):
        if not path.exists():
            with replacing(path) as stream:
                stream.write(kernel.data)
    return paths


def _file_names(kernels: Sequence[Kernel]) -> list[str]:
    """Return names that differ even where case is ignored. No stem has a dot of its own."""
    names = []
    counts: Counter[str] = Counter()
    for kernel in kernels:
        stem = re.sub(r"[^A-Za-z0-9_]", "_", kernel.name)[:_LONGEST_NAME] or "_"
        counts[stem.lower()] += 1
        count = counts[stem.lower()]
        names.append(f"{stem}.o" if count == 1 else f"{stem}.{count}.o")
    return names
