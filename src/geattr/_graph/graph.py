"""A graph, as ops and the edges between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from geattr._data_type import DataType
from geattr._errors import (
    AmbiguousNameError,
    GeAttrError,
    MissingError,
    RangeError,
    short_repr,
    wrong_type,
)
from geattr._generated.ge.messages import GraphDef, ModelDef, OpDef, TensorDef
from geattr._graph import building, references
from geattr._graph.building import Source
from geattr._graph.edges import Edge, Link, data_inputs, links_of
from geattr._graph.names import OpIndex, names_in, scan
from geattr._graph.reach import reached
from geattr._graph.walk import is_a
from geattr.runtime import Values
from geattr.runtime.ops import OpView

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_ViewT = TypeVar("_ViewT", bound=OpView)


class Graph:
    """A live view of a `GraphDef`. An op is given by its name, or as the graph's own `OpDef`."""

    def __init__(self, graph_def: GraphDef | None = None, model: ModelDef | None = None) -> None:
        """View a graph, or start an empty one. With its `model`, edits reach that model too."""
        graph_def = GraphDef() if graph_def is None else graph_def
        if not is_a(graph_def, GraphDef):
            raise wrong_type("a GraphDef", graph_def)
        self.graph_def = graph_def
        """The message, which is the only store."""
        self.model = model
        """The model that the graph is in, if it is known."""
        self._index = OpIndex()

    def __reduce__(self) -> tuple[object, ...]:
        """A copy keeps its model, and so its subgraphs, and is still one of that model's graphs."""
        for position, listed in enumerate(self.model.graph if self.model else ()):
            if listed is self.graph_def:
                return _listed_graph, (self.model, position)
        return type(self), (self.graph_def, self.model)

    def __repr__(self) -> str:
        return f"<Graph {self.name!r}, of {len(self.graph_def.op)} ops>"

    def __iter__(self) -> Iterator[OpDef]:
        """Yield the ops. The graph may be edited meanwhile."""
        return iter(self.graph_def.op[:])

    def __contains__(self, name: object) -> bool:
        """Return whether an op has that name, or is that very `OpDef`."""
        if isinstance(name, str):
            return name in names_in(self.graph_def)
        return any(op is name for op in self)

    @property
    def name(self) -> str:
        """The graph's name."""
        return self.graph_def.name

    def op(self, op: OpDef | str) -> OpDef:
        """Return the op of exactly that name. An `OpDef` comes back only if it is the graph's."""
        return self._own(op)

    def producers(self, op: OpDef | str) -> list[Edge]:
        """Return the edges that end at an op, in the order of its inputs."""
        target = self.op(op)
        return [self._edge(self._find, target, link) for link in links_of(target)]

    def consumers(self, op: OpDef | str) -> list[Edge]:
        """Return the edges that start at an op, in the order of the graph's ops."""
        source = self.op(op)
        name = source.name
        return [
            Edge(source, link.source.output, target, link.input)
            for target in self
            if name in " ".join(target.input[:])  # This spares most ops the parsing.
            for link in links_of(target)
            if link.source.op == name
        ]

    def edges(self) -> list[Edge]:
        """Return every edge, in linear time."""
        ops, names = self.graph_def.op[:], names_in(self.graph_def)
        counts = Counter(names)
        unique = {name: op for name, op in zip(names, ops, strict=True) if counts[name] == 1}

        def find(name: str) -> OpDef:
            return unique[name] if name in unique else self._scan(name)

        return [self._edge(find, target, link) for target in ops for link in links_of(target)]

    def around(self, op: OpDef | str, hops: int = 1) -> list[OpDef]:
        """Return an op and those within so many data edges of it, in the graph's order."""
        centre = self.op(op).name
        if type(hops) is not int or hops < 0:
            raise RangeError(f"expected a number of hops from 0 up, found {short_repr(hops)}")
        forward = self._data_steps()
        near = reached(centre, [*forward, *((there, here) for here, there in forward)], hops)
        return [each for each in self if each.name in near]

    def between(self, first: OpDef | str, last: OpDef | str) -> list[OpDef]:
        """Return the ops on any path of data from one op to another, in the graph's order."""
        start, end, forward = self.op(first).name, self.op(last).name, self._data_steps()
        after = reached(start, forward)
        if end not in after:
            raise MissingError(f"no data flows from it to op {end!r}").at(self._place(start))
        on_the_way = after & reached(end, ((there, here) for here, there in forward))
        return [op for op in self if op.name in on_the_way]

    def input(
        self, name: str, data_type: DataType, shape: Values[int], layout: str = "ND"
    ) -> OpView:
        """Add a Data op as the graph's next input. A size of -1 is unknown."""
        self._check_free(name)
        return building.add_input(self, name, data_type, shape, layout)

    def constant(
        self, name: str, value: TensorDef | ArrayLike, layout: str | None = None
    ) -> OpView:
        """Add a Const op that holds a copy of an array or of a `TensorDef`."""
        self._check_free(name)
        return building.add_constant(self, name, value, layout)

    def add(
        self,
        name: str,
        op: _ViewT,
        /,
        *,
        output_counts: Mapping[str, int] | None = None,
        subgraphs: Mapping[str, str | Sequence[str]] | None = None,
        **inputs: Source | Sequence[Source] | None,
    ) -> _ViewT:
        """Add a copy of a typed op, with its inputs by port name, and return a view of the copy.

        `output_counts` gives the size of each dynamic output, and `subgraphs` names its graphs.
        """
        self._check_free(name)
        return building.add_op(self, name, op, inputs, output_counts, subgraphs)

    def output(self, *sources: Source) -> OpDef:
        """Make these the graph's next outputs, and return its NetOutput op."""
        return building.add_outputs(self, sources)

    def rename(self, op: OpDef | str, name: str) -> None:
        """Rename an op. Its edges, and every field that names it, follow.

        To part two ops of one name, give one as an `OpDef`. The edges stay with the other.
        """
        names = names_in(self.graph_def)
        renamed = op if not isinstance(op, str) and op in self else self._own(op, self._scan)
        if name == renamed.name:
            return
        self._check_new_name(name, is_taken=name in names)
        self._index = OpIndex()  # The old index knows the op by its old name.
        if names.count(renamed.name) > 1:
            renamed.name = name
        else:
            references.rename(self.graph_def, self.model, renamed, name)

    def remove(self, op: OpDef | str) -> None:
        """Remove an op and its subgraphs, and leave no edge that names it.

        If the op has one data input, that feeds the consumers of its first output from now on.
        Its other consumers are left with an input that is not connected.
        """
        references.remove(self.graph_def, self.model, self._own(op, self._scan))

    def _data_steps(self) -> list[tuple[str, str]]:
        return [(port.op, op.name) for op in self for port in data_inputs(op) if port]

    def _find(self, name: str) -> OpDef:
        return self._index.find([self.graph_def], name, self.name).op

    def _scan(self, name: str) -> OpDef:
        return scan([self.graph_def], name, self.name).op

    def _own(self, op: OpDef | str, find: Callable[[str], OpDef] | None = None) -> OpDef:
        """Return the graph's op, and refuse a namesake from another graph."""
        find = find or self._find
        if isinstance(op, str):
            return find(op)
        if not is_a(op, OpDef):
            raise wrong_type("an op's name or an OpDef", op)
        if find(op.name) is not op:
            problem = "this OpDef is a copy, or is of another graph; give its name instead"
            raise MissingError(problem).at(self._place(op.name))
        return op

    def _check_free(self, name: str) -> None:
        is_taken = isinstance(name, str) and self._index.is_taken(self.graph_def, name)
        self._check_new_name(name, is_taken=is_taken)

    def _check_new_name(self, name: str, *, is_taken: bool) -> None:
        if not isinstance(name, str):
            raise wrong_type("an op's name", name)
        if not name or name.encode(errors="replace").decode() != name:
            raise RangeError(f"expected an op's name as text that is not empty, found {name!r}")
        if is_taken:
            raise AmbiguousNameError("another op has this name already", self._place(name))

    def _edge(self, find: Callable[[str], OpDef], target: OpDef, link: Link) -> Edge:
        try:
            return Edge(find(link.source.op), link.source.output, target, link.input)
        except GeAttrError as error:
            error.place = f"input[{link.position}], op {link.source.op!r}"
            raise error.at(self._place(target.name)) from None

    def _place(self, op: str) -> str:
        return f"graph {self.name!r}, op {op!r}" if self.name else f"op {op!r}"


def _listed_graph(model: ModelDef, position: int) -> Graph:
    return Graph(model.graph[position], model)
