"""Comparing what two `.om` files have besides their models: headers, tasks, kernels and so on."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from operator import attrgetter
from typing import TYPE_CHECKING

from geattr._analysis.diffing.changes import Change, kind_of_change
from geattr._analysis.diffing.equality import digest
from geattr._analysis.diffing.pairing import pair_by
from geattr._errors import GeAttrError
from geattr._paths import key_step

if TYPE_CHECKING:
    from geattr._files import AnyModelFile
    from geattr._formats import Header, Partition

# Where a header keeps the file's length, for each width of table. The length is not compared,
# since it changes only when some other part of the file does.
_LENGTH_BYTES = {32: [*range(76, 80)], 64: [*range(76, 80), *range(184, 192)]}


def compare_headers(old: Header, new: Header) -> list[Change]:
    """Return the header's fields that differ, or else its other bytes that do."""
    changes = [
        Change("changed", None, None, f"header.{name}", before, after)
        for name, before, after in zip(old._fields, old, new, strict=True)
        if name != "raw" and before != after
    ]
    differing = [
        offset
        for offset, (before, after) in enumerate(zip(old.raw, new.raw, strict=True))
        if before != after and offset not in _LENGTH_BYTES[old.table_bits]
    ]
    if differing and not changes:
        span = slice(differing[0], differing[-1] + 1)
        path = f"header.raw[{span.start}]"
        return [Change("changed", None, None, path, old.raw[span], new.raw[span])]
    return changes


def compare_partitions(
    old_file: AnyModelFile,
    old_model: int,
    new_file: AnyModelFile,
    new_model: int,
    graph: str | None,
) -> Iterator[Change]:
    """Yield the changes to the partitions of two models, which go by the name `graph`."""
    old, new = _own_partitions(old_file, old_model), _own_partitions(new_file, new_model)
    for left, right in pair_by(attrgetter("type"), old, new):
        if left and right and left.size == right.size:
            chunks = zip_longest(old_file.partition_chunks(left), new_file.partition_chunks(right))
            if all(before == after for before, after in chunks):
                continue
        before = left and digest(old_file.partition_chunks(left))
        after = right and digest(new_file.partition_chunks(right))
        name = next(partition.name for partition in (right, left) if partition)
        path = f"partition{key_step(name)}"
        yield Change(kind_of_change(left, right), graph, None, path, before, after)


def compare_kernels(old: AnyModelFile, new: AnyModelFile) -> Iterator[Change]:
    """Name the kernels that make two partitions differ."""
    try:
        pairs = pair_by(attrgetter("name"), old.kernels(), new.kernels())
    except GeAttrError:
        return  # The partitions themselves are reported, whatever they hold.
    for left, right in pairs:
        name = next(kernel.name for kernel in (right, left) if kernel)
        before, after = (kernel and digest([kernel.data]) for kernel in (left, right))
        if before != after:
            path = f"kernel{key_step(name)}"
            yield Change(kind_of_change(left, right), None, None, path, before, after)


def _own_partitions(file: AnyModelFile, model: int) -> list[Partition]:
    """Return a model's partitions, without the one that holds the model itself."""
    partitions = list(file.partitions_of(model))
    model_defs = [each for each in partitions if each.name == "MODEL_DEF"]
    return [each for each in partitions if each not in model_defs[:1]]
