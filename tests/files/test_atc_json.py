"""The reader of the JSON that atc --mode=1 writes."""

import json
import math
import re

import pytest

import geattr
from geattr import FormatError
from newer_schema import NEWER_MODEL, NEWER_SCHEMA
from support import printed
from view_builder import as_json, atc_json


@pytest.fixture
def load_op(written):
    def load(**fields):
        return geattr.load(written(json.dumps({"graph": [{"op": [{"name": "a", **fields}]}]})))

    return load


@pytest.fixture
def load_attr(load_op):
    return lambda value: load_op(attr=[{"key": "k", "value": value}]).op("a").attr["k"]


@pytest.mark.parametrize("start", ["", "\ufeff", "\r\n  "])
def test_it_gives_the_model_without_its_weights(written, model, start):
    file = geattr.load(written(start + atc_json(model)))
    model.graph[0].op[1].attr["value"].t.ClearField("data")
    model.graph[0].ClearField("output")
    assert (file.format, printed(file.model)) == ("json", printed(model))


def test_a_real_file_loses_nothing(shared):
    path = shared / "samples/atc_mode1_model.json"
    file = geattr.load(path)

    def unordered(value):
        if isinstance(value, dict):
            return {k: {e["key"]: unordered(e.get("value")) for e in v} if k == "attr" else unordered(v) for k, v in value.items()}  # fmt: skip
        return list(map(unordered, value)) if isinstance(value, list) else value

    assert unordered(as_json(file.model)) == unordered(json.loads(path.read_bytes()))
    assert not file.unknowns
    assert geattr.shape_of(file.op("boxes_all").output_desc[0]) == [1000, 80, 4]
    assert "_op_slice_info" in json.loads(file.op("trans_Cast_0").attr["_op_slice_info"].s)


def test_what_it_leaves_out_is_missing_and_not_empty(written, model, tmp_path):
    path = written(atc_json(model))
    file = geattr.load(path)
    assert file.omissions.fields == {
        "AttrDef.bt", "AttributeDef.bt", "ListValue.bt", "GraphDef.output", "OpDef.workspace", "OpDef.workspace_bytes",
        "AxisDef.size", "TmpBufDescDef.size", "TensorDef.data", "TensorDescriptor.data_offset", "TensorDescriptor.size", "TensorDescriptor.weight_size",
    }  # fmt: skip
    with pytest.raises(FormatError, match=r"atc's JSON leaves out TensorDef\.data"):
        file.const_data("conv1_weights")
    with pytest.raises(FormatError, match="atc's JSON"):
        file.save(tmp_path / "copy.air")
    with pytest.raises(FormatError, match="cannot be written"):
        file.save(path, drop_unknown=True)


def test_a_field_that_the_file_has_is_not_left_out(load_op):
    assert load_op(workspace=[1]).omissions.reason("OpDef.workspace") is None


@pytest.mark.parametrize(
    ("spelled", "stored"),
    [
        (r"{\"a\": 1}\n\344\270\255\\", '{"a": 1}\n\u4e2d\\'),
        ('{"a": 1}', '{"a": 1}'),
        (r'{"a": "\n"}', r'{"a": "\n"}'),
        (r"C:\models\net", r"C:\models\net"),
        (r"\101", r"\101"),
        ("\u4e2d\\n", "\u4e2d\\n"),
    ],
)
def test_a_string_is_unescaped_only_if_atc_would_have_escaped_it_so(load_attr, spelled, stored):
    assert load_attr({"s": spelled}).s.decode() == stored
    assert load_attr({"list": {"s": [spelled]}}).list.s == [spelled.encode()]


def test_floats(load_attr):
    assert [load_attr({"f": f}).f for f in ("0.5", "1e+10", "-inf", 0.25, 2)] == [0.5, 1e10, -math.inf, 0.25, 2]  # fmt: skip
    assert math.isnan(load_attr({"list": {"f": [None]}}).list.f[0])


def test_null_is_an_empty_message(load_op, load_attr):
    assert load_attr(None).WhichOneof("value") is None
    assert load_attr({"list": None}).WhichOneof("value") == "list"
    assert len(load_op(input_desc=[None, {"dtype": 2}]).op("a").input_desc) == 2


@pytest.mark.parametrize("name", ["\ud800", "type\0"], ids=["surrogate", "NUL"])
def test_a_field_may_have_any_name(load_op, name):
    file = load_op(**{name: "x"})
    assert (len(file.unknowns), file.op("a").type) == (1, "")


def test_unknown_names_are_reported(load_op):
    file = load_op(output_desc=[None, {"dtype": "DT_NEW"}], plan={"b": 1, "a": [2]})
    assert [(u.op, u.path, u.text) for u in file.unknowns] == [
        ("a", "graph[0].op[0].output_desc[1].dtype", "dtype: DT_NEW"),
        ("a", "graph[0].op[0].plan", 'plan: {"a": [2], "b": 1}'),
    ]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"id": "1"}, "id: expected an integer, found '1'"),
        ({"input_i": [1, True]}, "input_i[1]: expected an integer, found True"),
        ({"input_i": [1, 1.0]}, "input_i[1]: expected an integer, found 1.0"),
        ({"id": 2**63}, "id: expected an integer from -9223372036854775808 to"),
        ({"input": "a:0"}, "input: expected a list, found 'a:0'"),
        ({"type": None}, "type: expected a string, found null"),
        ({"type": "\ud800"}, "type: expected a string"),
        ({"has_out_attr": 1}, "has_out_attr: expected true or false, found 1"),
        ({"input_desc": [[]]}, "input_desc[0]: expected an object, found a list"),
        ({"attr": [{"value": {"f": "x"}}]}, "attr[0].value.f: expected a number, found 'x'"),
        ({"attr": [{"value": {"i": 1, "b": True}}]}, "attr[0].value: expected only one of ['b', 'i']"),
    ],
)  # fmt: skip
def test_a_wrong_value_is_refused_with_its_place(load_op, fields, message):
    with pytest.raises(FormatError, match=re.escape(f", graph[0].op[0].{message}")):
        load_op(**fields)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b'{"node": [{"name": "a"}]}', "JSON, but not a GE model"),
        (b'{"graph": [{"nodes": []}]}', "JSON, but not a GE model"),
        (b'[{"op": "Add"}]', "JSON, but not a GE model"),
        (b'{\n"graph": [{', "line 2: this is not valid JSON"),
        (b'{"name": "\xff"}', "not UTF-8"),
        (b'{"graph": ' + b"[" * 100_000, "nest more than 100"),
        (b'{"graph": [' + b'{"attr": [{"value": {"g": ' * 40 + b"null" + b"}}]}" * 40 + b"]}", "nest more than 100"),
    ],
    ids=range(7),
)  # fmt: skip
def test_other_json_is_refused(written, text, message):
    with pytest.raises(FormatError, match=message):
        geattr.load(written(text))


def test_a_newer_schema_with_every_scalar_type(written):
    assert geattr.load(written(atc_json(NEWER_MODEL)), schema=NEWER_SCHEMA).model == NEWER_MODEL
