"""Edges, and the `name:index` strings in which a graph stores them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from geattr._generated.ge.messages import OpDef

INPUT_TYPES = ("Data", "RefData", "AippData", "AnnData")
"""The types of the ops at which a graph's inputs enter."""

CONST_TYPES = ("Const", "Constant")
"""The types of the ops that hold a tensor in their attribute `value`."""

CONTROL = -1
"""The index at both ends of a control edge, which orders two ops and carries no data."""

# GE reads an index with strtol, which takes the leading digits and gives 0 if there are none.
_LEADING_NUMBER = re.compile(r"\s*([+-]?\d{1,18})", re.ASCII)


class Port(NamedTuple):
    """One output of an op, by the op's name. `str(port)` is how a graph stores it."""

    op: str
    output: int

    def __str__(self) -> str:
        return f"{self.op}:{self.output}"


class Link(NamedTuple):
    """An edge as its target stores it. The op that it names need not exist."""

    source: Port
    input: int
    """Which data input of the target it feeds, or `CONTROL`."""
    position: int
    """Its index in `OpDef.input`."""

    @property
    def is_control(self) -> bool:
        return self.input == CONTROL


class Edge(NamedTuple):
    """A connection from an output of one op to an input of another."""

    source: OpDef
    """The op that produces the value."""
    output: int
    """Which output of the source it is, or -1 for a control edge."""
    target: OpDef
    """The op that consumes the value."""
    input: int
    """Which input of the target it is, or -1 for a control edge."""

    @property
    def is_control(self) -> bool:
        """Whether the edge only orders the two ops, and carries no data."""
        return self.output == CONTROL

    def __repr__(self) -> str:
        return f"<Edge {self.source.name}:{self.output} -> {self.target.name}:{self.input}>"


def parse_port(text: str) -> Port | None:
    """Read a port as GE does, or return `None` for one that is not connected.

    GE accepts any text. It is well formed if it is empty, or is the `str` of the result.
    """
    name, colon, index = text.rpartition(":")
    if not colon:
        return None
    if index == "0":
        return Port(name, 0)
    number = _LEADING_NUMBER.match(index)
    return Port(name, max(int(number[1]), CONTROL) if number else 0)


def links_of(op: OpDef) -> list[Link]:
    """Return the edges that end at an op. Control edges take no input, and empty entries do."""
    links = []
    next_input = 0
    for position, text in enumerate(op.input[:]):
        source = parse_port(text)
        if source and source.output == CONTROL:
            links.append(Link(source, CONTROL, position))
            continue
        if source:
            links.append(Link(source, next_input, position))
        next_input += 1
    return links


def data_inputs(op: OpDef) -> list[Port | None]:
    """Return what feeds each of an op's data inputs, with `None` where nothing does."""
    ports = map(parse_port, op.input[:])
    return [port for port in ports if port is None or port.output != CONTROL]


def readers_by_name(ops: Iterable[OpDef]) -> defaultdict[str, list[OpDef]]:
    """Return the ops that take data from each name. No op needs to have that name."""
    readers = defaultdict(list)
    for op in ops:
        for port in filter(None, data_inputs(op)):
            readers[port.op].append(op)
    return readers


def control_inputs(op: OpDef) -> list[str]:
    """Return the names of the ops that must run before an op."""
    return [link.source.op for link in links_of(op) if link.is_control]
