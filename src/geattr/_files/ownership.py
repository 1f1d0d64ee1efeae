"""Which constants came with which file.

An offset or a relative path means something only in the file that it was loaded from. Two builds
of one network have equal ops and different weights, so no comparison can tell their ops apart.
We therefore remember the very message objects that were loaded. Protobuf copies a message whenever
it is appended or assigned, so an op that was brought in from elsewhere never has those objects.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from geattr._errors import GeAttrError
from geattr._files.compiled import compiled_graphs
from geattr._files.constants import (
    FILE_CONSTANT,
    FileReference,
    Span,
    file_reference,
    is_constant,
    is_external,
    merged_span,
)
from geattr._generated import keys
from geattr._graph import graphs_in, listed_graphs

if TYPE_CHECKING:
    from google.protobuf.message import Message

    from geattr._files.weight_files import WeightFolder
    from geattr._formats import StoredModel, Stretch
    from geattr._generated.ge.messages import GraphDef, ModelDef, OpDef, TensorDescriptor

_FILE_CONSTANT_KEYS = (keys.LOCATION, keys.FILE_PATH, "dtype")


class Origin(NamedTuple):
    """A constant as it was loaded."""

    folder: WeightFolder
    block: Stretch | None
    """The block of weights that its offset counts from."""
    graph: str
    op: str
    pointer: Span | FileReference | None
    data_beside_file: bytes = b""
    """The inline data of a Const that also names a file. If that changes, the user replaced it."""


class _Clue(NamedTuple):
    """What a copy of a constant may still have in common with it."""

    pointer: Span | FileReference | None
    graph: str | None
    op: str | None

    def with_weaker_ones(self) -> tuple[_Clue, _Clue, _Clue, _Clue]:
        pointer, graph, op = self
        return (
            self,
            _Clue(pointer, graph, None),
            _Clue(pointer, None, op),
            _Clue(pointer, None, None),
        )


class Ownership:
    """The origins of the constants of some models."""

    def __init__(self, models: Sequence[ModelDef]) -> None:
        """Start with no known origin."""
        self._models = models
        self._origins: dict[int, tuple[Message, Origin]] = {}
        """By the `id` of a witness, which is kept so that nothing else can get that `id`."""
        self._unsearched: list[tuple[ModelDef, WeightFolder]] = []

    def claim_loaded(self, models: Sequence[StoredModel], folder: WeightFolder) -> None:
        """Record the constants of models that were just read."""
        for graph, _, compiled_into in compiled_graphs(models):
            self._claim(graph, folder, compiled_into.weights)
        # The search for graphs in attributes is slow, so a model with no block of weights, where
        # no offset could be misread, puts it off until it is needed.
        self._unsearched = [
            (stored.model, folder)
            for stored in models
            if stored.weights is None and not stored.runs_held_graphs
        ]

    def claim_copies(self, source: Ownership) -> None:
        """Give each constant the origin of the one in `source` that it is a copy of."""
        source._search_attributes()
        # Each clue maps to one origin for each folder or block of weights that it could mean.
        index: dict[_Clue, dict[object, Origin]] = defaultdict(dict)
        for _, origin in source._origins.values():
            for clue in _Clue(origin.pointer, origin.graph, origin.op).with_weaker_ones():
                index[clue][origin.folder, origin.block] = origin
        for graph, op in self._constants():
            clues = _Clue(_pointer(op), graph.name, op.name).with_weaker_ones()
            exact, same_graph, same_name, any_name = (index[clue] for clue in clues)
            # The op may have been renamed or moved. If that leaves a choice, it has no origin.
            if len(found := exact or (same_graph | same_name) or any_name) == 1:
                self._record(op, *found.values())

    def of_tensor(self, op: OpDef) -> Origin | None:
        """Return the origin of an op's tensor, if that very tensor was loaded."""
        return self._find(_tensor_witnesses(op))

    def of_op(self, op: OpDef) -> Origin | None:
        """Return the origin of a constant, if it was loaded, even if it was edited since."""
        return self._find(_witnesses(op))

    def __getstate__(self) -> tuple[object, ...]:
        """A copy has new objects, so the origins go by their witnesses' order."""
        self._search_attributes()
        entries = (self._origins.get(id(witness)) for witness in self._all_witnesses())
        return self._models, [entry and entry[1] for entry in entries]

    def __setstate__(self, state: tuple[Sequence[ModelDef], list[Origin | None]]) -> None:
        self._models, origins = state
        self._unsearched = []
        pairs = zip(self._all_witnesses(), origins, strict=True)
        self._origins = {id(witness): (witness, origin) for witness, origin in pairs if origin}

    def _find(self, witnesses: list[Message]) -> Origin | None:
        if not any(id(witness) in self._origins for witness in witnesses):
            self._search_attributes()
        return next((self._origins[id(w)][1] for w in witnesses if id(w) in self._origins), None)

    def _search_attributes(self) -> None:
        while self._unsearched:
            model, folder = self._unsearched.pop()
            listed = {placed.path for placed in listed_graphs(model)}
            for placed in graphs_in(model):
                if placed.path not in listed:
                    self._claim(placed.graph, folder, None)

    def _claim(self, graph: GraphDef, folder: WeightFolder, block: Stretch | None) -> None:
        graph_name = graph.name
        for op in filter(is_constant, graph.op[:]):
            if is_external(op):
                data = op.attr[keys.VALUE].t.data if keys.VALUE in op.attr else b""
                self._record(op, Origin(folder, block, graph_name, op.name, _pointer(op), data))
            elif keys.VALUE in (attrs := op.attr):  # Nearly all are like this, so it is kept quick.
                desc = attrs[keys.VALUE].t.desc
                # Protobuf 3.20's MergeFrom frees a message that is still held, so hold few.
                if span := _span(desc):
                    self._origins[id(desc)] = desc, Origin(folder, block, graph_name, op.name, span)

    def _record(self, op: OpDef, origin: Origin) -> None:
        for witness in _witnesses(op):
            self._origins[id(witness)] = witness, origin

    def _constants(self) -> Iterator[tuple[GraphDef, OpDef]]:
        graphs = (placed.graph for model in self._models for placed in graphs_in(model))
        return ((graph, op) for graph in graphs for op in filter(is_constant, graph.op[:]))

    def _all_witnesses(self) -> Iterator[Message]:
        return (witness for _, op in self._constants() for witness in _witnesses(op))


def _tensor_witnesses(op: OpDef) -> list[Message]:
    if keys.VALUE in op.attr and (value := op.attr[keys.VALUE]).HasField("t"):
        return [value.t.desc]
    return []


def _witnesses(op: OpDef) -> list[Message]:
    """Return the parts of a constant that show where it came from.

    The op itself would not do, since it stays the same object when another is copied over it.
    """
    names = _FILE_CONSTANT_KEYS if op.type == FILE_CONSTANT else (keys.LOCATION,)
    attrs = op.attr
    return _tensor_witnesses(op) + [attrs[name] for name in names if name in attrs]


def _pointer(op: OpDef) -> Span | FileReference | None:
    if not is_external(op):
        return _span(op.attr[keys.VALUE].t.desc) if keys.VALUE in op.attr else None
    try:
        return file_reference(op)
    except GeAttrError:
        return None


def _span(desc: TensorDescriptor) -> Span | None:
    try:
        return merged_span(desc)
    except GeAttrError:
        return None  # The file still loads. The error comes when this op's data is asked for.
