"""Constants as NumPy's files."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from geattr._analysis.weights.constants import Constant, find_constants
from geattr._errors import AmbiguousNameError, FormatError
from geattr._files import AnyModelFile, const_descriptor, naming, replacing

if TYPE_CHECKING:
    from geattr._tensors.arrays import AnyArray


def save_weights(
    file: AnyModelFile,
    path: str | os.PathLike[str],
    names: str | Iterable[str] | None = None,
    graph: str | None = None,
    *,
    original: bool = False,
) -> list[str]:
    """Write the named constants, or all, to an `.npz`, or one to an `.npy`. Needs the extra.

    Return the arrays' keys: each op's name, after its graph's and a slash if several ops share it.
    `original` undoes the compiler's tiling. If any constant cannot be written, nothing is.
    """
    from geattr._tensors.arrays import write_npy, write_npz

    target, constants = Path(path), find_constants(file, names, graph)
    suffix, array_keys = target.suffix.lower(), _keys_for(constants)
    if suffix not in (".npy", ".npz"):
        raise FormatError("expected a name that ends with .npy or .npz", f"cannot save {target}")
    if suffix == ".npy" and len(constants) != 1:
        problem = f"an .npy file holds one array, not {len(constants):,}; write an .npz"
        raise FormatError(problem, f"cannot save {target}")
    arrays = (_array_of(file, constant, original) for constant in constants)
    with replacing(target) as output:
        if suffix == ".npy":
            write_npy(output, next(arrays))
        else:
            write_npz(output, zip(array_keys, arrays, strict=True))
    return array_keys


def _keys_for(constants: Sequence[Constant]) -> list[str]:
    name_counts = Counter(constant.op.name for constant in constants)
    array_keys = [
        op.name if name_counts[op.name] == 1 else f"{graph.name}/{op.name}"
        for op, graph, _ in constants
    ]
    for key, count in Counter(array_keys).items():
        if count > 1:
            raise AmbiguousNameError(f"{count} constants would have the key {key!r}")
        if "\0" in key:
            raise FormatError(f"an .npz file cannot hold the key {key!r}")
    return array_keys


def _array_of(file: AnyModelFile, constant: Constant, original: bool) -> AnyArray:
    from geattr._tensors.arrays import described_array

    op, _, consumers = constant
    data = file.const_data(op)
    with naming(op):
        return described_array(const_descriptor(op), data, original, consumers)
