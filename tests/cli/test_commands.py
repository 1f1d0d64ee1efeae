"""The commands that list, show and edit ops."""

import pytest

import geattr
from om_builder import compressed, container
from support import EXAMPLE, parse, wire, words

CONV = 'op["conv1"]'


@pytest.mark.parametrize(
    ("filters", "names"),
    [
        ("--type Conv2D --type Leaky*", ["conv1", "relu1"]),
        ("--name conv1*", ["conv1_weights", "conv1"]),
        ("--name conv1* --has strides", ["conv1"]),
        ("--where _datadump_original_op_names=bn_conv1", ["conv1"]),
        ("--where strides=1,1,2,2", ["conv1"]),
        ("--where strides=2 --where groups=1", ["conv1"]),
        ("--where strides=2 --where groups=many", []),
        ("--where negative_slope=0.1 --where T=float", ["relu1"]),
        ("--where data_format=N*", ["conv1"]),
        ("--dtype int8", ["image"]),
        ("--dynamic", ["output"]),
        ("--static --graph other", []),
    ],
)
def test_ops_filters(run, model, written, filters, names):
    model.graph[0].op[0].output_desc[0].dtype = 3
    model.graph[0].op[4].input_desc[0].shape.dim[0] = -1
    assert [
        op["name"] for op in run("ops", written(wire(model)), *filters.split(), "--json")
    ] == names


def test_ops_columns_and_counts(run):
    lines = words(run("ops", EXAMPLE, "--attr", "negative_slope", "--name", "*1"))
    assert lines[1:] == [
        "conv1 Conv2D FLOAT [1, 2, 4, 4] NCHW -",
        "relu1 LeakyRelu FLOAT [1, 2, 4, 4] NCHW 0.1",
    ]
    assert words(run("ops", EXAMPLE, "--count-by", "dtype")) == ["DTYPE OPS", "FLOAT 4", "- 1"]
    counts = run("ops", EXAMPLE, "--count-by", "attr:pads", "--json")
    assert counts == [{"value": None, "ops": 4}, {"value": [0, 0, 0, 0], "ops": 1}]


def test_show(run, model, written):
    conv = model.graph[0].op[2]
    conv.input.append("image:-1")
    geattr.AttrHolder(conv).update(long=list(range(1000)), nan=float("nan"), raw=b"\xff")
    conv.attr["mixed"].list.CopyFrom(geattr.AttrDef.ListValue(i=[1], b=[True]))
    path = written(wire(model))
    lines = words(run("show", path, "conv1"))
    for line in (
        "strides list of int [1, 1, 2, 2]",
        "1 conv1_weights:0 FLOAT [2, 3, 1, 1] NCHW",
        "Control inputs",
    ):
        assert line in lines
    assert any(line.endswith("... (1,000 items)") for line in lines)
    assert "998, 999]" in run("show", path, "conv1", "--full")
    attrs = run("show", path, "conv1", "--json")["attrs"]
    assert attrs["long"] == {"kind": "list of int", "value": list(range(1000))}
    assert [attrs[key]["value"] for key in ("nan", "raw", "mixed")] == [
        {"$float": "nan"},
        {"$bytes": "/w=="},
        {"list": {"i": [1], "b": [True]}},
    ]


@pytest.mark.parametrize(
    ("path", "text", "data"),
    [
        (f'{CONV}.attr["data_format"]', "NCHW", "NCHW"),
        (f'graph[0].{CONV}.attr["strides"]', "[1, 1, 2, 2]", [1, 1, 2, 2]),
        ('op["relu1"].attr["negative_slope"]', "0.1", 0.1),
        ('op["relu1"].attr["T"]', "FLOAT", "FLOAT"),
        (f"{CONV}.output_desc[0].dtype", "DT_FLOAT", "DT_FLOAT"),
        (f"{CONV}.input", '["image:0", "conv1_weights:0"]', ["image:0", "conv1_weights:0"]),
        (f"{CONV}.input_desc[1].shape", "dim: 2\ndim: 3\ndim: 1\ndim: 1", {"dim": [2, 3, 1, 1]}),
        ("attr", '{soc_version: "Ascend310P3"}', {"soc_version": "Ascend310P3"}),
    ],
)
def test_get(run, path, text, data):
    assert (run("get", EXAMPLE, path), run("get", EXAMPLE, path, "--json")) == (f"{text}\n", data)


@pytest.mark.parametrize(
    ("path", "arguments", "expected"),
    [
        ('attr["groups"]', ["-2"], "i: -2"),
        ('attr["groups"]', ["-1e-5", "--kind", "float"], "f: -1e-5"),
        ('attr["data_format"]', ["007"], "s: '007'"),
        ('attr["strides"]', ["3, 4"], "list { i: [3, 4] val_type: 2 }"),
        ('attr["strides"]', ["[]"], "list { val_type: 2 }"),
        ('attr["strides"][-1]', ["9"], "list { i: [1, 1, 2, 9] val_type: 2 }"),
        ('attr["new"]', ['["a,b", "1.10"]', "--kind", "list_str"], "list { s: ['a,b', '1.10'] val_type: 1 }"),
        ('attr["new"]', ["a,1.10", "--kind", "list_str"], "list { s: ['a', '1.10'] val_type: 1 }"),
        ('attr["new"]', ["[int8, DT_BF16]", "--kind", "list_data_type"], "list { dt: [2, 27] val_type: 10 }"),
        ('attr["new"]', ["[[1], []]", "--kind", "list_list_int"], "list_list_int { list_list_i { list_i: 1 } list_list_i {} }"),
        ('attr["new"]', ["False", "--kind", "bool"], "b: false"),
        ('attr["new"]', ["00ff", "--kind", "bytes"], r"bt: '\0\377'"),
        ('attr["new"]', ["name: 'n'", "--kind", "named_attrs"], "func { name: 'n' }"),
    ],
)  # fmt: skip
def test_set_an_attribute(run, model, tmp_path, path, arguments, expected):
    run("set", EXAMPLE, f"{CONV}.{path}", *arguments, "-o", tmp_path / "out.air")
    model.graph[0].op[2].attr[path.split('"')[1]].CopyFrom(parse(geattr.AttrDef, expected))
    assert (tmp_path / "out.air").read_bytes() == wire(model)


def test_set_fields_and_del_in_place(run, model, written):
    path = written(EXAMPLE.read_bytes())
    run("set", path, f"{CONV}.output_desc[0].dtype", "int32", "--in-place")
    run("set", path, f"{CONV}.output_desc[0].shape.dim", "-1,2", "--in-place")
    run("del", path, f'{CONV}.attr["pads"]', "--in-place")
    run("del", path, 'op["output"]', "--in-place")
    conv = model.graph[0].op[2]
    conv.output_desc[0].dtype, conv.output_desc[0].shape.dim[:] = 7, [-1, 2]
    del conv.attr["pads"], model.graph[0].op[4]
    assert parse(geattr.ModelDef, path.read_text()) == model


@pytest.mark.parametrize(
    ("arguments", "status", "error"),
    [
        (["get", f'{CONV}.attr["stride"]'], 1, "did you mean 'strides'"),
        (["get", f'{CONV}.attr["strides"][9]'], 1, "outside a list"),
        (["get", f'{CONV}.attr["groups"][0]'], 1, "expected a list"),
        (["get", f"{CONV}.name.upper"], 1, "no such field"),
        (["get", f"{CONV}.Clear"], 1, "no such field"),
        (["get", "graph["], 2, "column 6"),
        (["show", "conv"], 1, "did you mean 'conv1'"),
        (["del", f'{CONV}.attr["x"]', "--in-place"], 1, "not found"),
        (["del", f"{CONV}.__class__.name", "--in-place"], 1, "no such field"),
        (["set", f'{CONV}.attr["groups"]', "1.5", "--in-place"], 2, "expected an int, found '1.5'"),
        (["set", f'{CONV}.attr["groups"]', "1e999", "--kind", "float", "--in-place"], 2, "fits"),
        (["set", f'{CONV}.attr["group"]', "1", "--in-place"], 2, "did you mean 'groups'"),
        (["set", f"{CONV}.id", "1", "--kind", "int", "--in-place"], 2, "only an attribute"),
        (["set", f'{CONV}.attr["groups"]', "1"], 2, "either -o OUT or --in-place"),
        (["ops", "--dtype", "int9"], 2, "did you mean"),
        (["ops", "--where", "groups"], 2, "KEY=VALUE"),
        (["convert", "no/such/folder/out.air"], 2, "out.air: No such file"),
        (["convert", "out.om"], 2, "cannot be written"),
        (["diff", "absent.txt"], 2, "absent.txt: No such file"),
        (["inf"], 2, "did you mean 'info'"),
    ],
)
def test_a_failure_is_one_line_and_changes_nothing(run, written, arguments, status, error):
    path = written(EXAMPLE.read_bytes())
    run(arguments[0], path, *arguments[1:], status=status, error=error)
    assert path.read_bytes() == EXAMPLE.read_bytes()


def test_an_om_is_converted_but_not_edited(run, model, written, tmp_path):
    path = written(container([(0, wire(compressed(model)))]))
    run("set", path, "name", "x", "-o", tmp_path / "out.air", status=2, error="geattr convert")
    run("convert", path, tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_bytes() == EXAMPLE.read_bytes()


@pytest.mark.parametrize(
    "command", ["info", "ops", "show", "get", "set", "del", "diff", "check", "convert"]
)
def test_help_has_an_example(run, command):
    assert f"  geattr {command} " in run(command, "--help")
    assert f"  geattr {command} " in run("--help")
