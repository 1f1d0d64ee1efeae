"""Dataclasses to and from attributes."""

from __future__ import annotations

import enum
from dataclasses import InitVar, dataclass, field, make_dataclass
from typing import Annotated, Literal

import pytest

import geattr
from geattr import (
    DataType,
    IntWidth,
    NamedAttrs,
    OpDef,
    RecordError,
    ValueType,
    domi,
    read_attrs,
    write_attrs,
)
from support import op_with, parse, wire


class Mode(enum.Enum):
    SAME = "SAME"
    VALID = "VALID"


class Level(enum.IntEnum):
    LOW = 1


@dataclass(frozen=True)
class Pad:
    size: Annotated[int, IntWidth(8, signed=False)]


@dataclass
class Conv:
    strides: list[int]
    mode: Mode
    pad: Pad
    pads: list[Pad] = field(default_factory=list)
    groups: int = 1
    scale: float | None = None
    dtype: DataType = field(default=DataType.FLOAT, metadata={"key": "T"})
    window: tuple[int, int] = (1, 1)
    layout: Literal["NCHW", "NHWC"] = "NCHW"
    level: Level = Level.LOW
    ranges: list[list[int]] = field(default_factory=list)
    address: Annotated[int, IntWidth(64, signed=False)] = 0


CONV = Conv([1, 2], Mode.SAME, Pad(3), [Pad(4)], ranges=[[5]], address=2**64 - 1)
GE_LAYOUT = """
attr { key: "strides" value { list { i: [1, 2] val_type: VT_LIST_INT } } }
attr { key: "mode" value { s: "SAME" } }
attr { key: "pad" value { func { attr { key: "size" value { i: 3 } } } } }
attr { key: "pads" value { list {
    na { attr { key: "size" value { i: 4 } } } val_type: VT_LIST_NAMED_ATTRS } } }
attr { key: "groups" value { i: 1 } }
attr { key: "T" value { dt: 0 } }
attr { key: "window" value { list { i: [1, 1] val_type: VT_LIST_INT } } }
attr { key: "layout" value { s: "NCHW" } }
attr { key: "level" value { i: 1 } }
attr { key: "ranges" value { list_list_int { list_list_i { list_i: 5 } } } }
attr { key: "address" value { i: -1 } }
"""


def test_the_layout_is_ges():
    stored = parse(NamedAttrs, GE_LAYOUT)
    assert geattr.to_named_attrs(CONV) == stored
    assert geattr.from_named_attrs(stored, Conv) == CONV
    assert geattr.from_named_attrs(geattr.AttrValue(stored), Conv) == CONV


def test_defaults_fill_missing_keys_and_extra_keys_stay():
    op = parse(OpDef, GE_LAYOUT + 'attr { key: "extra" value { i: 1 } }')
    for key in ("pads", "groups", "T", "window", "layout", "level", "ranges", "address"):
        del op.attr[key]
    before = wire(op)
    first, second = read_attrs(op, Conv), read_attrs(op, Conv)
    assert first == Conv([1, 2], Mode.SAME, Pad(3))
    assert first.pads is not second.pads
    assert wire(op) == before
    write_attrs(op, CONV)
    assert op.attr["extra"].i == 1


def test_none_removes_an_optional_key():
    op = op_with(geattr, scale={"f": 2})
    write_attrs(op, CONV)
    assert "scale" not in op.attr


def test_none_is_refused_where_it_would_read_back_as_the_default():
    record = make_dataclass("Record", [("size", int | None, 1)])
    with pytest.raises(RecordError, match="whose default is None"):
        write_attrs(OpDef(), record(None))


def test_one_error_lists_every_field_that_cannot_be_read():
    op = parse(OpDef, f'name: "conv" {GE_LAYOUT}')
    del op.attr["strides"]
    op.attr["mode"].s = b"FULL"
    op.attr["pads"].list.na[0].attr["size"].i = 256
    op.attr["groups"].f = 1
    op.attr["window"].list.i.append(1)
    op.attr["layout"].s = b"ND"
    with pytest.raises(RecordError) as caught:
        read_attrs(op, Conv)
    assert str(caught.value).split("\n  ") == [
        "op 'conv': cannot read Conv:",
        "attribute 'strides': not found",
        "attribute 'mode': expected a Mode, found 'FULL'",
        "attribute 'pads', element 0, attribute 'size': expected uint8 from 0 to 255, found 256",
        "attribute 'groups': expected int, found float",
        "attribute 'window': expected 2 elements, found 3",
        "attribute 'layout': expected one of ['NCHW', 'NHWC'], found 'ND'",
    ]


def test_a_refused_write_lists_every_field_and_changes_nothing():
    op = op_with(geattr, scale={"f": 2}, level={"s": b"another kind"})
    before = wire(op)
    with pytest.raises(RecordError) as caught:
        write_attrs(op, Conv([1.5], "SAME", Pad(-1), groups=True))
    assert [error.place.split("'")[1] for error in caught.value.errors] == [
        *("strides", "mode", "pad", "groups", "level")
    ]
    assert wire(op) == before


@dataclass
class Tree:
    children: list[Tree]


def test_a_record_may_hold_its_own_class_but_not_itself():
    tree = Tree([Tree([Tree([])]), Tree([])])
    assert geattr.from_named_attrs(geattr.to_named_attrs(tree), Tree) == tree
    tree.children += [tree, tree]
    with pytest.raises(geattr.RangeError, match="holds itself"):
        geattr.to_named_attrs(tree)


@dataclass(kw_only=True)
class Unusual:
    seed: InitVar[int] = 0
    count: Annotated[int, domi.ValueType.UINT32]
    derived: str = field(init=False, default="")


def test_keyword_fields_and_stated_kinds_on_domi():
    op = domi.OpDef()
    write_attrs(op, Unusual(count=3))
    assert op == op_with(domi, count={"u": 3})
    assert read_attrs(op, Unusual) == Unusual(count=3)


def test_a_data_type_kept_in_an_int():
    cast = make_dataclass("Cast", [("dst_type", Annotated[DataType, geattr.ValueType.INT])])
    op = OpDef()
    write_attrs(op, cast(DataType.INT32))
    assert op == op_with(geattr, dst_type={"i": 3})
    assert read_attrs(op, cast).dst_type is DataType.INT32


def test_a_class_that_no_kinds_hold_is_refused_with_every_field():
    record = make_dataclass("Record", [("a", dict[str, int]), ("b", int | str), ("c", list)])
    with pytest.raises(RecordError, match=r"(?s)field 'a'.*field 'b'.*field 'c'"):
        read_attrs(OpDef(), record)
    for wrong in (int, CONV):
        with pytest.raises(geattr.KindError, match="expected a dataclass"):
            read_attrs(OpDef(), wrong)


class Rate(enum.Enum):
    SLOW = 0.1
    FAST = 0.2


@pytest.mark.parametrize(
    ("hint", "value", "stored"),
    [
        (Literal[0.1, 0.2], 0.2, {"f": 0.2}),
        (list[Literal[0.1, 0.2]], [0.1], {"list": {"f": [0.1], "val_type": 3}}),
        (Rate, Rate.SLOW, {"f": 0.1}),
        (Annotated[Literal[1, 2], ValueType.FLOAT], 2, {"f": 2}),
        (Annotated[list[DataType], ValueType.LIST_INT], [DataType.INT8], {"list": {"i": [2], "val_type": 2}}),
        (Annotated[tuple[int, ...], ValueType.LIST_INT], (1,), {"list": {"i": [1], "val_type": 2}}),
    ],
)  # fmt: skip
def test_a_field_reads_back_as_its_annotation_says(hint, value, stored):
    record, op = make_dataclass("Record", [("k", hint)]), OpDef()
    write_attrs(op, record(value))
    assert op == op_with(geattr, k=stored)
    assert repr(read_attrs(op, record)) == repr(record(value))


def test_a_float_that_is_no_choice_is_refused():
    record = make_dataclass("Record", [("k", Literal[0.1, 0.2])])
    with pytest.raises(RecordError, match=r"expected one of \[0.1, 0.2\]"):
        read_attrs(op_with(geattr, k={"f": 0.3}), record)


def test_choices_that_could_not_be_told_apart_are_refused():
    record = make_dataclass("Record", [("k", Literal[0.1, 0.1000000001])])
    with pytest.raises(RecordError, match="the same once stored"):
        write_attrs(OpDef(), record(0.1))
