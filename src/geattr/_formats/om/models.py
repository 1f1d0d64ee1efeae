"""The models in a container, each with its weights and kernels."""

from __future__ import annotations

from typing import TYPE_CHECKING

from google.protobuf.message import DecodeError

from geattr._formats.binary import check_size, has_unknown_fields, model_of_graph, parse_model
from geattr._formats.interface import Contents, StoredModel
from geattr._formats.om.compression import Tables, drop_tables, expand, tables_of
from geattr._formats.om.header import VERSION_2, Header, damaged, read_header
from geattr._formats.om.partitions import Partition, read_tables
from geattr._generated.ge.messages import AttrDef, ModelDef
from geattr._graph import attributes_in
from geattr._wire import DELIMITED, field_key, split_fields

if TYPE_CHECKING:
    from geattr._formats.stretch import Stretch

MAX_FLOW_DEPTH = 8

# The fields of GE's SubmodelDef that hold or name a model.
_OM_DATA, _GRAPH, _OM_FILE = 3, 4, 9

_KERNEL_PARTITIONS = ("TBE_KERNELS", "CUST_AICPU_KERNELS")
_BAD_MODEL_DEF = str(damaged("its MODEL_DEF partition is no ModelDef"))
_MOBILE_ROWS_KEY = field_key(AttrDef.DT_FIELD_NUMBER, DELIMITED)
_ROWS_KEY = field_key(AttrDef.LIST_LIST_FLOAT_FIELD_NUMBER, DELIMITED)


def read_om(file: Stretch, model_class: type[ModelDef]) -> Contents:
    """Read the models of a file. Its weights and kernels stay where they are."""
    file = file.kept()
    return _Reader(file, model_class).container(file, depth=0)


class _Reader:
    def __init__(self, file: Stretch, model_class: type[ModelDef]) -> None:
        self._file, self._model_class = file, model_class

    def container(self, container: Stretch, depth: int) -> Contents:
        """Read a container, and those that are nested in it."""
        header = read_header(container)
        tables = read_tables(container, header)
        root, root_tables = self._model(header, tables[0], [])
        graph_names = {graph.name for graph in root.model.graph}
        models = [root]
        for table in tables[1:]:
            stored, _ = self._model(header, table, root_tables)
            models.append(stored._replace(repeats_root=stored.model.graph[0].name in graph_names))

        partitions = [partition for table in tables for partition in table]
        external_models: list[str] = []
        for partition in partitions:
            if partition.name == "FLOW_SUBMODEL":
                nested = self._submodel(self._data(partition), depth + 1)
                models += nested.models
                external_models += nested.external_models
        return Contents(
            models,
            header=header,
            partitions=partitions,
            data=self._file,
            external_models=external_models,
        )

    def _data(self, partition: Partition) -> Stretch:
        return self._file[partition.offset : partition.offset + partition.size]

    def _parse(self, wire: bytes) -> ModelDef:
        return parse_model(wire, _BAD_MODEL_DEF, self._model_class)

    def _model(
        self, header: Header, table: list[Partition], root_tables: list[Tables]
    ) -> tuple[StoredModel, list[Tables]]:
        # Of several partitions of one type, GE takes the first.
        data = {partition.name: self._data(partition) for partition in reversed(table)}
        check_size(len(data["MODEL_DEF"]))
        wire = data["MODEL_DEF"].read()
        model = self._parse(wire)
        own_tables = tables_of(model)
        if own_tables or root_tables:
            model = self._parse(expand(wire, own_tables + root_tables))
            drop_tables(model)
        may_be_mobile = header.version < VERSION_2
        if may_be_mobile and has_unknown_fields(wire, self._model_class):
            _renumber_mobile_rows(model)
        kernels = [data[name] for name in _KERNEL_PARTITIONS if name in data]
        weights = data.get("WEIGHTS_DATA")
        return StoredModel(
            model, table, weights, kernels, runs_held_graphs=may_be_mobile
        ), own_tables

    def _submodel(self, submodel: Stretch, depth: int) -> Contents:
        if depth > MAX_FLOW_DEPTH:
            raise damaged(f"flow models nest more than {MAX_FLOW_DEPTH} deep")
        try:
            fields = dict(split_fields(submodel))
        except DecodeError:
            raise damaged("a FLOW_SUBMODEL partition is no SubmodelDef") from None
        if fields.get(_OM_DATA):
            return self.container(fields[_OM_DATA], depth)
        models, files = [], []
        if _GRAPH in fields:
            models.append(StoredModel(self._parse(model_of_graph(fields[_GRAPH].read()))))
        if fields.get(_OM_FILE):
            files.append(fields[_OM_FILE].read().decode(errors="surrogateescape"))
        return Contents(models, external_models=files)


def _renumber_mobile_rows(model: ModelDef) -> None:
    """HiAI's schema keeps `list_list_float` under the number that GE's gives to `dt`."""
    for attr in attributes_in(model):
        if attr.WhichOneof("value") is not None:
            continue
        wire = attr.SerializeToString()
        if wire.startswith(_MOBILE_ROWS_KEY):
            try:
                attr.ParseFromString(_ROWS_KEY + wire.removeprefix(_MOBILE_ROWS_KEY))
            except DecodeError:
                attr.ParseFromString(wire)
