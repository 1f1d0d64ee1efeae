"""Finding every graph and every attribute of a model."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from geattr._generated.ge.messages import AttrDef, GraphDef, ModelDef
from geattr._paths import key_step
from geattr._wire import is_repeated

_CAN_HOLD_GRAPHS = frozenset(("g", "func", "list"))


class PlacedGraph(NamedTuple):
    """A graph, and where it is."""

    graph: GraphDef
    model: int
    """Its model's index in `ModelFile.models`."""
    path: str
    """Its attribute path from that model."""


def graphs_in(model: ModelDef, index: int = 0) -> Iterator[PlacedGraph]:
    """Yield a model's graphs, each followed by those that its attributes hold."""
    pending = [(f"graph[{number}]", graph) for number, graph in enumerate(model.graph)]
    pending = (pending + _held_graphs(model.attr, ""))[::-1]
    while pending:
        path, graph = pending.pop()
        yield PlacedGraph(graph, index, path)
        held = _held_graphs(graph.attr, f"{path}.")
        for number, op in enumerate(graph.op):
            held += _held_graphs(op.attr, f"{path}.op[{number}].")
        pending += reversed(held)


def _held_graphs(attrs: Any, prefix: str) -> list[tuple[str, GraphDef]]:
    keys = [
        key
        for key in attrs
        if (kind := (attr := attrs[key]).WhichOneof("value")) in _CAN_HOLD_GRAPHS
        and (kind != "list" or (stored := attr.list).g or stored.na)
    ]
    found: list[tuple[str, GraphDef]] = []
    for key in sorted(keys):
        attr, path = attrs[key], f"{prefix}attr{key_step(key)}"
        if attr.HasField("g"):
            found.append((path, attr.g))
        found += _held_graphs(attr.func.attr, f"{path}.")
        found += [(f"{path}[{number}]", graph) for number, graph in enumerate(attr.list.g)]
        for number, named in enumerate(attr.list.na):
            found += _held_graphs(named.attr, f"{path}[{number}].")
    return found


def attributes_in(message: Any) -> Iterator[AttrDef]:
    """Yield every attribute of a message, however deep."""
    pending = [message]
    while pending:
        message = pending.pop()
        if isinstance(message, AttrDef):
            yield message
        for field, value in message.ListFields():
            if field.message_type is None:
                continue
            if field.message_type.GetOptions().map_entry:
                pending += [item for item in value.values() if isinstance(item, AttrDef)]
            else:
                pending += value if is_repeated(field) else [value]
