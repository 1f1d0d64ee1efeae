"""The models in a container, each with its weights."""

from __future__ import annotations

from google.protobuf.message import DecodeError

from geattr._formats.binary import has_unknown_fields, model_of_graph, parse_model
from geattr._formats.om.compression import Tables, drop_tables, expand, tables_of
from geattr._formats.om.container import (
    FLOW_SUBMODEL,
    MODEL_DEF,
    VERSION_2,
    WEIGHTS_DATA,
    Header,
    Partition,
    damaged,
    read_container,
)
from geattr._formats.source import Source, StoredModel
from geattr._generated.ge.messages import AttrDef, ModelDef
from geattr._graph import attributes_in
from geattr._wire import DELIMITED, field_key, split_fields

MAX_FLOW_DEPTH = 8

# The fields of GE's SubmodelDef that hold or name a model.
_OM_DATA, _GRAPH, _OM_FILE = 3, 4, 9

_BAD_MODEL_DEF = str(damaged("its MODEL_DEF partition is no ModelDef"))
_MOBILE_ROWS_KEY = field_key(AttrDef.DT_FIELD_NUMBER, DELIMITED)
_ROWS_KEY = field_key(AttrDef.LIST_LIST_FLOAT_FIELD_NUMBER, DELIMITED)


def read_om(data: memoryview, depth: int = 0) -> Source:
    """Read a container, and those nested in it. Weights stay views of `data`."""
    header, tables = read_container(data)
    root, root_tables = _read_model(data, header, tables[0], [])
    graph_names = {graph.name for graph in root.model.graph}
    models = [root]
    external_models: list[str] = []
    for table in tables[1:]:
        stored, _ = _read_model(data, header, table, root_tables)
        models.append(stored._replace(repeats_root=stored.model.graph[0].name in graph_names))

    partitions = [partition for table in tables for partition in table]
    for partition in partitions:
        if header.is_flow and partition.type == FLOW_SUBMODEL:
            nested = _read_submodel(_view(data, partition), depth + 1)
            models += nested.models
            external_models += nested.external_models
    return Source(models, "om", None, header, partitions, external_models)


def _view(data: memoryview, partition: Partition) -> memoryview:
    return data[partition.offset : partition.offset + partition.size]


def _read_model(
    data: memoryview, header: Header, table: list[Partition], root_tables: list[Tables]
) -> tuple[StoredModel, list[Tables]]:
    views = {
        each.type: _view(data, each) for each in reversed(table)
    }  # GE takes each type's first.
    model = parse_model(views[MODEL_DEF], _BAD_MODEL_DEF)
    own_tables = tables_of(model)
    if own_tables or root_tables:
        expanded = expand(bytes(views[MODEL_DEF]), own_tables + root_tables)
        model = parse_model(expanded, _BAD_MODEL_DEF)
        drop_tables(model)
    if header.version < VERSION_2 and has_unknown_fields(bytes(views[MODEL_DEF])):
        _renumber_mobile_rows(model)
    return StoredModel(model, views.get(WEIGHTS_DATA)), own_tables


def _read_submodel(submodel: memoryview, depth: int) -> Source:
    if depth > MAX_FLOW_DEPTH:
        raise damaged(f"flow models nest more than {MAX_FLOW_DEPTH} deep")
    try:
        fields = dict(split_fields(submodel))
    except DecodeError:
        raise damaged("a FLOW_SUBMODEL partition is no SubmodelDef") from None
    if fields.get(_OM_DATA):
        return read_om(fields[_OM_DATA], depth)
    graphs = [model_of_graph(bytes(fields[_GRAPH]))] if _GRAPH in fields else []
    files = [str(fields[_OM_FILE], "utf-8", "surrogateescape")] if fields.get(_OM_FILE) else []
    models = [StoredModel(parse_model(wire, _BAD_MODEL_DEF)) for wire in graphs]
    return Source(models, external_models=files)


def _renumber_mobile_rows(model: ModelDef) -> None:
    """HiAI's schema keeps `list_list_float` under the number that GE's gives to `dt`."""
    for attr in attributes_in(model):
        wire = b"" if attr.WhichOneof("value") else attr.SerializeToString()
        if wire.startswith(_MOBILE_ROWS_KEY):
            try:
                attr.ParseFromString(_ROWS_KEY + wire.removeprefix(_MOBILE_ROWS_KEY))
            except DecodeError:
                attr.ParseFromString(wire)
