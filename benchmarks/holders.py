"""Holders, records and paths"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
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
    yield from _paths()


def _in_onnx(op: geattr.OpDef, key: str) -> AttributeProto:
    value = AttrHolder(op)[key]
    if value == []:
        strings = AttrHolder(op).value(key).value_type is geattr.ValueType.LIST_STRING
        attr_type = AttributeProto.STRINGS if strings else AttributeProto.INTS
        return helper.make_attribute(key, value, attr_type=attr_type)
    return helper.make_attribute(
        key, 0 if isinstance(value, Message) else value
    )  # It has no NamedAttrs.


def _holders() -> Iterator[Row]:
    ops = list(geattr.load(corpus(RESNET)).ops())
    nodes = [NodeProto(attribute=[_in_onnx(op, key) for key in op.attr]) for op in ops]
    bare = [geattr.OpDef(attr=dict(op.attr)) for op in ops]
    ours, onnx, as_dict, our_json, as_json = best(
        lambda: [AttrHolder(op).to_dict() for op in ops],
        lambda: [{a.name: helper.get_attribute_value(a) for a in node.attribute} for node in nodes],
        lambda: [json_format.MessageToDict(op) for op in bare],
        lambda: [AttrHolder(op).dump_json() for op in ops],
        lambda: [json.dumps(json_format.MessageToDict(op)) for op in bare],
    )
    yield Row("`to_dict`, all ops of ResNet-50", ours, "onnx.helper", onnx, faster=1)
    yield Row("`to_dict`, all ops of ResNet-50", ours, "`MessageToDict`", as_dict, faster=5)
    yield Row("`dump_json`, all ops of ResNet-50", our_json, "`MessageToDict` and json", as_json)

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
    yield Row(f"holder: set an int{schema}", set_, "onnx.helper", onnx_set)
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


def _paths() -> Iterator[Row]:
    layer = SimpleNamespace(attn=SimpleNamespace(heads=8))
    names = {
        "obj": SimpleNamespace(model=SimpleNamespace(layers=[layer], first=layer)),
        "model": geattr.load(corpus(RESNET)).model,
        "getattr_": geattr.getattr_,
        "setattr_": geattr.setattr_,
        "glom": glom,
    }
    times = best(
        'getattr_(obj, "model.layers[0].attn")',
        'glom.glom(obj, "model.layers.0.attn")',
        'setattr_(obj, "model.layers[0].size", 1)',
        'glom.assign(obj, "model.layers.0.size", 1)',
        """getattr_(model, 'graph[0].op["res5c_branch2c"].attr["strides"][-1]')""",
        'next(op for op in model.graph[0].op if op.name == "res5c_branch2c").attr["strides"].list.i[-1]',
        **names,
    )
    yield Row("get by a four-step path", times[0], "glom", times[1], faster=40)
    yield Row("set by a four-step path", times[2], "glom", times[3])
    yield Row("get by op name, in ResNet-50", times[4], "a loop over the ops", times[5])
