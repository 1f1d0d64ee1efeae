"""A constant's data is where the constant says, and has the size that its descriptor gives."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from geattr._analysis.checking.findings import Finding, counted, fault, placed, warning
from geattr._errors import GeAttrError, short_repr
from geattr._files import (
    LeftOutError,
    OutsideFolderError,
    const_descriptor,
    is_constant,
    is_external,
    may_be_merged,
)
from geattr._generated import keys
from geattr._graph import CONST_TYPES, readers_by_name
from geattr._tensors import data_size_of, recorded, stored_form

if TYPE_CHECKING:
    from geattr._analysis.checking.context import Context
    from geattr._generated.ge.messages import GraphDef, OpDef, TensorDescriptor

_DATA = 'attr["value"].data'


def check_constants(context: Context, graphs: Iterable[GraphDef]) -> list[Finding]:
    """Check the constants of a whole file, so that those with no data make one finding."""
    findings = []
    without_data = []
    for graph in graphs:
        consumers = _Consumers(graph)
        for op in filter(is_constant, graph.op[:]):
            try:
                findings += placed(_check(context, op, consumers), graph.name, op.name)
            except LeftOutError:
                without_data.append(op.name)
    if without_data:
        which = f"{counted(len(without_data), 'constant')}, such as {without_data[0]!r}"
        findings.append(warning("", f"this file does not have the data of {which}"))
    return findings


def check_size(
    context: Context, path: str, desc: TensorDescriptor, size: int, consumers: Iterable[OpDef] = ()
) -> Iterator[Finding]:
    """Check the size of a tensor's data. A compiler may store it in a way that we don't know."""
    if context.is_compiled or (expected := data_size_of(desc)) in (None, size):
        return
    if stored_form(desc, size, consumers) is None:
        yield fault(path, f"its shape and type take {short_repr(expected)} bytes, not {size}")


def _check(context: Context, op: OpDef, consumers: _Consumers) -> Iterator[Finding]:
    """Raise `LeftOutError` for data that a sound file may lack."""
    is_const = op.type in CONST_TYPES
    if is_const and keys.LOCATION in op.attr:
        if keys.LENGTH not in op.attr:
            yield context.loss('attr["location"]', "GE ignores a location that has no length")
            return
        if keys.VALUE not in op.attr:
            yield fault('attr["value"]', "it is missing, and GE needs it to load the weight file")
            return
    elif is_const and keys.VALUE in op.attr and not op.attr[keys.VALUE].HasField("t"):
        return  # The rules for attributes and prototypes report that.
    path = _DATA if is_const else ""
    try:
        size, desc = context.file.const_location(op).size, const_descriptor(op)
    except LeftOutError as error:
        if not _was_forgotten(context, op):
            raise
        yield fault(path, error.problem)
    except OutsideFolderError as error:
        yield warning(path, f"{error.problem}, so it is not checked")
    except GeAttrError as error:
        yield fault(path, error.problem)
    except OSError as error:
        yield fault(path, f"its file cannot be read: {error.strerror}")
    else:
        # A FileConstant's length may include padding.
        if is_const or size < (data_size_of(desc) or 0):
            yield from check_size(context, path, desc, size, consumers.of(op))


def _was_forgotten(context: Context, op: OpDef) -> bool:
    """Dumps leave data out. An `.air` does so only if it says where the data is instead."""
    if context.file.format != "air" or is_external(op) or keys.VALUE not in op.attr:
        return False
    return not (may_be_merged(op) or recorded(op, keys.IS_REUSE_EXTERNAL_WEIGHT))


class _Consumers:
    """The ops that read each op of a graph. Few weights need them, so they are found on demand."""

    def __init__(self, graph: GraphDef) -> None:
        self._graph = graph

    def of(self, op: OpDef) -> Iterator[OpDef]:
        yield from self._by_name[op.name]

    @cached_property
    def _by_name(self) -> dict[str, list[OpDef]]:
        return readers_by_name(self._graph.op)
