"""The rules of `check`. What GE refuses or drops is taken from its `model_serialize.cc`."""

import pytest
from google import protobuf

import geattr
from om_builder import container, field
from support import EXAMPLE, parse, wire
from view_builder import atc_json

TINY = EXAMPLE.read_text(encoding="utf-8")
DESCS = "input_desc {} output_desc {}"
NUMBERS = "_src_out_peer_index_for_ge_txt_load"


def attr(key, value):
    return f"attr {{ key: '{key}' value {{ {value} }} }} "


def tensor(desc, data=""):
    return f"t {{ desc {{ {desc} }} data: '{data}' }}"


def assert_finds(findings, *expected):
    """Each expected finding is a severity, a path, and words of the problem."""
    assert [(each.severity, each.path) for each in findings] == [each[:2] for each in expected]
    for finding, (_, _, words) in zip(findings, expected, strict=True):
        assert words in finding.problem


@pytest.fixture
def check(model, written):
    """Check the example as an `.air`, with more ops, and with more fields in its graph and model."""

    def check(*ops, graph="", more=""):
        model.graph[0].op.extend(parse(geattr.OpDef, fields) for fields in ops)
        model.graph[0].MergeFrom(parse(geattr.GraphDef, graph))
        model.MergeFrom(parse(geattr.ModelDef, more))
        return geattr.check(geattr.load(written(wire(model))))

    return check


def check_text(written, old, new):
    assert old in TINY
    return geattr.check(geattr.load(written(TINY.replace(old, new, 1))))


K = 'attr["k"]'
OTHER_GROUP = "attr_groups { other_group_def { attr { key: 'k' value { i: 1 } } } }"
FAULTS_IN_AN_OP = [
    # Attributes.
    (attr("k", "list { i: 1 }"), K, "no tag, so GE drops it"),
    (attr("k", "list {}"), K, "no tag"),
    (attr("k", ""), K, "no value"),
    (attr("k", "list { val_type: 77 }"), K, "tag, 77, is unknown"),
    (attr("k", "list { f: 1 val_type: 2 }"), K, "drops its elements in 'f'"),
    (attr("k", "list { i: 1 b: true val_type: 2 }"), K, "drops its elements in 'b'"),
    (attr("k", "expression: ''"), K, "expression"),
    (attr("k", f"func {{ {attr('_opt_input', '')} }}"), K + '.attr["_opt_input"]', "fails the load"),
    (attr("k", f"list {{ na {{}} na {{ {attr('n', 'list { i: 1 }')} }} val_type: 9 }}"), K + '[1].attr["n"]', "fails the load"),
    (attr("k", f"td {{ {attr('n', '')} }}"), K + '.attr["n"]', "no value"),
    (attr("k", tensor(attr("n", ""))), K + '.desc.attr["n"]', "no value"),
    (attr("k", tensor("dtype: DT_INT32", "abc")), K + ".data", "4 bytes, not 3"),
    (attr("k", f"list {{ {tensor('dtype: DT_INT8', 'ab')} val_type: 7 }}"), K + "[0].data", "1 bytes, not 2"),
    (attr("origin_shape", "list { i: 1 }"), 'attr["origin_shape"]', "no tag"),
    (OTHER_GROUP, "attr_groups.other_group_def", "drops"),
    # Descriptors.
    (f"output_desc {{ {OTHER_GROUP} }}", "output_desc[0].attr_groups.other_group_def", "drops"),
    (f"input_desc {{}} input_desc {{ {attr('k', 'list { b: true }')} }}", "input_desc[1]." + K, "no tag"),
    (f"output_desc {{ {attr('_input_name_key', 'list { s: `x` }')} }}", 'output_desc[0].attr["_input_name_key"]', "no tag"),
    ("output_desc { layout: 'NCWH' }", "output_desc[0].layout", "did you mean 'NCHW'"),
    ("output_desc { layout: 'nhwc' }", "output_desc[0].layout", "did you mean 'NHWC'"),
    (f"output_desc {{ layout: 'NHWC' {attr('format_for_int', 'i: 0')} }}", "output_desc[0].layout", "says NHWC, but GE reads NCHW"),
    (f"output_desc {{ {attr('format_for_int', 's: `ND`')} }}", 'output_desc[0].attr["format_for_int"]', "GE reads 0"),
    (f"output_desc {{ {attr('origin_format', 's: `NCHW`')} {attr('origin_format_for_int', 'i: 1')} }}", 'output_desc[0].attr["origin_format"]', "reads NHWC"),
    (f"output_desc {{ {attr('origin_data_type', 's: `DT_FLAOT`')} }}", 'output_desc[0].attr["origin_data_type"]', "'DT_FLOAT'"),
    # Edges.
    (f"input: 'conv:0' {DESCS}", "input[0]", "no op 'conv'; did you mean 'conv1'"),
    ("input: 'nosuch:-1'", "input[0]", "no op 'nosuch'"),
    (f"input: 'conv1:1' {DESCS}", "input[0]", "no output 1"),
    (f"input: 'output:0' {DESCS}", "input[0]", "it has 0 output_descs"),
    (f"input: 'conv1' {DESCS}", "input[0]", "name:index"),
    (f"input: 'conv1:y' {DESCS}", "input[0]", "name:index"),
    ("input: 'conv1:0'", "input[0]", "the op has 0 input_descs"),
    (f"input: ['conv1:0', 'image:-1', 'relu1:0'] {DESCS}", "input[2]", "data input 1, and the op has 1 input_desc"),
    (f"input: ['', 'conv1:0'] {DESCS}", "input[1]", "data input 1"),
    (f"name: 'a' input: 'a:0' {DESCS}", "input", "'a' -> 'a'"),
    ("name: 'conv1' output_desc {}", 'op["conv1"]', "2 ops have this name"),
    # The lists of an op's ports.
    (attr("_input_name_key", "list { s: ['x', 'y'] }") + attr("_input_name_value", "list { i: 0 }"), 'attr["_input_name_key"]', "2 names and _input_name_value has 1 number"),
    (attr("_output_name_value", "list { i: 0 }"), 'attr["_output_name_value"]', "drops both"),
    (attr("_ir_inputs_key", "list { s: 'x' }"), 'attr["_ir_inputs_key"]', "drops both"),
    (attr("_ir_inputs_key", "list { s: 'x' }") + attr("_ir_inputs_value", "list { i: 3 }"), 'attr["_ir_inputs_key"]', "no code 3"),
    (attr("_ir_outputs_key", "list { s: 'y' }") + attr("_ir_outputs_value", "list { i: 2 }"), 'attr["_ir_outputs_key"]', "no code 2"),
    (attr("_opt_input", "s: 'bias'"), 'attr["_opt_input"]', "expected list of str, found str"),
    # Subgraphs.
    ("subgraph_name: 'body'", "subgraph_name[0]", "no graph 'body'"),
    ("subgraph_name: 'body' " + attr("k", "g { name: 'body' }"), "subgraph_name[0]", "held in an attribute"),
    ("subgraph_name: 'main'", "", "its own subgraph: 'main' -> 'main'"),
    (attr("k", "g { op { input: 'conv1:-1' } }"), "input[0]", "no op 'conv1'"),
    # Constants.
    ("type: 'Const' " + attr("value", tensor("dtype: DT_INT8")), 'attr["value"].data', "not in this file"),
    ("type: 'Const' " + attr("value", tensor("dtype: DT_FLOAT", "a")), 'attr["value"].data', "4 bytes, not 1"),
    ("type: 'Const' " + attr("value", tensor("layout: 'NDD'")), 'attr["value"].desc.layout', "'ND'"),
    # Prototypes.
    ("type: 'Const' " + attr("value", "i: 1"), 'attr["value"]', "Const declares tensor, found int"),
    ("type: 'LeakyRelu' " + attr("negative_slope", "i: 1"), 'attr["negative_slope"]', "declares float, found int"),
    ("type: 'LeakyRelu' " + attr("negative_slope", ""), 'attr["negative_slope"]', "no value"),
    ("type: 'Cast'", 'attr["dst_type"]', "missing, and Cast requires it"),
    ("type: 'Cast' " + attr("_ir_attr_names", "list { s: 'dst_type' }"), 'attr["dst_type"]', "requires it"),
    ("type: 'Cast' " + attr("_datadump_original_op_names", "list { s: 'a' val_type: 1 }"), 'attr["dst_type"]', "requires it"),
]  # fmt: skip


@pytest.mark.parametrize(("fields", "path", "words"), FAULTS_IN_AN_OP)
def test_a_fault_in_an_op(check, fields, path, words):
    assert_finds(check(fields.replace("`", "'")), ("fault", path, words))


@pytest.mark.parametrize(
    ("fields", "path", "words"),
    [
        (attr("_k", ""), 'attr["_k"]', "no value"),
        (attr("_output_dtypes", "list { i: 1 }"), 'attr["_output_dtypes"]', "no tag"),
        (attr("_input_name_key", "list { s: ['x', 'x'] }") + attr("_input_name_value", "list { i: [0, 1] }"), 'attr["_input_name_key"]', "repeats 'x'"),
        (attr("input_layout_info", "list { i: 0 s: 'NCHW' }"), 'attr["input_layout_info"]', "no tag"),
        (f"output_desc {{ layout: 'ND' {attr('format_for_int', 'i: 29')} }}", "output_desc[0].layout", "reads FRACTAL_NZ"),
        ("output_desc { layout: 'FRACTAL_NZ_C0_64' }", "output_desc[0].layout", "not checked"),
        ("type: 'LeakyRelu' " + attr("negative_slop", "f: 1"), 'attr["negative_slop"]', "did you mean 'negative_slope'"),
        ("name: 'w' type: 'Const'", "", "the data of 1 constant, such as 'w'"),
        ("type: 'Const' " + attr("value", tensor("dtype: DT_INT8 data_offset: 512")), "", "1 constant"),
        ("type: 'Const' " + attr("value", tensor("dtype: DT_INT8")) + attr("_is_reuse_external_weight", "b: true"), "", "1 constant"),
    ],
)  # fmt: skip
def test_a_warning_in_an_op(check, fields, path, words):
    assert_finds(check(fields), ("warning", path, words))


@pytest.mark.parametrize(
    "fields",
    [
        f"input: ['conv1:-1', 'relu1:0', '', 'output:-1'] {DESCS}",
        "subgraph_name: ['', '']",
        attr("_input_name_key", "list { s: 'x' }") + attr("_input_name_value", "list { i: 0 }"),
        attr("_ir_inputs_key", "list { s: 'x' }") + attr("_ir_inputs_value", "list { i: 2 }"),
        attr("_ir_outputs_key", "list { s: 'y' }") + attr("_ir_outputs_value", "list { i: 1 }"),
        attr(NUMBERS, "") + attr("k", "list { val_type: 3 }") + attr("n", "bt: ''"),
        f"output_desc {{ layout: 'FORMAT_RESERVED' {attr('origin_shape', 'list { i: 1 }')} }}",
        f"output_desc {{ layout: 'FRACTAL_Z:2' {attr('format_for_int', 'i: 516')} }}",
        "type: 'Const' " + attr("value", tensor("dtype: DT_INT8 shape { dim: 0 }")),
        "type: 'BatchMatMul' " + attr("adj_x1", "b: true") + attr("_adj_x2", "b: true"),
        "type: 'NoSuchType' " + attr("strides", "s: '1,1'"),
        "type: 'Cast' " + attr("_datadump_original_op_names", "list { s: ['a', 'b'] val_type: 1 }"),
        "type: 'Cast' " + attr("_ir_attr_names", "list { s: 'older_name' }"),
        "type: 'LeakyRelu' " + attr("negative_slop", "f: 1") + attr("negative_slope", "f: 1"),
    ],
)  # fmt: skip
def test_a_sound_op(check, fields):
    assert check(fields) == []


def test_a_finding_says_where_it_is(check):
    findings = check(
        "name: 'a' input: 'b:-1' " + attr("k", ""), graph=OTHER_GROUP, more=attr("k", "")
    )
    assert [each[1:4] for each in findings] == [
        (None, None, K),
        ("main", None, "attr_groups.other_group_def"),
        ("main", "a", "input[0]"),
        ("main", "a", K),
    ]


def test_a_descriptor_is_reported_each_time_that_it_repeats(check):
    findings = check(*(f"name: '{name}' output_desc {{ layout: 'NDD' }}" for name in "ab"))
    assert [each.op for each in findings] == ["a", "b"]


@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        ("input: 'image:0' output: ['conv1:0', 'relu1:0']", []),
        ("input: 'output:0'", []),
        ("input: ['image:0', 'imag:0']", [("fault", "input[1]", "did you mean 'image'")]),
        ("input: 'image'", [("fault", "input[0]", "name:index")]),
        ("output: 'conv1:7'", [("fault", "output[0]", "no output 7")]),
        ("output: 'nosuch:0'", [("fault", "output[0]", "no op 'nosuch'")]),
        ("output: ['relu1:0', 'nosuch']", [("fault", "output[1]", "name:index")]),
        ("output: ['relu1:0', 'relu1:0']", [("warning", "output[1]", "an output already")]),
    ],
)
def test_graph_inputs_and_outputs(check, graph, expected):
    assert_finds(check(graph=graph), *expected)


def graph_with(name, *subgraphs):
    return f"graph {{ name: '{name}' op {{ name: 'in_{name}' subgraph_name: {list(subgraphs)} }} }}"


@pytest.mark.parametrize(
    ("names", "more", "expected"),
    [
        (["a", "b"], graph_with("a", "c") + graph_with("b") + graph_with("c"), []),
        (["a"], graph_with("a", "a"), [("fault", "subgraph_name[0]", "op 'if' already"), ("fault", "", "'a' -> 'a'")]),
        (["a"], graph_with("a", "main"), [("fault", "", "its own subgraph")]),
        (["a", "a"], graph_with("a"), [("fault", "subgraph_name[1]", "already")]),
        (["", "a"], graph_with("a"), [("fault", "subgraph_name[0]", "move up")]),
        ([""], graph_with(""), [("fault", "graph[1]", "no name, so GE drops it")]),
        (["a"], graph_with("a") * 2, [("fault", 'graph["a"]', "2 graphs")]),
        ([], graph_with("a"), [("warning", "", "no op has it as a subgraph")]),
    ],
)  # fmt: skip
def test_the_tree_of_subgraphs(check, names, more, expected):
    assert_finds(check(f"name: 'if' subgraph_name: {names}", more=more), *expected)


def test_a_partition_is_dumped_without_its_subgraphs(check):
    findings = check("name: 'if' subgraph_name: 'then'", "name: 'end' type: 'End'")
    assert_finds(findings, ("warning", "subgraph_name[0]", "not in this partition"))


def test_a_model_with_subgraphs_is_no_partition(check):
    ops = "name: 'if' subgraph_name: ['a', 'b']", "name: 'end' type: 'End'"
    assert_finds(check(*ops, more=graph_with("a")), ("fault", "subgraph_name[1]", "no graph"))


def test_a_model_needs_a_graph():
    assert_finds(geattr.check(geattr.ModelFile(geattr.ModelDef())), ("fault", "graph", "no graph"))


@pytest.mark.parametrize(
    ("last_type", "edge", "is_cycle"),
    [
        ("Relu", "b:0", True),
        ("Relu", "b:-1", True),
        ("NextIteration", "b:0", False),
        ("RefNextIteration", "b:0", False),
        ("NextIteration", "b:-1", True),
    ],
)
def test_only_a_loop_construct_may_close_a_cycle(check, last_type, edge, is_cycle):
    findings = check(
        f"name: 'a' input: '{edge}' {DESCS}", f"name: 'b' type: '{last_type}' input: 'a:0' {DESCS}"
    )
    assert_finds(findings, *[("fault", "input", "'a' -> 'b'")] * is_cycle)


def test_ops_may_come_in_any_order(model):
    ops = [wire(op) for op in reversed(model.graph[0].op)]
    graph = geattr.GraphDef(op=map(geattr.OpDef.FromString, ops))
    assert geattr.check(geattr.ModelFile(geattr.ModelDef(graph=[graph]))) == []


def test_a_long_cycle_is_shortened():
    ops = [{"name": f"op{n}", "input": [f"op{(n - 1) % 5000}:-1"]} for n in range(5000)]
    findings = geattr.check(geattr.ModelFile(geattr.ModelDef(graph=[{"op": ops}])))
    assert_finds(findings, ("fault", "input", "'op7' -> 4,992 more -> 'op0'"))


@pytest.mark.parametrize(
    ("first", "second", "is_dropped"),
    [
        ("i: 0", "i: 1", False),
        ("i: 0", "i: 0", True),
        ("i: [0, 0]", "i: 0", False),  # GE ignores a list of the wrong length.
        ("i: 6", "", True),  # An edge with no number gets its place in the graph: it is the sixth.
    ],
)
def test_ge_keeps_one_edge_for_each_number(check, first, second, is_dropped):
    ops = [
        f"name: '{name}' input: 'relu1:0' {DESCS} " + attr(NUMBERS, f"list {{ {numbers} }}")
        for name, numbers in (("a", first), ("b", second))
    ]
    assert_finds(check(*ops), *[("fault", "input[0]", "as the one to 'a'")] * is_dropped)


def test_each_output_numbers_its_own_edges(check):
    fields = "input: ['relu1:0', 'relu1:-1'] " + attr(NUMBERS, "list { i: [0, 0] }")
    assert check(fields + DESCS) == []


FOUR_BYTES = attr("value", tensor("dtype: DT_INT32"))
SPLIT = "type: 'Const' " + attr("location", "s: 'w.bin'")
FILE_CONSTANT = (
    "type: 'FileConstant' " + attr("dtype", "dt: 3") + attr("shape", "list { i: 1 val_type: 2 }")
)
BY_PATH = FILE_CONSTANT + attr("file_path", "s: 'w.bin'")
DATA = 'attr["value"].data'


@pytest.mark.parametrize(
    ("fields", "content", "expected"),
    [
        (SPLIT + FOUR_BYTES + attr("length", "i: 4"), "abcd", []),
        (SPLIT + FOUR_BYTES + attr("length", "i: 4"), None, [("fault", DATA, "'w.bin'")]),
        (SPLIT + FOUR_BYTES + attr("length", "i: 4"), "abc", [("fault", DATA, "3 bytes")]),
        (SPLIT + FOUR_BYTES + attr("length", "i: 4"), "abcde", [("fault", DATA, "5 bytes")]),
        (SPLIT + FOUR_BYTES + attr("length", "i: 2"), "ab", [("fault", DATA, "4 bytes, not 2")]),
        (SPLIT + FOUR_BYTES + attr("length", "i: 0"), "", [("fault", DATA, "length")]),
        (SPLIT + FOUR_BYTES, "abcd", [("fault", 'attr["location"]', "no length")]),
        (SPLIT + attr("length", "i: 4"), "abcd", [("fault", 'attr["value"]', "missing")]),
        (BY_PATH, "abcd", []),
        (BY_PATH, None, [("fault", "", "'w.bin'")]),
        (BY_PATH, "abc", [("fault", "", "lies outside")]),
        (FILE_CONSTANT + attr("location", "s: 'w.bin'") + attr("length", "i: 8"), "abcdefgh", []),
        (FILE_CONSTANT + attr("location", "s: 'w.bin'") + attr("length", "i: 2"), "abcd", [("fault", "", "4 bytes, not 2")]),
        (FILE_CONSTANT + attr("file_id", "s: 'w'"), None, [("warning", "", "1 constant")]),
    ],
)  # fmt: skip
@pytest.mark.parametrize("name", ["net.air", "net.txt"])
def test_weight_files(model, written, name, fields, content, expected):
    if content is not None:
        written(content, "w.bin")
    model.graph[0].op.append(parse(geattr.OpDef, fields))
    path = written(wire(model) if name == "net.air" else str(model), name)
    assert_finds(geattr.check(geattr.load(path)), *expected)


def test_a_weight_file_in_another_folder_is_not_checked(model, written):
    elsewhere = written("abcd", "elsewhere/w.bin")
    model.graph[0].op.append(parse(geattr.OpDef, FILE_CONSTANT))
    model.graph[0].op[-1].attr["file_path"].s = bytes(elsewhere)
    findings = geattr.check(geattr.load(written(wire(model), "export/net.air")))
    assert_finds(findings, ("warning", "", "not checked"))


def test_constants_with_no_data_make_one_finding(check):
    findings = check(*(f"name: 'w{n}' type: 'Const'" for n in range(3)))
    assert_finds(findings, ("warning", "", "3 constants, such as 'w0'"))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("type: 'Const' " + attr("value", tensor("dtype: DT_FLOAT data_offset: 512 weight_size: 3")), []),
        ("type: 'Const' " + attr("value", tensor("dtype: DT_FLOAT data_offset: 512 weight_size: 5")), [("fault", DATA, "lies outside")]),
        ("type: 'Cast'", []),
        ("type: 'Cast' " + attr("dst_type", "f: 1"), [("warning", 'attr["dst_type"]', "declares int")]),
        (attr("k", "list { i: 1 }"), [("warning", K, "no tag")]),
        ("input: 'nosuch:-1'", [("fault", "input[0]", "no op")]),
    ],
)  # fmt: skip
def test_what_a_compiler_stored_is_taken_as_meant(model, written, fields, expected):
    model.graph[0].op.append(parse(geattr.OpDef, fields))
    path = written(container([(0, wire(model)), (1, bytes(516))]))
    assert_finds(geattr.check(geattr.load(path)), *expected)


def test_a_misspelt_required_attribute(written):
    unfused = TINY.replace('s: "bn_conv1"', "")
    findings = geattr.check(geattr.load(written(unfused.replace('"strides"', '"stride"'))))
    assert_finds(
        findings,
        ("fault", 'attr["strides"]', "Conv2D requires it"),
        ("warning", 'attr["stride"]', "did you mean 'strides'"),
    )


@pytest.mark.parametrize(
    ("old", "new", "meant"),
    [
        ('input: "conv1:0"', 'inptu: "conv1:0"', "input"),
        ('input: "conv1:0"', 'inputs: "conv1:0"', "input"),
        ("layout:", "Layout:", "layout"),
        ("dim: 8", "dm: 8", "dim"),
        ("f: 0.1", "ff: 0.1", "f"),
        ("DT_FLOAT", "DT_FLAOT", "DT_FLOAT"),
        ("DT_FLOAT", "DT_FLOAT61", "DT_FLOAT16"),
        ("DT_FLOAT", "DT_IN32", "DT_INT32"),
        ("DT_FLOAT", "FLOAT", "DT_FLOAT"),
        ("VT_LIST_INT", "VT_LIST_IMT", "VT_LIST_INT"),
    ],
)
def test_a_typo_in_a_dump_is_a_fault(written, old, new, meant):
    [finding] = check_text(written, old, new)
    line = TINY[: TINY.index(old)].count("\n") + 1
    assert finding.severity == "fault"
    assert f"(line {line}); did you mean {meant!r}?" in finding.problem


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("layout:", "memory_scope: 1 layout:"),
        ("f: 0.1", "d: 0.1"),
        ("DT_FLOAT", "DT_UINT4"),
        ("DT_FLOAT", "DT_FLOAT8_E5M2FNUZ"),
        ("VT_LIST_INT", "VT_LIST_EXPRESSION"),
    ],
)
def test_a_newer_name_is_only_a_warning(written, old, new):
    [finding] = check_text(written, old, new)
    assert finding.severity == "warning"
    assert "not checked" in finding.problem


def test_an_unknown_name_is_reported_once_and_hides_no_other_fault(written):
    text = TINY.replace("layout:", "scope: 1 layout:").replace("f: 0.1", "d: 0.1")
    findings = geattr.check(geattr.load(written(text.replace("dt: 0", ""))))
    assert [(each.severity, each.op) for each in findings] == [
        ("warning", "image"),
        ("warning", "relu1"),
        ("fault", "relu1"),
    ]
    assert f"first of {TINY.count('layout:')} uses" in findings[0].problem


def test_checking_changes_nothing(model):
    model.graph[0].op.extend(
        parse(geattr.OpDef, row[0].replace("`", "'")) for row in FAULTS_IN_AN_OP
    )
    before = str(model)
    assert geattr.check(geattr.ModelFile(model))
    assert str(model) == before


def test_a_binary_field_that_we_lack_is_not_checked(model, written):
    model.graph[0].op[0].attr["k"].MergeFromString(b"\x90\x03\x01")  # Field 50 is 1.
    findings = geattr.check(geattr.load(written(wire(model))))
    assert_finds(findings, ("warning", "", "lacks AttrDef field 50"))


def test_the_models_that_a_flow_model_keeps_elsewhere_are_not_checked(model, written):
    model.graph[0].op.add(subgraph_name=["elsewhere"])
    path = written(container([(0, wire(model)), (7, field(9, b"part.om"))], model_type=3))
    assert_finds(geattr.check(geattr.load(path)), ("warning", "", "'part.om' is not checked"))


def test_what_a_format_leaves_out_is_no_fault(model, written):
    model.graph[0].op[0].attr["k"].bt = b"left out"
    assert_finds(
        geattr.check(geattr.load(written(atc_json(model)))),
        ("warning", "", "TensorDef.data"),
        ("warning", "", "1 constant"),
    )


@pytest.mark.skipif(protobuf.__version__.startswith("4.21."), reason="its CopyFrom crashes on this")
def test_a_model_too_deep_for_any_parser(model):
    attribute = model.attr["k"]
    for _ in range(60):
        attribute = attribute.func.attr["k"]
    attribute.i = 1
    assert_finds(geattr.check(geattr.ModelFile(model)), ("fault", "", "deep"))
