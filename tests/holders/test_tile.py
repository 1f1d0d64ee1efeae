"""PyPTO's holder, `Element` and `SymbolicScalar`."""

import copy
import json
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import geattr
from geattr import FormatError, GeAttrError, KindError, RangeError, tile
from geattr.tile import AttrHolder, DataType, Element, SymbolicScalar
from support import ROOT

a, b, c, f = map(SymbolicScalar, "abcf")


def test_typed_get_is_exact():
    values = [1, 2]
    holder = AttrHolder({"flag": True, "count": 1, "values": values, "mixed": [1, True], "": None})
    assert holder.get_as("values", list[int]) is values
    assert (holder.get_as("count", int), holder.get_as("absent", int, None)) == (1, None)
    assert "" in holder
    for key, cls in [
        ("flag", int),
        ("count", float),
        ("values", list[bool]),
        ("mixed", list[int]),
        ("", int),
    ]:
        with pytest.raises(KindError, match=f"attribute '{key}'"):
            holder.get_as(key, cls, None)


def test_any_value_replaces_any_other_and_can_be_removed():
    holder = AttrHolder({"k": 1})
    holder["k"] = anything = object()
    assert holder["k"] is anything
    del holder["k"]
    with pytest.raises(KeyError):
        del holder["k"]


def test_copy_by_prefix_is_deep():
    source = AttrHolder({"op_attr_axis": [1], "op_emuop_opc": 2, "other": 3})
    target = AttrHolder({"op_attr_axis": "old", "own": 0})
    target.copy_from(source, tile.OP_ATTR_PREFIX)
    target.copy_from(source, tile.OP_EMUOP_PREFIX)
    source["op_attr_axis"].append(2)
    copy.copy(target).clear()
    assert dict(target) == {"op_attr_axis": [1], "op_emuop_opc": 2, "own": 0}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-3, "-3"),
        (0.1, "0.100000"),
        (1e-7, "0.000000"),
        (math.inf, "inf"),
        (math.nan, "nan"),
        (True, "1"),
        ("a} #b", "a} #b"),
        ([1, 2, 3], "[1, 2, 3]"),
        ([], "[]"),
        ([True, False], "[1, 0]"),
        (Element(DataType.INT8, 300), "300"),
        (Element(DataType.BOOL, True), "1"),
        (Element(DataType.FP16, 2), "2.000000"),
        (Element(DataType.FP8E5M2, 2), ""),
        (Element(), ""),
        (SymbolicScalar(), ""),
        ([a, b + 1], "[a,(b+1)]"),
        (-a, "(-a)"),
        (~(a < 2), "(!(a<2))"),
        (2 * a - b // 3 % c, "((2*a)-((b/3)%c))"),
        ((a == 1) & (b != 2) | (c >= 3), "(((a==1)&&(b!=2))||(c>=3))"),
        (f(a, b), "f(a,b)"),
        (f(), "f()"),
        (a.min(b).min(c), "RUNTIME_Min(a, RUNTIME_Min(b, c))"),
        (SymbolicScalar(1).max(a, 4, a), "RUNTIME_Max(a, 4)"),
        (a + 0, "a"),
        (0 + a, "a"),
        (1 + a, "(a+1)"),
        ((a + 1) + 2, "(a+3)"),
        ((1 + a) + -1, "(a+0)"),
        (2 + (a + 1), "((a+1)+2)"),
        ((a + b) + 2, "((a+b)+2)"),
        ((a + b * 2) + 2, "((a+(b*2))+2)"),
        ((a - 1) + 2, "((a-1)+2)"),
        ((a + 1) + b, "((a+1)+b)"),
        ({0: 0, 1: 1}, "0:0,1:1"),
        ({10: 1, -1: 2, 9: 3}, "-1:2,9:3,10:1"),
        ({}, ""),
        (SymbolicScalar(-7) / 2, "-3"),
        (SymbolicScalar.from_json([2, 14, 1, "a", 1, "b"]), "(a<:min:>b)"),
    ],
)
def test_text_is_pyptos(value, text):
    holder = AttrHolder({"k": value, "K": 0})
    assert holder.dump_text() == f"#K{{0}} #k{{{text}}}"
    assert holder.dump_text("k") == text


@pytest.mark.parametrize(
    ("scalar", "flat", "nested"),
    [
        (a + 1, [2, 3, 1, "a", 0, 1], [2, 3, [1, "a"], [0, 1]]),
        (SymbolicScalar(-1), [0, 18446744073709551615], [0, -1]),
        (-a, [2, 1, 1, "a"], [2, 1, [1, "a"]]),
        (f(a), [2, 16, 2, 1, "f", 1, "a"], [2, 16, [1, "f"], [1, "a"]]),
    ],
)
def test_symbolic_json_is_pyptos(scalar, flat, nested):
    assert (scalar.to_json(), scalar.to_json(nested=True)) == (flat, nested)
    assert SymbolicScalar.from_json(flat) == SymbolicScalar.from_json(nested) == scalar
    assert pickle.loads(pickle.dumps(scalar)) == scalar


def test_only_equality_has_a_truth_value():
    assert (bool(a + 1 == a + 1), bool(a == b), bool(a != b), a == "a") == (
        True,
        False,
        True,
        False,
    )
    assert {a + 1: "found"}[a + 1] == "found"
    with pytest.raises(KindError, match="no truth value"):
        min(a, b)


def test_a_deep_expression_works_up_to_its_limit():
    deep = a
    for _ in range(4999):
        deep = deep - 1
    assert str(deep) == "(" * 4999 + "a" + "-1)" * 4999
    assert AttrHolder.from_json(AttrHolder({"k": deep}).dump_json())["k"] == deep
    with pytest.raises(RangeError, match="10000 nodes"):
        deep - 1


@pytest.mark.parametrize(
    "arguments", [(DataType.INT32, 1.5), (DataType.UINT8, -1), (DataType.FP32, "1"), (True, 1)]
)
def test_an_element_never_casts(arguments):
    with pytest.raises(GeAttrError):
        Element(*arguments)


def test_the_stored_json_form_loads_and_is_still_written():
    text = (ROOT / "tests/stored/tile.json").read_text(encoding="utf-8")
    values = {
        "element": Element(DataType.FP32, 0.5),
        "infinite": Element(DataType.DOUBLE, math.inf),
        "symbolic": a + 1,
        "tuple": (1, "a"),
        "double": 1e300,
        "nested": [[], [None, True]],
    }
    assert dict(AttrHolder.from_json(text)) == values
    assert AttrHolder(values).to_json() == json.loads(text)


elements = st.builds(Element, st.sampled_from([7, 17, 24, 99]), st.none() | st.floats())
scalars = st.recursive(
    st.sampled_from([a, b]), lambda inner: st.builds(lambda x, y: f(-x, y.max(-2)), inner, inner)
)
values = st.recursive(
    st.one_of(
        st.none(),
        st.booleans(),
        st.integers(),
        st.floats(),
        st.text(),
        st.binary(),
        elements,
        scalars,
        st.dictionaries(st.integers(), st.integers()).map(
            lambda pairs: dict(sorted(pairs.items()))
        ),
    ),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner),
    max_leaves=6,
)


@given(st.dictionaries(st.text(), values, max_size=3))
def test_json_is_strict_and_lossless(attrs):
    text = AttrHolder(attrs).dump_json()
    json.loads(text.encode(), parse_constant=pytest.fail)
    assert repr(list(AttrHolder.from_json(text).items())) == repr(sorted(attrs.items()))


def test_an_int_map_has_pyptos_json_form():
    holder = AttrHolder.from_json('{"INPLACE_INFO": {"0": 0, "10": 1, "2": -1}}')
    assert holder.get_as("INPLACE_INFO", dict[int, int]) == {0: 0, 2: -1, 10: 1}
    assert holder.dump_json() == '{"INPLACE_INFO":{"0":0,"10":1,"2":-1}}'


def test_a_data_type_cannot_pass_for_one_of_ges():
    op = geattr.OpDef(output_desc=[{}], attr={"dst_type": geattr.AttrDef(i=0)})
    assert DataType.FP32 != geattr.DataType.UINT16  # Both are number 7.
    for path in ("output_desc[0].dtype", 'attr["dst_type"]', 'attr["new"]'):
        with pytest.raises(KindError):
            geattr.setattr_(op, path, DataType.FP32)
    with pytest.raises(KindError):
        geattr.add_op_attr_int(op, "dst_type", DataType.FP32)


def test_an_unknown_data_type_is_kept():
    element = pickle.loads(pickle.dumps(Element(57, 1.0)))
    assert (element, element.data_type.name) == (Element(57, 1.0), "UNKNOWN_57")


@pytest.mark.parametrize("build", [lambda: a / 0, lambda: a % 0, lambda: a + 2**62 + 2**62])
def test_an_expression_with_no_value_is_refused(build):
    with pytest.raises(RangeError):
        build()


def test_numpy_scalars_dump_as_numbers():
    assert AttrHolder({"k": [np.int64(3), np.float64(0.5)]}).dump_json() == '{"k":[3,0.5]}'


def cyclic():
    values = []
    values += [values, values]
    return values


@pytest.mark.parametrize(
    "value", [object(), {"a": 1}, {1: True}, {1}, "\ud800", cyclic(), [10**5000]], ids=type
)
def test_what_cannot_be_dumped_names_its_key(value):
    with pytest.raises(FormatError, match="attribute 'bad'"):
        AttrHolder({"bad": value}).dump_json()


@pytest.mark.parametrize(
    "data",
    [
        '{"0": 1.5}',
        '{"0": 1, "00": 2}',
        '{"data_type": 3}',
        '{"data_type": 3, "value": "1"}',
        '{"$symbolic": [2, 3, 1, "a"]}',
        '{"$bytes": "!"}',
        '["a\\ud800"]',
        pytest.param(f"[{2**5000}]", id="long int"),
        "1e999",
        "NaN",
        "[" * 101 + "]" * 101,
    ],
)
def test_what_cannot_be_loaded_names_its_key_and_changes_nothing(data):
    holder = AttrHolder({"a": 0})
    with pytest.raises(GeAttrError, match="attribute 'bad'"):
        holder.load_json(f'{{"a": 1, "bad": {data}}}')
    assert dict(holder) == {"a": 0}


@pytest.mark.parametrize("text", ["", "[1]", '{"a": 1, "a": 2}', b"\xff{}", "[" * 10**6], ids=len)
def test_bad_json_is_a_format_error(text):
    with pytest.raises(FormatError):
        AttrHolder.from_json(text)


def test_json_as_people_save_it():
    text = '\ufeff// "a\r\n{\r\n\t"é": /* one\r\n */ "//\\"/*"\r\n}'
    for source in (text, text.encode()):
        assert dict(AttrHolder.from_json(source)) == {"é": '//"/*'}


@pytest.mark.parametrize("name", ["pypto_rowmax_single", "pypto_vc_partition"])
def test_real_pypto_programs(corpus, name):
    found = []
    text = (corpus / f"{name}.json").read_bytes()
    json.loads(text, object_hook=lambda each: found.append(each) or each)
    objects = [each["op_attr"] for each in found if "op_attr" in each]
    assert len(objects) == text.count(b'"op_attr"') > 0
    for attrs in objects:
        expected = json.dumps(attrs, separators=(",", ":"), sort_keys=True)
        assert AttrHolder.from_json(attrs).dump_json() == expected
