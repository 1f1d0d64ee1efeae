"""Accessors, on an op with ten attributes"""

from collections.abc import Iterator
from pathlib import Path

from onnx import helper

import geattr
from benchmarks.inputs import CONV_ATTRS
from benchmarks.timing import Row, best
from geattr import domi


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


def run(_: Path) -> Iterator[Row]:
    op, old = geattr.OpDef(), domi.OpDef()
    for each in (op, old):
        geattr.AttrHolder(each).update(CONV_ATTRS)
    names = {
        **{name: getattr(geattr, name) for name in geattr.__all__},
        **{f"domi_{name}": getattr(domi, name) for name in domi.__all__},
        "op": op,
        "old": old,
        "by_hand": by_hand,
        "never_inserting": never_inserting,
        "node": helper.make_node("Conv", [], [], **CONV_ATTRS),
        "onnx_get": helper.get_node_attr_value,
        "onnx_make": helper.make_attribute,
        "ints": list(range(100_000)),
        "floats": [n / 7 for n in range(100_000)],
    }

    def rows(work: str, ours: str, *peers: tuple[str, str, dict[str, float]]) -> Iterator[Row]:
        our_time, *times = best(ours, *(statement for _, statement, _ in peers), **names)
        for (peer, _, target), time in zip(peers, times, strict=True):
            yield Row(work, our_time, peer, time, **target)

    raw, hand, onnx = "unchecked protobuf", "hand-written getter", "onnx.helper"
    yield from rows(
        "get an int",
        'get_op_attr_int(op, "groups")',
        (raw, 'op.attr["groups"].i', {"at_most": 1.4}),
        ("a function with only `in`", 'never_inserting(op, "groups")', {}),
        (hand, 'by_hand(op, "groups")', {"faster": 1.8}),
        (onnx, 'onnx_get(node, "groups")', {"faster": 8}),
    )
    yield from rows(
        "get a zero",
        'get_op_attr_int(op, "offset_x")',
        (raw, 'op.attr["offset_x"].i', {}),
        (hand, 'by_hand(op, "offset_x")', {}),
    )
    yield from rows(
        "get a missing key, with a default",
        'get_op_attr_int(op, "absent", None)',
        (hand, 'by_hand(op, "absent")', {}),
    )
    yield from rows(
        "get a str",
        'get_op_attr_str(op, "padding")',
        (raw, 'op.attr["padding"].s.decode()', {"at_most": 1.4}),
    )
    yield from rows(
        "get an int, domi",
        'domi_get_op_attr_int(old, "groups")',
        (raw, 'old.attr["groups"].i', {"at_most": 1.4}),
    )
    yield from rows(
        "get 4 ints",
        'get_op_attr_list_int(op, "strides")',
        (raw, 'list(op.attr["strides"].list.i)', {"faster": 1.4}),
        (onnx, 'onnx_get(node, "strides")', {"faster": 5}),
    )
    yield from rows(
        "get 4 ints, domi",
        'domi_get_op_attr_list_int(old, "strides")',
        (raw, 'list(old.attr["strides"].list.i)', {"faster": 1.4}),
    )
    yield from rows(
        "get one element",
        'get_op_attr_list_item_int(op, "strides", 2)',
        (raw, 'op.attr["strides"].list.i[2]', {}),
    )
    yield from rows(
        "set an int",
        'add_op_attr_int(op, "groups", 2)',
        (raw, 'op.attr["groups"].i = 2', {"at_most": 1.6}),
    )
    yield from rows(
        "set an int, domi",
        'domi_add_op_attr_int(old, "groups", 2)',
        (raw, 'old.attr["groups"].i = 2', {"at_most": 1.6}),
    )
    for work, kind, values in [
        ("set 4 ints", "int", "[1, 1, 2, 2]"),
        ("set 100,000 ints", "int", "ints"),
        ("set 100,000 floats", "float", "floats"),
    ]:
        yield from rows(
            work,
            f'set_op_attr_list_{kind}(op, "list", {values})',
            (onnx, f'onnx_make("list", {values})', {"faster": 2}),
        )
    yield from rows(
        "append an int",
        'add_op_attr_list_int(op, "pads", 1)',
        (raw, 'op.attr["dilations"].list.i.append(1)', {}),
    )
