"""Accessors: on an op with ten attributes, and on an ONNX node with five"""

import importlib
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import numpy as np
from onnx import AttributeProto, NodeProto, helper

import geattr
from benchmarks.inputs import CONV_ATTRS
from benchmarks.timing import Row, best
from geattr import domi, tensors

RAW, BY_HAND, ONNX = "unchecked protobuf", "hand-written getter", "onnx.helper"

Peer = tuple[str, str, dict[str, float]]
"""A peer's name, its statement, and our target against it."""


def by_hand(op: geattr.OpDef, key: str) -> int | None:
    """The getter that a careful user writes."""
    if key not in op.attr:
        return None
    attr = op.attr[key]
    if attr.WhichOneof("value") != "i":
        raise TypeError(key)
    return attr.i


def never_inserting(op: geattr.OpDef, key: str) -> int | None:
    """The least that any function can do without inserting the key. It checks no kind."""
    attrs = op.attr
    return attrs[key].i if key in attrs else None


def onnx_overwrite(node: NodeProto, key: str, value: object) -> None:
    """Replace an attribute as onnx's users do, but deleting by index, which beats `remove`."""
    attrs = node.attribute
    for index, attr in enumerate(attrs[:]):
        if attr.name == key:
            del attrs[index]
            break
    attrs.append(helper.make_attribute(key, value))


def raw_set_list(op: geattr.OpDef, key: str, values: list[int]) -> None:
    """Store a tagged list of ints, with no check."""
    stored = op.attr[key].list
    stored.val_type = stored.VT_LIST_INT
    stored.i[:] = values


def rows(work: str, ours: str, *peers: Peer, names: dict[str, object]) -> Iterator[Row]:
    our_time, *times = best(ours, *(statement for _, statement, _ in peers), **names)
    for (peer, _, target), time in zip(peers, times, strict=True):
        yield Row(work, our_time, peer, time, **target)


def public_names(module: ModuleType, prefix: str = "") -> dict[str, object]:
    return {prefix + name: getattr(module, name) for name in module.__all__}


def small_values() -> Iterator[Row]:
    op, old = geattr.OpDef(), domi.OpDef()
    for each in (op, old):
        geattr.AttrHolder(each).update(CONV_ATTRS)
    node = helper.make_node("Conv", [], [], **CONV_ATTRS)
    names = {**globals(), **public_names(geattr), **public_names(domi, "domi_")}
    names |= {"op": op, "old": old, "node": node, "make": helper.make_attribute}
    names["onnx_get"] = helper.get_node_attr_value
    cases: list[tuple] = [
        (
            "get an int",
            'get_op_attr_int(op, "groups")',
            (RAW, 'op.attr["groups"].i', {"at_most": 1.4}),
            ("a function with only `in`", 'never_inserting(op, "groups")', {}),
            (BY_HAND, 'by_hand(op, "groups")', {"faster": 1.8}),
            (ONNX, 'onnx_get(node, "groups")', {"faster": 8}),
        ),
        (
            "get a zero",
            'get_op_attr_int(op, "offset_x")',
            (RAW, 'op.attr["offset_x"].i', {}),
            (BY_HAND, 'by_hand(op, "offset_x")', {}),
        ),
        ("get a missing key, with a default", 'get_op_attr_int(op, "absent", None)', (BY_HAND, 'by_hand(op, "absent")', {})),
        ("get a str", 'get_op_attr_str(op, "padding")', (RAW, 'op.attr["padding"].s.decode()', {"at_most": 1.4})),
        ("get an int, domi", 'domi_get_op_attr_int(old, "groups")', (RAW, 'old.attr["groups"].i', {"at_most": 1.4})),
        (
            "get 4 ints",
            'get_op_attr_list_int(op, "strides")',
            (RAW, 'op.attr["strides"].list.i[:]', {"at_most": 1.5}),
            (ONNX, 'onnx_get(node, "strides")', {"faster": 5}),
        ),
        ("get 4 ints, domi", 'domi_get_op_attr_list_int(old, "strides")', (RAW, 'old.attr["strides"].list.i[:]', {"at_most": 1.5})),
        ("get one element", 'get_op_attr_list_item_int(op, "strides", 2)', (RAW, 'op.attr["strides"].list.i[2]', {})),
        ("set an int", 'add_op_attr_int(op, "groups", 2)', (RAW, 'op.attr["groups"].i = 2', {"at_most": 1.6})),
        ("set an int, domi", 'domi_add_op_attr_int(old, "groups", 2)', (RAW, 'old.attr["groups"].i = 2', {"at_most": 1.6})),
        (
            "set 4 ints",
            'set_op_attr_list_int(op, "list", [1, 1, 2, 2])',
            (RAW, 'raw_set_list(op, "raw list", [1, 1, 2, 2])', {}),
            (ONNX, 'make("list", [1, 1, 2, 2])', {"faster": 2}),
        ),
        ("append an int", 'add_op_attr_list_int(op, "pads", 1)', (RAW, 'op.attr["dilations"].list.i.append(1)', {})),
        ("`AttrValue(3)`", "AttrValue(3)", (ONNX, 'make("k", 3)', {"faster": 1})),
        ("`AttrValue([1, 2, 3, 4])`", "AttrValue([1, 2, 3, 4])", (ONNX, 'make("k", [1, 2, 3, 4])', {"faster": 1})),
    ]  # fmt: skip
    for case in cases:
        yield from rows(*case, names=names)


def large_values() -> Iterator[Row]:
    generator = np.random.default_rng(0)
    names = public_names(geattr) | {
        "make": helper.make_attribute,
        "INTS": AttributeProto.INTS,
        "FLOATS": AttributeProto.FLOATS,
        "ints": list(range(100_000)),
        "floats": [n / 7 for n in range(100_000)],
        "int_array": generator.integers(0, 1_000_000, 1_000_000),
        "signed_array": generator.integers(-1000, 1000, 1_000_000),
        "float_array": generator.random(1_000_000, np.float32),
        "tensor": tensors.from_array(np.ones(16 << 20, np.float32)),
    }
    # onnx is quickest with a list of Python values, and when it is told their type.
    for work, kind, ours, theirs, faster in [
        ("set 100,000 ints", "int", "ints", "ints", 2),
        ("set 100,000 floats", "float", "floats", "floats", 2),
        ("set an array of 1,000,000 float32", "float", "float_array", "float_array.tolist()", 10),
        ("set an array of 1,000,000 ints", "int", "int_array", "int_array.tolist()", 10),
        ("the same, half of them negative", "int", "signed_array", "signed_array.tolist()", 10),
    ]:
        yield from rows(
            work,
            f'set_op_attr_list_{kind}(OpDef(), "k", {ours})',
            (ONNX, f'make("k", {ours})', {"faster": faster}),
            (f"{ONNX}, given a list and its type", f'make("k", {theirs}, attr_type={kind.upper()}S)', {}),
            names=names,
        )  # fmt: skip
    yield from rows(
        "store a 64 MB tensor",
        'add_op_attr_tensor(OpDef(), "k", tensor)',
        ("one `CopyFrom`", 'OpDef().attr["k"].t.CopyFrom(tensor)', {"at_most": 1.25}),
        names=names,
    )


def on_onnx_nodes(folder: Path) -> Iterator[Row]:
    generate = [sys.executable, "-m", "geattr", "generate", "--table", "onnx", "--out", "onnxattr"]
    subprocess.run(generate, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    sys.path.append(str(folder))
    attrs = {"dilations": [1, 1], "group": 1, "kernel_shape": [3, 3], "pads": [1, 1, 1, 1], "strides": [2, 2]}  # fmt: skip
    names = public_names(importlib.import_module("onnxattr")) | {
        "node": helper.make_node("Conv", [], [], **attrs),
        "theirs": helper.make_node("Conv", [], [], **attrs),
        "onnx_get": helper.get_node_attr_value,
        "onnx_overwrite": onnx_overwrite,
    }
    for work, ours, theirs, faster in [
        ("get an int", 'get_node_attr_int(node, "group")', 'onnx_get(node, "group")', 1.5),
        ("get 4 ints", 'get_node_attr_list_int(node, "pads")', 'onnx_get(node, "pads")', 2),
        ("overwrite an int", 'add_node_attr_int(node, "group", 2)', 'onnx_overwrite(theirs, "group", 2)', 2),
        ("overwrite 2 ints", 'set_node_attr_list_int(node, "strides", [1, 1])', 'onnx_overwrite(theirs, "strides", [1, 1])', 2),
    ]:  # fmt: skip
        yield from rows(f"ONNX: {work}", ours, (ONNX, theirs, {"faster": faster}), names=names)


def run(folder: Path) -> Iterator[Row]:
    yield from small_values()
    yield from large_values()
    yield from on_onnx_nodes(folder)
