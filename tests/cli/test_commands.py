"""The commands that list, show and edit ops."""

import pytest

import geattr
from geattr._cli.main import main
from om_builder import compressed, container, merge_weights
from support import EXAMPLE, parse, wire, words
from view_builder import atc_json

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
        ("--dtype float --not-type Const --not-type Leaky*", ["conv1"]),
        ("--input-dtype float16", ["relu1"]),
        ("--fed-by Const", ["conv1"]),
        ("--fed-by Conv2D --fed-by Leaky*", ["relu1", "output"]),
        ("--kernel te_conv*", ["conv1"]),
        ("--dynamic", ["output"]),
        ("--static --graph other", []),
    ],
)
def test_ops_filters(run, model, written, filters, names):
    model.graph[0].op[0].output_desc[0].dtype = 3
    model.graph[0].op[4].input_desc[0].shape.dim[0] = -1
    model.graph[0].op[3].input_desc[0].dtype = 2
    model.graph[0].op[2].input_desc.add(dtype=2)  # Nothing is connected to it.
    model.graph[0].op[2].attr["conv1_kernelname"].s = b"te_conv2d_1"
    model.graph[0].op[3].input.append("conv1_weights:-1")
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
    assert "0.1 1" in words(run("ops", EXAMPLE, "--count-by", "attr:negative_slope"))
    counts = run("ops", EXAMPLE, "--count-by", "attr:pads", "--json")
    assert counts == [{"value": None, "ops": 4}, {"value": [0, 0, 0, 0], "ops": 1}]


def test_ops_shows_what_feeds_each_op(run):
    [_, line] = words(run("ops", EXAMPLE, "--type", "Conv2D", "--inputs"))
    assert "image:0 (Data) FLOAT; conv1_weights:0 (Const) FLOAT" in line
    [record] = run("ops", EXAMPLE, "--name", "relu1", "--json")
    assert record["producers"] == [{"name": "conv1", "output": 0, "type": "Conv2D", "data_type": "FLOAT"}]  # fmt: skip


def test_an_int_that_means_a_data_type_goes_by_name(run, model, written):
    for name, number in (("to_half", 1), ("to_int", 3)):
        model.graph[0].op.add(name=name, type="Cast").attr["dst_type"].i = number
    path = written(wire(model))
    for wanted in ("int32", "3"):
        found = run("ops", path, "--where", f"dst_type={wanted}", "--attr", "dst_type", "--json")
        assert [(op["name"], op["attrs"]) for op in found] == [("to_int", {"dst_type": "INT32"})]
    assert "FLOAT16 1" in words(run("ops", path, "--count-by", "attr:dst_type"))
    assert run("get", path, 'op["to_half"].attr["dst_type"]') == "FLOAT16\n"


def test_one_of_a_list_of_data_types_goes_by_name(run, model, tmp_path):
    op = model.graph[0].op.add(name="clear", type="MemSet")
    geattr.set_op_attr_list_int(op, "dtypes", [1, 3])
    geattr.set_op_attr_list_int(op, "sizes", [1, 3])
    dump = tmp_path / "ge_proto_00000_Build.txt"
    geattr.ModelFile(model).save(dump)
    assert run("get", dump, 'op["clear"].attr["dtypes"][-1]') == "INT32\n"
    assert run("get", dump, 'op["clear"].attr["sizes"][-1]') == "3\n"
    [first] = run("history", tmp_path, 'op["clear"].attr["dtypes"][-1]', "--json")
    assert first["value"] == "INT32"


def test_a_batch_that_varies_is_dynamic(run, model, written):
    geattr.set_op_attr_list_int(model.graph[0].op[0], "_mbatch_origin_input_dims", [-1, 3, 8, 8])
    [op] = run("ops", written(wire(model)), "--dynamic", "--json")
    assert (op["name"], op["outputs"][0]["shape"]) == ("image", [-1, 3, 8, 8])


def test_an_old_files_kernel_leads_to_its_op(run, corpus):
    found = run("ops", corpus / "cann5.0.4_310_tf_vae.om", "--kernel", "te_cast_15bf*", "--json")
    assert [op["name"] for op in found] == ["trans_Cast_35"]


@pytest.mark.parametrize(
    ("filters", "remark"),
    [
        ("--type conv2d", "no op type 'conv2d'; did you mean 'Conv2D'?"),
        ("--where stride=1", "no attribute 'stride'; did you mean 'strides'?"),
        ("--name relu", "no op 'relu'; did you mean 'relu1'?"),
        ("--graph man", "no graph 'man'; did you mean 'main'?"),
        ("--type Conv2D --name relu1", "No op passes the filters."),
    ],
)
def test_a_filter_that_matches_nothing_says_why(capsys, filters, remark):
    assert main(["ops", str(EXAMPLE), *filters.split()]) == 0
    out, err = capsys.readouterr()
    assert (out, err.endswith(f"{remark}\n")) == ("", True), err


def test_get_finds_the_data_of_a_compiled_weight(run, model, written):
    tensor = model.graph[0].op[1].attr["value"].t
    data, tensor.data = tensor.data, b""
    tensor.desc.data_offset, tensor.desc.weight_size = 512, len(data)
    path = written(container([(0, wire(model)), (1, bytes(512) + data)]))
    assert run("get", path, 'op["conv1_weights"].attr["value"].data') == f"{data.hex()}\n"
    run("get", written(wire(model)), 'op["conv1_weights"].attr["value"].data', status=2, error="data")  # fmt: skip


@pytest.mark.parametrize(
    ("path", "text", "data"),
    [
        (f'{CONV}.attr["data_format"]', "NCHW", "NCHW"),
        (f'graph[0].{CONV}.attr["strides"]', "[1, 1, 2, 2]", [1, 1, 2, 2]),
        ('op["relu1"].attr["negative_slope"]', "0.1", 0.1),
        ('op["relu1"].attr["T"]', "FLOAT", "FLOAT"),
        (f"{CONV}.output_desc[0].dtype", "FLOAT", "FLOAT"),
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
        ('attr["offset_x"]', ["-3"], "i: -3"),
        ('attr["new"]', ["-inf", "--kind", "FLOAT"], "f: -inf"),
        ('attr["new"]', ["-1,-2", "--kind", "list of int"], "list { i: [-1, -2] val_type: 2 }"),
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
    ("name", "path"),
    [
        ("es_fusion_sample.pbtxt", 'attr["memory_size"]'),
        ("es_fusion_sample.pbtxt", "graph[0].output"),
        ("atc_mode1_model.json", "graph[0].op[0].output_desc[0].size"),
        ("atc_mode1_model.json", 'attr["tasks"]'),
    ],
)
def test_get_names_what_a_format_leaves_out(run, shared, name, path):
    run("get", shared / "samples" / name, path, status=2, error="leaves out")


def test_text_may_start_with_a_dash_after_two(run, tmp_path):
    run("set", EXAMPLE, "-o", tmp_path / "out.txt", "--", f'{CONV}.attr["data_format"]', "-force")
    assert 's: "-force"' in (tmp_path / "out.txt").read_text()


@pytest.mark.parametrize("path", [f"{CONV}.name", "graph[0].op[2].name"])
def test_setting_a_name_renames(run, written, path):
    file = written(EXAMPLE.read_bytes())
    run("set", file, path, "stem", "--in-place")
    expected = EXAMPLE.read_text().replace('name: "conv1"', 'name: "stem"')
    assert file.read_text() == expected.replace('"conv1:0"', '"stem:0"')


def test_filters_edit_many_ops(run, model, written):
    path = written(wire(model))
    run("set", path, 'attr["note"]', "7", "--kind", "int", "--name", "*1", "--in-place")
    run("del", path, 'attr["note"]', "--has", "note", "--not-type", "Conv2D", "--in-place")
    run("set", path, "stream_id", "2", "--fed-by", "Conv2D", "--in-place")
    model.graph[0].op[2].attr["note"].i = 7
    model.graph[0].op[3].stream_id = 2
    assert path.read_bytes() == wire(model)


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
        (["set", f'{CONV}.attr["data_format"]', "-force", "--in-place"], 2, "No such option"),
        (["set", f"{CONV}.name", "relu1", "--in-place"], 2, "another op has this name"),
        (["set", "name", "x", "--type", "Conv2D", "--in-place"], 2, "one op at a time"),
        (["set", "id", "1", "--type", "conv2d", "--in-place"], 1, "did you mean 'Conv2D'"),
        (["del", 'attr["pads"]', "--name", "*1", "--in-place"], 1, "op 'relu1'"),
        (["ops", "--dtype", "fp32"], 2, "FLOAT16, "),
        (["ops", "--ops", "json"], 2, "geattr generate --ops"),
        (["ops", "--ops", "no_such_package"], 2, "No module named"),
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
    "command",
    "info ops show weights kernels get set del extract diff history check convert generate".split(),
)
def test_help_has_an_example(run, command):
    assert f"  geattr {command} " in run(command, "--help")
    assert f"\n  {command} " in run("--help")


@pytest.mark.parametrize(
    ("arguments", "remark"),
    [
        ("ops --not-type const", "no op type 'const'; did you mean 'Const'?"),
        ("ops --type Data --type conv2d", "no op type 'conv2d'; did you mean 'Conv2D'?"),
        ("ops --attr stride", "attribute 'stride'; did you mean 'strides'?"),
        ("ops --count-by fromat", "attribute 'fromat'; did you mean 'format'?"),
        ("set id 1 --not-type const -o -", "no op type 'const'; did you mean 'Const'?"),
        ("ops --not-type Squeeze --attr strides", None),
        ("ops --count-by dtype", None),
    ],
)
def test_a_near_miss_is_pointed_out_though_ops_pass(capsys, arguments, remark):
    command, *options = arguments.split()
    assert main([command, str(EXAMPLE), *options]) == 0
    out, err = capsys.readouterr()
    assert out
    assert err.endswith(f"{remark}\n") if remark else not err


def test_get_reaches_into_the_weights_of_an_om(run, model, written):
    weights = merge_weights(model, bytes(range(24)))
    path = written(container([(0, wire(model)), (1, weights)]))
    assert run("get", path, 'op["conv1_weights"].attr["value"].data[-1]') == "23\n"


def test_a_path_to_one_of_two_namesakes_says_how_to_choose(run, model, written):
    model.graph.add(name="body").op.add(name="conv1", type="Abs")
    run("get", path := written(wire(model)), f"{CONV}.type", status=2, error='graph["NAME"]')
    assert run("get", path, f'graph["body"].{CONV}.type') == "Abs\n"


def test_a_value_that_the_format_leaves_out_is_no_missing_attribute(run, model, written):
    model.graph[0].op[2].attr["blob"].bt = b"code"
    path = written(atc_json(model))
    lines = words(run("ops", path, "--name", "*1", "--attr", "blob"))
    assert [line.partition("NCHW ")[2] for line in lines[1:]] == ["not recorded", "-"]
