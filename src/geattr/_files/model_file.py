"""A model file, loaded."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from geattr._errors import (
    AmbiguousNameError,
    FormatError,
    GeAttrError,
    MissingError,
    bad_index,
    wrong_type,
)
from geattr._files import weights as _weights
from geattr._formats import Source, StoredModel
from geattr._generated.ge.messages import GraphDef, ModelDef, OpDef
from geattr._graph import PlacedGraph, graphs_in
from geattr._paths import parse
from geattr.runtime import place_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from geattr._files.op_index import OpIndex, PlacedOp


class ModelFile:
    """The models of a file, as plain protobuf messages that are yours to read and change."""

    def __init__(self, model: ModelDef | Source) -> None:
        """Wrap a model that you built, to search it or save it. `load` opens a file."""
        if not isinstance(model, ModelDef | Source):
            raise wrong_type("a geattr.ModelDef", model)
        self._source = source = model if isinstance(model, Source) else Source([StoredModel(model)])
        self._stored = source.models
        self.path = source.path
        self.format = source.format
        self.header = source.header
        self.partitions = source.partitions
        self.external_models = source.external_models
        """The files in which a flow model keeps further models. They are not loaded."""
        self.unknown_names = source.unknown_names
        """The fields and enum names of a text dump that our schema lacks."""

    def __repr__(self) -> str:
        return f"<ModelFile {self.path or self.model.name!r}>"

    @property
    def model(self) -> ModelDef:
        """The root model."""
        return self._stored[0].model

    @property
    def models(self) -> list[ModelDef]:
        """The root, then a dynamic file's compiled subgraphs or a flow model's nested models."""
        return [stored.model for stored in self._stored]

    def graphs(self) -> Iterator[GraphDef]:
        """Yield every graph once, those held in attributes and in nested models too."""
        return (placed.graph for placed in self.placed_graphs())

    def ops(self) -> Iterator[OpDef]:
        """Yield the ops of every graph."""
        return (op for graph in self.graphs() for op in graph.op)

    def op(self, name: str, graph: str | GraphDef | None = None) -> OpDef:
        """Return the op of exactly that name. If several graphs have one, say which graph."""
        return self._find(name, graph)[1]

    def const_data(self, op: OpDef | str) -> memoryview:
        """Return a constant's bytes, wherever they are. Those in a file are mapped, not copied."""
        op = self.op(op) if isinstance(op, str) else op
        try:
            if _weights.is_external(op) and not ("value" in op.attr and op.attr["value"].t.data):
                if self.path is None:
                    raise FormatError("its data is in a file, and this model has no folder")
                return _weights.external_data(op, self.path.parent)
            tensor = _weights.tensor_of(op)
            if self.format == "om":
                merged = _weights.merged_data(tensor, self._stored, self._place_of(op))
                if merged is not None:
                    return merged
            return _weights.inline_data(tensor)
        except FormatError as error:
            raise error.at(place_of(op)) from None

    def const_array(self, op: OpDef | str) -> NDArray[Any]:
        """Return a constant as a NumPy array, in the layout it is stored in. Needs the extra."""
        from geattr.tensors import to_array

        op = self.op(op) if isinstance(op, str) else op
        data = self.const_data(op)
        try:
            return to_array(_weights.tensor_of(op), data)
        except GeAttrError as error:
            raise error.at(place_of(op)) from None

    def save(
        self,
        path: str | os.PathLike[str],
        format: Literal["air", "text"] | None = None,
        *,
        weights: bool = True,
        model: int | None = None,
        drop_unknown: bool = False,
    ) -> None:
        """Write the root model, or `models[model]`, atomically.

        Without `format`, the loaded file keeps its own, and any other takes its extension's.
        `weights` carries along the Const data that lies outside the model.
        `drop_unknown` allows a save that cannot keep what our schema lacks.
        """
        from geattr._files.saving import save

        try:
            save(
                self._source,
                Path(path),
                format,
                weights=weights,
                number=model,
                drop_unknown=drop_unknown,
            )
        except FormatError as error:
            raise error.at(f"cannot save {os.fspath(path)}") from None

    def placed_graphs(self) -> Iterator[PlacedGraph]:
        """Like `graphs`, with each one's model and its attribute path from that model."""
        for number, model in self.distinct_models().items():
            yield from graphs_in(model, number)

    def distinct_models(self) -> dict[int, ModelDef]:
        """Return `models` by index, less the compiled subgraphs, whose copy in the root GE runs."""
        return {n: each.model for n, each in enumerate(self._stored) if not each.repeats_root}

    def locate(self, path: str, model: int | None = None) -> tuple[ModelDef, str]:
        """Return a model and a path from it, given a path that may start with any `op["name"]`."""
        if model is not None and not -len(self._stored) <= model < len(self._stored):
            raise bad_index(model, len(self._stored)).at("models")
        match parse(path):
            case [(_, True, "op", _), (_, False, str(name), _), *_]:
                graph = None if model is None else self.models[model].graph[0]
                placed, _ = self._find(name, graph)
                return self.models[placed.model], f"{placed.path}.{path}"
        return self.models[model or 0], path

    @cached_property
    def _index(self) -> OpIndex:
        from geattr._files.op_index import OpIndex

        return OpIndex(self._stored)

    def _find(self, name: str, graph: str | GraphDef | None = None) -> PlacedOp:
        if not isinstance(name, str):
            raise wrong_type("an op's name", name)

        def wanted(found: PlacedOp) -> bool:
            held = found[0].graph
            if isinstance(graph, GraphDef):
                return held is graph
            return not self._stored[found[0].model].repeats_root and graph in (None, held.name)

        found = self._index.find(name, wanted)
        if len(found) == 1:
            return found[0]
        graph_name = graph.name if isinstance(graph, GraphDef) else graph
        place = f"op {name!r}" if graph is None else f"graph {graph_name!r}, op {name!r}"
        if found:
            names = list(dict.fromkeys(placed.graph.name for placed, _ in found))
            advice = f"say which graph: {names[:8]}" if names[1:] else f"all in graph {names[0]!r}"
            raise AmbiguousNameError(f"{len(found)} ops have this name; {advice}", place)
        if graph is None:
            raise MissingError("not found", name, self._index.names()).at(place)
        graphs = [each for each in self.graphs() if each.name == graph_name]
        if not graphs:
            names = [each.name for each in self.graphs()]
            raise MissingError("not found", str(graph_name), names).at(f"graph {graph_name!r}")
        raise MissingError("not found", name, [op.name for op in graphs[0].op]).at(place)

    def _place_of(self, op: OpDef) -> PlacedGraph:
        if len(self._stored) == 1:
            return PlacedGraph(self.model.graph[0], 0, "")  # One model has one set of weights.
        if found := self._index.find(op.name, lambda each: each[1] is op):
            return found[0][0]
        raise FormatError("it is not one of this file's ops, so its weights are unknown")
