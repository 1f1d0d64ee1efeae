"""A model file, loaded. The work of each method is done in a module of its own."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, Generic, TypeVar, cast, overload

from geattr._errors import FormatError, wrong_type
from geattr._files.kernels import Kernel, kernels_in
from geattr._files.schemas import GraphT, ModelT, OpT
from geattr._files.search import Search
from geattr._files.source import Source
from geattr._files.wrapping import wrap
from geattr.runtime.ops import is_op

if TYPE_CHECKING:
    from pathlib import Path

    from google.protobuf.message import Message
    from numpy.typing import NDArray

    from geattr._files.weights import ConstLocation
    from geattr._formats import Format, Header, Omissions, Partition, Unknown
    from geattr._generated.ge.messages import GraphDef, ModelDef, OpDef, TensorDef
    from geattr._graph import Graph, PlacedGraph
    from geattr.runtime.ops import OpView

ViewT = TypeVar("ViewT", bound="OpView")


class ModelFile(Generic[ModelT, GraphT, OpT]):
    """The models of a file, as plain protobuf messages that are yours to read and change."""

    @overload
    def __init__(
        self: ModelFile[ModelDef, GraphDef, OpDef],
        model: ModelDef | Graph,
        *,
        weights_from: AnyModelFile | None = None,
    ) -> None: ...
    @overload
    def __init__(
        self: ModelFile[Any, Any, Any],
        model: Message | Source,
        *,
        weights_from: AnyModelFile | None = None,
    ) -> None: ...
    def __init__(self, model: object, *, weights_from: AnyModelFile | None = None) -> None:
        """Wrap a model that you built, or put a copy of a `Graph` into a new model.

        If its constants are copies of a loaded file's, give that file as `weights_from`.
        """
        if not isinstance(model, Source):
            model = wrap(model, weights_from._source if weights_from else None)
        self._source: Source = model
        self._contents, self._weights = model.contents, model.weights
        self._search = Search(model.contents)

    def __repr__(self) -> str:
        return f"<ModelFile {str(self.path or '') or self._contents.models[0].model.name!r}>"

    # What the file is.

    @property
    def path(self) -> Path | None:
        """The file that was loaded."""
        return self._source.path

    @property
    def format(self) -> str:
        """The name of the file's format, such as `"om"`, `"air"` or `"text"`."""
        return self._source.format.name

    @property
    def format_info(self) -> Format:
        """What that format is called in a report, and whether it can be written."""
        return self._source.format

    @property
    def unknowns(self) -> Sequence[Unknown]:
        """Each use, in a text file, of a field or an enum name that the schema lacks."""
        return self._contents.unknowns

    @property
    def unknown_names(self) -> Sequence[str]:
        """The names of those fields and enum values, each once."""
        return self._contents.unknown_names

    @property
    def omissions(self) -> Omissions:
        """What the file's format never records."""
        return self._contents.omissions

    @property
    def header(self) -> Header | None:
        """The header of an `.om`."""
        return self._contents.header

    @property
    def partitions(self) -> Sequence[Partition]:
        """The sections of an `.om`."""
        return self._contents.partitions

    @property
    def external_models(self) -> Sequence[str]:
        """The files in which a flow model keeps further models. They are not loaded."""
        return self._contents.external_models

    def partitions_of(self, model: int) -> Sequence[Partition]:
        """Return the sections of `models[model]`, even if it is nested in a flow model."""
        return self._contents.model_at(model).partitions

    def partition_chunks(self, partition: Partition) -> Iterator[bytes]:
        """Yield the bytes of a section of an `.om`, a megabyte at a time."""
        return self._contents.data_of(partition).chunks()

    # Its models, graphs and ops.

    @property
    def model(self) -> ModelT:
        """The root model."""
        return cast("ModelT", self._contents.models[0].model)

    @property
    def models(self) -> list[ModelT]:
        """The root, then a dynamic file's compiled subgraphs or a flow model's nested models."""
        return cast("list[ModelT]", [stored.model for stored in self._contents.models])

    def distinct_models(self) -> dict[int, ModelT]:
        """Return `models` by index, without the compiled subgraphs, which the root has too."""
        return cast("dict[int, ModelT]", dict(self._search.distinct_models))

    def graph(self, name: str | None = None) -> Graph:
        """Return the root graph, or the graph of that name, with its edges."""
        return self._search.graph(name)

    def graph_of(self, op: OpT | str) -> Graph:
        """Return the graph that an op is in."""
        return self._search.graph_of(self._op_def(op))

    def graphs(self) -> Iterator[GraphT]:
        """Yield every graph once, those held in attributes and in nested models too."""
        return (cast("GraphT", placed.graph) for placed in self.placed_graphs())

    def placed_graphs(self) -> Iterator[PlacedGraph]:
        """Like `graphs`, with each one's model and its attribute path from that model."""
        return self._search.placed_graphs()

    def ops(self) -> Iterator[OpT]:
        """Yield the ops of every graph."""
        for placed in self.placed_graphs():
            yield from cast("list[OpT]", placed.graph.op[:])

    def ops_of(self, view: type[ViewT]) -> Iterator[ViewT]:
        """Yield a typed view of each op of one type, such as `geattr.ops.Conv2D`."""
        wanted = view.prototype.type
        return (view.of(op) for op in cast("Iterator[OpDef]", self.ops()) if op.type == wanted)

    def op(self, name: str, graph: str | GraphT | Graph | None = None) -> OpT:
        """Return the op of exactly that name. If several graphs have one, say which graph."""
        return cast("OpT", self._search.op(name, cast("str | GraphDef | Graph | None", graph)))

    def locate(self, path: str, model: int | None = None) -> tuple[ModelT, str]:
        """Return a model and a path from it, given a path that may start with any `op["name"]`."""
        return cast("tuple[ModelT, str]", self._search.locate(path, model))

    # Its weights and kernels.

    def const_location(self, op: OpT | str) -> ConstLocation:
        """Return where a constant's bytes are and how many, without reading a file for them."""
        return self._weights.location(self._op_def(op))

    def const_data(self, op: OpT | str) -> memoryview:
        """Return a constant's bytes, wherever they are. `LeftOutError` means the file has none."""
        return memoryview(self._weights.read(self._op_def(op)))

    def const_array(self, op: OpT | str, *, original: bool = False) -> NDArray[Any]:
        """Return a constant as a NumPy array. It needs the `numpy` extra.

        The array is in the layout that is stored, or with `original` in the one before compilation.
        """
        constant = self._op_def(op)
        return self._weights.array(constant, self._search.readers_of(constant), original=original)

    def const_copy(self, op: OpT | str) -> OpT:
        """Return a copy of a constant that holds its own data, so that any graph can take it."""
        return cast("OpT", self._weights.copy(self._op_def(op)))

    def tensor_data(self, tensor: TensorDef) -> bytes:
        """Return the bytes of any tensor of the file, even if it is a constant's and has none."""
        constant = self._search.constant_with(tensor)
        return self._weights.inline(tensor) if constant is None else self._weights.read(constant)

    def kernels(self) -> list[Kernel]:
        """Return the compiled kernels whose binaries the file holds, in the order of their ops."""
        return kernels_in(self._contents)

    def save(
        self,
        path: str | os.PathLike[str] | BinaryIO,
        format: str | None = None,
        *,
        weights: bool = True,
        model: int | None = None,
        drop_unknown: bool = False,
    ) -> None:
        """Write the root model, or `models[model]`, to a binary stream or atomically to a file.

        `format` is `"air"` or `"text"`. Without it, the extension decides, or else the file's own.
        `weights` carries along the constants' data that lies outside the model.
        `drop_unknown` allows a save that cannot keep everything, such as fields that we lack.
        """
        from geattr._files.saving import save

        try:
            save(
                self._source, path, format, weights=weights, number=model, drop_unknown=drop_unknown
            )
        except FormatError as error:
            name = f" {os.fspath(path)}" if isinstance(path, str | os.PathLike) else ""
            raise error.at(f"cannot save{name}") from None

    def _op_def(self, op: OpT | str) -> OpDef:
        if isinstance(op, str):
            return self._search.op(op)
        if not is_op(op):
            raise wrong_type("an op's name or an OpDef", op)
        return op


AnyModelFile = ModelFile[Any, Any, Any]
"""A file with the messages of any copy of GE's schema."""
