"""Holders, records and paths"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace

import glom
from google.protobuf import json_format
from google.protobuf.message import Message
from onnx import AttributeProto, NodeProto, helper

import geattr
from benchmarks.inputs import CONV_ATTRS, RESNET, corpus
from benchmarks.timing import Row, best
from geattr import AttrHolder, domi, tile
from geattr._holders import attr_json

_INDEX = re.compile(r"\[(\d+)\]")


@dataclass
class Conv:
    strides: list[int]
    pads: list[int]
    groups: int
    data_format: str
    alpha: float = 1.0


def run(_: Path) -> Iterator[Row]:
    yield from _holders()
    for api in (geattr, domi):
        yield from _one_op(api)
        yield from _records(api)
    yield from _paths_on_objects()
    yield from _paths_on_messages()


def _in_onnx(op: geattr.OpDef, key: str) -> AttributeProto:
    value = AttrHolder(op)[key]
    if value == []:
        strings = AttrHolder(op).value(key).value_type is geattr.ValueType.LIST_STRING
        attr_type = AttributeProto.STRINGS if strings else AttributeProto.INTS
        return helper.make_attribute(key, value, attr_type=attr_type)
    # ONNX has no NamedAttrs.
    return helper.make_attribute(key, 0 if isinstance(value, Message) else value)


def _dump_with_cold_cache(ops: list[geattr.OpDef]) -> list[str]:
    attr_json._remembered.cache_clear()
    return [AttrHolder(op).dump_json() for op in ops]


def _holders() -> Iterator[Row]:
    ops = list(geattr.load(corpus(RESNET)).ops())
    nodes = [NodeProto(attribute=[_in_onnx(op, key) for key in op.attr]) for op in ops]
    bare = [geattr.OpDef(attr=dict(op.attr)) for op in ops]
    ours, onnx, as_dict, our_json, as_json = best(
        lambda: [AttrHolder(op).to_dict() for op in ops],
        lambda: [{a.name: helper.get_attribute_value(a) for a in node.attribute} for node in nodes],
        lambda: [json_format.MessageToDict(op) for op in bare],
        lambda: _dump_with_cold_cache(ops),
        lambda: [json.dumps(json_format.MessageToDict(op)) for op in bare],
    )
    yield Row("`to_dict`, all ops of ResNet-50", ours, "onnx.helper", onnx, faster=1)
    yield Row("`to_dict`, all ops of ResNet-50", ours, "`MessageToDict`", as_dict)
    yield Row(
        "`dump_json`, all ops of ResNet-50, cold cache",
        our_json,
        "`MessageToDict` and json",
        as_json,
    )

    ours, plain = best(tile.AttrHolder(CONV_ATTRS).dump_json, lambda: json.dumps(CONV_ATTRS))
    yield Row("tile holder: `dump_json`", ours, "`json.dumps`, unchecked", plain)


def _one_op(api: object) -> Iterator[Row]:
    op = api.OpDef()
    AttrHolder(op).update(CONV_ATTRS)
    names = {
        "op": op,
        "holder": AttrHolder(op),
        "getattr_": geattr.getattr_,
        "node": helper.make_node("Conv", [], [], **CONV_ATTRS),
        "helper": helper,
    }
    get, by_path, onnx_get, set_, onnx_set = best(
        'holder["groups"]',
        """getattr_(op, 'attr["groups"]')""",
        'helper.get_node_attr_value(node, "groups")',
        'holder["groups"] = 2',
        'helper.make_attribute("groups", 2)',
        **names,
    )
    schema = ", domi" if api is domi else ""
    yield Row(f"holder: get an int{schema}", get, "onnx.helper", onnx_get)
    yield Row(f"holder: set an int{schema}", set_, "onnx.helper", onnx_set, faster=1)
    yield Row(f"path: get an int{schema}", by_path, "onnx.helper", onnx_get)


def _records(api: object) -> Iterator[Row]:
    op = api.OpDef()
    AttrHolder(op).update(CONV_ATTRS)
    gets = """(
        get_op_attr_list_int(op, "strides"), get_op_attr_list_int(op, "pads"),
        get_op_attr_int(op, "groups"), get_op_attr_str(op, "data_format"),
        get_op_attr_float(op, "alpha", 1.0),
    )"""
    sets = """(
        set_op_attr_list_int(op, "strides", conv.strides), set_op_attr_list_int(op, "pads", conv.pads),
        add_op_attr_int(op, "groups", conv.groups), add_op_attr_str(op, "data_format", conv.data_format),
        add_op_attr_float(op, "alpha", conv.alpha),
    )"""
    names = {name: getattr(module, name) for module in (geattr, api) for name in module.__all__}
    names |= {"op": op, "Conv": Conv, "conv": geattr.read_attrs(op, Conv)}
    times = best("read_attrs(op, Conv)", f"Conv{gets}", "write_attrs(op, conv)", sets, **names)
    schema = ", domi" if api is domi else ""
    yield Row(
        f"`read_attrs`, 5 fields{schema}",
        times[0],
        "accessors and constructor",
        times[1],
        at_most=1.5,
    )
    yield Row(f"`write_attrs`, 5 fields{schema}", times[2], "accessors", times[3])


def _colossal_getattr(obj: object, path: str) -> object:
    """The method of ColossalAI's helper: split at dots, and search each piece for one index."""
    for piece in path.split("."):
        if index := _INDEX.search(piece):
            obj = getattr(obj, piece[: index.start()])[int(index[1])]
        else:
            obj = getattr(obj, piece)
    return obj


def _colossal_setattr(obj: object, path: str, value: object) -> None:
    parent, _, last = path.rpartition(".")
    obj = _colossal_getattr(obj, parent)
    if index := _INDEX.search(last):
        getattr(obj, last[: index.start()])[int(index[1])] = value
    else:
        setattr(obj, last, value)


def _paths_on_objects() -> Iterator[Row]:
    layer = SimpleNamespace(attn=SimpleNamespace(heads=8))
    names = {
        "obj": SimpleNamespace(model=SimpleNamespace(layers=[layer], first=layer)),
        "getattr_": geattr.getattr_,
        "setattr_": geattr.setattr_,
        "colossal_getattr": _colossal_getattr,
        "colossal_setattr": _colossal_setattr,
        "attrgetter": attrgetter,
        "prepared": attrgetter("model.first.attn.heads"),
        "glom": glom,
    }
    get, colossal_get, glom_get, set_, colossal_set, by_names, made_each_time, prepared = best(
        'getattr_(obj, "model.layers[0].attn")',
        'colossal_getattr(obj, "model.layers[0].attn")',
        'glom.glom(obj, "model.layers.0.attn")',
        'setattr_(obj, "model.layers[0].size", 1)',
        'colossal_setattr(obj, "model.layers[0].size", 1)',
        'getattr_(obj, "model.first.attn.heads")',
        'attrgetter("model.first.attn.heads")(obj)',
        "prepared(obj)",
        **names,
    )
    yield Row("get by a four-step path", get, "ColossalAI's method", colossal_get)
    yield Row("set by a four-step path", set_, "ColossalAI's method", colossal_set)
    yield Row("get by four names", by_names, "`attrgetter(path)(obj)`", made_each_time)
    yield Row("get by four names", by_names, "an `attrgetter` made earlier", prepared)
    yield Row("get by a four-step path", get, "glom", glom_get)


def _paths_on_messages() -> Iterator[Row]:
    graph = geattr.load(corpus(RESNET)).model.graph[0]
    names = {name: getattr(geattr, name) for name in ("getattr_", "hasattr_", "has_op_attr")}
    missing, accessor, by_name, no_name, *scans = best(
        """hasattr_(op, 'attr["absent"]')""",
        'has_op_attr(op, "absent")',
        """getattr_(graph, 'op["res5c_branch2c"].attr["strides"][-1]')""",
        """hasattr_(graph, 'op["absent"]')""",
        "[op.name for op in graph.op]",
        "[op.name for op in graph.op[:]]",
        graph=graph,
        op=geattr.getattr_(graph, 'op["res5c_branch2c"]'),
        **names,
    )
    scan = min(scans)
    yield Row("`hasattr_` of a missing attribute", missing, "`has_op_attr`", accessor, at_most=8)
    yield Row("get by op name, in ResNet-50", by_name, "a scan of the names", scan, at_most=2)
    yield Row("`hasattr_` of a missing op", no_name, "a scan of the names", scan, at_most=2)
