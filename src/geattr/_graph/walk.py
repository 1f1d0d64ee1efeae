"""Finding every graph and every attribute of a model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeGuard, TypeVar

from google.protobuf.message import Message

from geattr._generated.ge.messages import AttrDef, GraphDef, ModelDef, OpDef
from geattr._wire import is_repeated

_MessageT = TypeVar("_MessageT", bound=Message)

# GE reads only the field that a list's tag names, so other lists hold no graph.
_TAGS_OF_GRAPHS = frozenset(
    (
        AttrDef.ListValue.VT_LIST_GRAPH,
        AttrDef.ListValue.VT_LIST_NAMED_ATTRS,
        AttrDef.ListValue.VT_LIST_NONE,
    )
)


class PlacedGraph(NamedTuple):
    """A graph, and where it is."""

    graph: GraphDef
    """The graph's message."""
    model: int
    """Its model's index in `ModelFile.models`."""
    path: str
    """Its attribute path from that model."""


class SelectedOp(NamedTuple):
    """An op, and the graph that it is in."""

    graph: GraphDef
    """The graph's message."""
    op: OpDef
    """The op's message."""


def listed_graphs(model: ModelDef, index: int = 0) -> list[PlacedGraph]:
    """Return the graphs that GE runs: the root, and the subgraphs that ops refer to by name."""
    return [PlacedGraph(graph, index, f"graph[{n}]") for n, graph in enumerate(model.graph[:])]


def graphs_in(model: ModelDef, index: int = 0) -> Iterator[PlacedGraph]:
    """Yield a model's graphs, each followed by those that its attributes hold."""
    pending = [*listed_graphs(model, index), *_held_graphs(model.attr, index, "")][::-1]
    while pending:
        yield (placed := pending.pop())
        held = [*_held_graphs(placed.graph.attr, index, f"{placed.path}.")]
        for number, op in enumerate(placed.graph.op[:]):
            if _may_hold_graphs(attrs := op.attr):
                held += _held_graphs(attrs, index, f"{placed.path}.op[{number}].")
        pending += reversed(held)


def _may_hold_graphs(attrs: Mapping[str, AttrDef]) -> bool:
    """Few ops do, so this rules one out with as few calls into protobuf as possible."""
    for key in attrs:
        attr = attrs[key]
        field = attr.WhichOneof("value")
        if field == "list":
            if attr.list.val_type in _TAGS_OF_GRAPHS and (attr.list.g or attr.list.na):
                return True
        elif field == "g" or field == "func":
            return True
    return False


def _held_graphs(attrs: Mapping[str, AttrDef], model: int, prefix: str) -> Iterator[PlacedGraph]:
    if not _may_hold_graphs(attrs):
        return
    from geattr._paths import key_step  # Few files need it, and every command would wait for it.

    for key in sorted(attrs):
        attr, path = attrs[key], f"{prefix}attr{key_step(key)}"
        if attr.HasField("g"):
            yield PlacedGraph(attr.g, model, path)
        elif attr.HasField("func"):
            yield from _held_graphs(attr.func.attr, model, f"{path}.")
        elif attr.list.val_type in _TAGS_OF_GRAPHS:
            for number, graph in enumerate(attr.list.g):
                yield PlacedGraph(graph, model, f"{path}[{number}]")
            for number, named in enumerate(attr.list.na):
                yield from _held_graphs(named.attr, model, f"{path}[{number}].")


def attributes_in(message: Message) -> Iterator[AttrDef]:
    """Yield every attribute of a message, however deep."""
    pending = [message]
    while pending:
        message = pending.pop()
        if is_a(message, AttrDef):
            yield message
        for field, value in message.ListFields():
            if field.message_type is None:
                continue
            if field.message_type.GetOptions().map_entry:
                pending += [item for item in value.values() if is_a(item, AttrDef)]
            else:
                pending += value if is_repeated(field) else [value]


def is_a(value: object, cls: type[_MessageT]) -> TypeGuard[_MessageT]:
    """Like `isinstance`, but a message of that name from any descriptor pool will do."""
    return isinstance(value, Message) and value.DESCRIPTOR.full_name == cls.DESCRIPTOR.full_name
