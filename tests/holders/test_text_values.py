"""Values as text: printing them, reading them, and setting them by path."""

import json

import pytest
from google.protobuf import struct_pb2, wrappers_pb2

import geattr
from geattr import AttrValue, DataType, OpDef, ValueType, set_from_text
from geattr._literals import kind_named, to_json, to_text
from geattr._paths import delete_at, kind_at, steps_taken, value_at
from support import op_with, parse, wire

FLOAT32_TENTH = 0.10000000149011612


def test_a_float_is_as_short_as_its_kind_allows():
    op = op_with(
        geattr, one={"f": 0.1}, rows={"list_list_float": {"list_list_f": [{"list_f": [0.1]}]}}
    )
    for path, text in {
        'attr["one"]': "0.1",
        'attr["rows"][0]': "[0.1]",
        'attr["rows"][0][0]': "0.1",
    }.items():
        value, kind = value_at(op, path), kind_at(op, path)
        assert to_text(value, kind) == to_json(value, kind) == text
    assert to_text(op.attr) == "{one: 0.1, rows: [[0.1]]}"
    assert to_text(AttrValue(0.1)) == "0.1 (float)"
    assert to_text(wrappers_pb2.FloatValue(value=0.1)) == "{value: 0.1}"


def test_a_double_keeps_its_digits():
    double = wrappers_pb2.DoubleValue(value=FLOAT32_TENTH)
    assert json.loads(to_json(double)) == {"value": FLOAT32_TENTH}
    assert (
        to_text(double.value, kind_at(double, "value"))
        == to_text(double.value)
        == str(FLOAT32_TENTH)
    )


def test_lists_print_on_one_line_and_long_ones_are_cut():
    assert (
        to_text([[1, 2], [True], ["é\n"], [DataType.INT8]]) == '[[1, 2], [true], ["é\\n"], [INT8]]'
    )
    assert to_text([0] * 1000, whole=False) == "[" + "0, " * 33 + "... (1,000 items)"


def test_each_step_comes_before_it_is_taken():
    op = OpDef(output_desc=[{"name": "y"}])
    steps = steps_taken(op, "output_desc[0].nope")
    (first, _), _, (last, step) = next(steps), next(steps), next(steps)
    assert (first, last.name, step.key) == (op, "y", "nope")
    with pytest.raises(geattr.MissingFieldError):
        next(steps)


def test_enums_print_by_name():
    desc = parse(geattr.TensorDescriptor, "dtype: DT_FLOAT")
    assert to_text(value_at(desc, "dtype")) == to_text(geattr.getattr_(desc, "dtype")) == "FLOAT"
    assert (to_text(desc), to_json(desc)) == ("{dtype: FLOAT}", '{"dtype": "FLOAT"}')
    assert to_json(struct_pb2.Value(null_value=0)) == '{"null_value": "NULL_VALUE"}'


@pytest.mark.parametrize("spelling", ["list_str", "list of str", "LIST_STRING", "List_String"])
def test_every_spelling_names_its_kind(spelling):
    assert kind_named(spelling) is ValueType.LIST_STRING


@pytest.mark.parametrize("spelling", ["list_strng", "none", "int32"])
def test_what_is_no_stored_kind_is_refused(spelling):
    with pytest.raises(geattr.RangeError):
        kind_named(spelling)


@pytest.mark.parametrize(
    "reach", [value_at, delete_at, lambda op, path: set_from_text(op, path, "1")]
)
@pytest.mark.parametrize("path", ["__class__.name", "DESCRIPTOR", "name.upper", 'attr["k"].real'])
def test_a_typed_path_reaches_no_python_attribute(reach, path):
    with pytest.raises(geattr.MissingFieldError):
        reach(op_with(geattr, k={"i": 1}), path)


@pytest.mark.parametrize(
    ("op_type", "key", "text", "stored"),
    [
        ("Conv2D", "strides", "1,2", "list { i: [1, 2] val_type: VT_LIST_INT }"),
        ("Conv2D", "data_format", "1", 's: "1"'),
        ("LeakyRelu", "negative_slope", "1", "f: 1"),
        ("Cast", "dst_type", "float16", "i: 1"),
        ("Cast", "dst_type", "DT_INT32", "i: 3"),
        ("Cast", "dst_type", "27", "i: 27"),
        ("Unheard", "_datadump_original_op_names", "a", 'list { s: "a" val_type: VT_LIST_STRING }'),
    ],
)
@pytest.mark.parametrize("has_no_value", [False, True])
def test_a_new_attribute_takes_the_kind_that_is_known(op_type, key, text, stored, has_no_value):
    op = OpDef(type=op_type, attr={key: geattr.AttrDef()} if has_no_value else {})
    set_from_text(op, f'attr["{key}"]', text)
    assert dict(op.attr) == {key: parse(geattr.AttrDef, stored)}


@pytest.mark.parametrize("text", ["int8", "DT_INT8", "2"])
def test_one_of_a_list_of_data_types_is_set_by_name(text):
    op = OpDef(type="MemSet")
    geattr.set_op_attr_list_int(op, "dtypes", [0, 0])
    set_from_text(op, 'attr["dtypes"][-1]', text)
    assert op.attr["dtypes"] == parse(geattr.AttrDef, "list { i: [0, 2] val_type: VT_LIST_INT }")


@pytest.mark.parametrize(
    ("key", "text", "problem"),
    [("sizes", "int8", "expected an int"), ("dtypes", "int9", "expected the name of a DataType")],
)
def test_an_element_takes_only_a_name_that_it_can_mean(key, text, problem):
    op = OpDef(type="MemSet")
    geattr.set_op_attr_list_int(op, key, [0])
    with pytest.raises(geattr.GeAttrError, match=problem):
        set_from_text(op, f'attr["{key}"][0]', text)
    assert op.attr[key].list.i == [0]


def test_a_data_types_name_is_only_for_an_int():
    with pytest.raises(geattr.KindError, match="expected a float"):
        set_from_text(OpDef(type="Cast"), 'attr["dst_type"]', "float16", ValueType.FLOAT)


def test_the_stored_kind_comes_before_the_prototypes_and_a_stated_one_before_both():
    op = OpDef(type="Conv2D", attr={"groups": geattr.AttrDef(f=1)})
    set_from_text(op, 'attr["groups"]', "2")
    assert op.attr["groups"] == geattr.AttrDef(f=2)
    set_from_text(op, 'attr["groups"]', "2", ValueType.STRING)
    assert op.attr["groups"] == geattr.AttrDef(s=b"2")


@pytest.mark.parametrize(
    ("path", "text", "kind", "message"),
    [
        ('attr["stride"]', "1", None, "kind stated; did you mean 'strides'"),
        ('attr["groups"]', "FLOAT", None, "expected an int"),
        ('attr["groups"]', "1e99", ValueType.FLOAT, "fits float32"),
        ('attr["groups"]', "\ud800", ValueType.STRING, "UTF-8"),
        ('attr["groups"]', "1", ValueType.NONE, "ValueType"),
        ('attr["pads"]', "1", None, "it holds expression"),
        ('attr["\\udc80"]', "1", ValueType.INT, "UTF-8"),
        ("attr[0]", "1", None, "str key"),
        ("attr", "1", None, "one key at a time"),
        ("type", "1", ValueType.INT, "only an attribute"),
        ("output_desc[0].dtype", "fp32", None, "names are FLOAT, FLOAT16"),
        (
            "attr_groups.attr_group_def[0].shape_env_attr_group.symbol_to_value",
            "x",
            None,
            "one key",
        ),
    ],
    ids=ascii,
)
def test_a_refused_text_changes_nothing(path, text, kind, message):
    op = op_with(geattr, groups={"i": 1}, pads={"expression": b"x"})
    op.MergeFrom(OpDef(type="Conv2D", output_desc=[{}], attr_groups={"attr_group_def": [{}]}))
    before = wire(op)
    with pytest.raises(geattr.GeAttrError, match=message):
        set_from_text(op, path, text, kind)
    assert wire(op) == before


@pytest.mark.parametrize(
    ("path", "text", "value"),
    [
        ("output_desc[0].dtype", "bfloat16", DataType.BF16),
        ("output_desc[0].dtype", "UNKNOWN_57", DataType(57)),
        ("output_desc[0].shape.dim", "-1,3", [-1, 3]),
        ("output_desc[0]", 'name: "y"', geattr.TensorDescriptor(name="y")),
        ('attr["rows"][0]', "1,2.5", [1.0, 2.5]),
        ('attr["types"][0]', "int8", DataType.INT8),
        ('attr_groups.attr_group_def[0].shape_env_attr_group.symbol_to_value["s0"]', "4", 4),
    ],
)
def test_text_is_read_as_the_kind_of_its_place(path, text, value):
    op = OpDef(output_desc=[{}], attr_groups={"attr_group_def": [{}]})
    geattr.AttrHolder(op).update(rows=[[0.5]], types=[DataType.FLOAT])
    set_from_text(op, path, text)
    assert value_at(op, path) == value


def test_setting_an_ops_name_renames_it_in_the_edges(model):
    set_from_text(model, 'graph[0].op["image"].name', "input")
    assert model.graph[0].op[2].input[0] == "input:0"
