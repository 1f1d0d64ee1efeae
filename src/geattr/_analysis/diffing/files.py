"""Comparing two whole files."""

from __future__ import annotations

import gc
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from geattr._analysis.diffing.changes import Change, Ignored
from geattr._analysis.diffing.container import compare_headers, compare_kernels, compare_partitions
from geattr._analysis.diffing.gaps import compare_unknowns, not_compared
from geattr._analysis.diffing.graphs import GraphComparer
from geattr._analysis.diffing.pairing import pair_by
from geattr._errors import wrong_type
from geattr._files import AnyModelFile, ModelFile
from geattr._paths import key_step

if TYPE_CHECKING:
    from geattr._generated.ge.messages import ModelDef


class _Inner(NamedTuple):
    """A model other than the root: a nested one, or a graph that was compiled on its own."""

    number: int
    model: ModelDef
    name: str
    """The name of its first graph."""
    is_compiled_copy: bool


_InnerPairs = list[tuple[_Inner | None, _Inner | None]]


def diff(
    old: AnyModelFile,
    new: AnyModelFile,
    *,
    ignore: str | Collection[str] = (),
) -> list[Change]:
    """Return the differences, whatever the files' formats and the order of their ops and graphs.

    The list is empty only if all was compared: what could not be is a change of kind `"unknown"`.
    `ignore` holds shell patterns for the names of attributes, fields and ops to leave out.
    """
    for file in (old, new):
        if not isinstance(file, ModelFile):
            raise wrong_type("a ModelFile, as geattr.load returns", file)
    with _collector_paused():
        return _compare(old, new, Ignored(ignore))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Changes form no cycles, and searching many of them for some takes a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _compare(old: AnyModelFile, new: AnyModelFile, ignored: Ignored) -> list[Change]:
    # Tasks, kernels and compiled copies come with the format, so both files must have it.
    both_compiled = old.header is not None and new.header is not None
    inner = pair_by(
        lambda each: (each.name, each.is_compiled_copy),
        _inner_models(old, with_copies=both_compiled),
        _inner_models(new, with_copies=both_compiled),
    )
    of_container = list(_compare_containers(old, new, inner))

    comparer = GraphComparer(
        old, new, ignored, same_weights_data=both_compiled and not of_container
    )
    comparer.models(old.model, new.model)
    for left, right in inner:
        _compare_inner(comparer, left, right)

    if ignored.any_of("attr", "value", "data"):
        of_container = [each for each in of_container if "WEIGHTS_DATA" not in each.path]
    others = [*compare_unknowns(old, new), *of_container, *not_compared(old, new)]
    return comparer.changes + [change for change in others if not ignored.covers(change)]


def _inner_models(file: AnyModelFile, *, with_copies: bool) -> list[_Inner]:
    distinct = file.distinct_models()
    return [
        _Inner(number, model, model.graph[0].name, is_compiled_copy=number not in distinct)
        for number, model in enumerate(file.models)
        if number and (with_copies or number in distinct)
    ]


def _compare_containers(
    old: AnyModelFile, new: AnyModelFile, inner: _InnerPairs
) -> Iterator[Change]:
    if old.header is None or new.header is None:
        return
    yield from compare_headers(old.header, new.header)
    partitions = list(compare_partitions(old, 0, new, 0, None))
    for left, right in inner:
        if left and right:
            partitions += compare_partitions(old, left.number, new, right.number, right.name)
    yield from partitions
    if partitions:
        yield from compare_kernels(old, new)


def _compare_inner(comparer: GraphComparer, old: _Inner | None, new: _Inner | None) -> None:
    if old and new and new.is_compiled_copy:
        _compare_compiled_copies(comparer, old, new)
    elif old and new:
        comparer.models(old.model, new.model, new.name)
    elif (only := old or new) and only.is_compiled_copy:
        count = len(only.model.graph[0].op)
        what = f"a compiled model of {count} ops"
        sides = (what, None) if old else (None, what)
        comparer.changes.append(
            Change("removed" if old else "added", only.name, None, "model", *sides)
        )
    else:
        comparer.graphs(old and old.model.graph[0], new and new.model.graph[0])


def _compare_compiled_copies(comparer: GraphComparer, old: _Inner, new: _Inner) -> None:
    """The root has this graph too, so report only what its comparison has not shown."""
    start = len(comparer.changes)
    comparer.models(old.model, new.model, new.name)
    found = comparer.changes[start:]
    del comparer.changes[start:]
    shown = {change[:4] for change in comparer.changes} if found else set()
    for change in found:
        if change[:4] in shown:
            continue
        if not change.path.startswith("model."):
            op = "" if change.op is None else f".op{key_step(change.op)}"
            path = f"model.graph{key_step(change.graph or '')}{op}.{change.path}".removesuffix(".")
            change = Change(change.kind, new.name, None, path, change.old, change.new)
        comparer.changes.append(change)
