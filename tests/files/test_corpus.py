"""Real files, against the manifest, the fact sheet and protobuf's own parser."""

import functools

import pytest

import geattr
from geattr import DataType
from support import SHARED, parse, read_tsv, wire


def manifest(folder):
    path = SHARED / folder / "MANIFEST.tsv"
    return read_tsv(path) if path.exists() else []


COUNTED = [row for row in manifest("corpus") if row["root_ops"]]
PATHS = {row["file"]: SHARED / "corpus" / row["file"] for row in COUNTED} | {
    row["file"]: SHARED / "samples" / row["file"]
    for row in manifest("samples")
    if not row["note"].startswith("not GE IR")
}
MODELS = list(PATHS)
# Protobuf's parser is too slow to read them all.
PARSED_DUMPS = [
    "ge_dump_origin_mirrorpad.txt",
    "ge_proto_00015_resnet_quant.txt",
    "ge_proto_00017_resnet_fused.txt",
    "ge_proto_00000001_Build_dynamic_subgraphs.txt",
    "stages/ge_proto_00035_GenerateTaskAfter.txt",
]
every_model = pytest.mark.parametrize("name", MODELS)


@pytest.fixture(scope="module")
def load(shared):
    return functools.cache(lambda name: geattr.load(PATHS[name]))


@pytest.fixture(scope="module")
def raw_dump(shared):
    """Return a dump as protobuf's own parser reads it."""
    return functools.cache(lambda name: parse(geattr.ModelDef, PATHS[name].read_text("utf-8")))


@pytest.mark.parametrize("row", COUNTED, ids=lambda row: row["file"])
def test_counts_match_the_manifest(load, row):
    graphs = load(row["file"]).model.graph
    ops = [op for graph in graphs for op in graph.op]
    counts = len(graphs), len(ops), sum(len(op.attr) for op in ops)
    assert counts == (int(row["root_graphs"]), int(row["root_ops"]), int(row["root_op_attrs"]))


@every_model
def test_every_file_is_sound(load, name):
    """Only what a file leaves out earns a warning."""
    file = load(name)
    expected = []
    if file.format in ("json", "torchair"):
        expected.append("not checked, because")
    constants = [op for op in file.ops() if op.type in ("Const", "Constant")]
    if count := sum("value" not in op.attr or file.format == "json" for op in constants):
        expected.append(f"the data of {count} constants")
    findings = geattr.check(file)
    assert [each.severity for each in findings] == ["warning"] * len(expected)
    assert all(words in each.problem for words, each in zip(expected, findings, strict=True))


def test_a_dump_has_one_finding_for_all_its_constants(load):
    [finding] = geattr.check(load("ge_proto_00017_resnet_fused.txt"))
    assert "373 constants" in finding.problem


@every_model
def test_every_file_is_readable(load, name):
    file = load(name)
    seen = set()
    for op in (op for model in file.models for graph in model.graph for op in graph.op):
        for message in (op, *op.input_desc, *op.output_desc):
            if (content := wire(message)) not in seen:
                seen.add(content)
                holder = geattr.AttrHolder(message)
                assert not any(key.startswith("\0") for key in holder)
                assert geattr.AttrHolder.from_json(holder.dump_json()) == holder
        if op.type == "Const" and "value" in op.attr and file.format != "json":
            assert file.const_array(op).size


def with_weights_inline(file):
    """Return the root model of an `.om`, each Const with the bytes that formats.md 1.5 gives it."""
    model, content = geattr.ModelDef.FromString(wire(file.model)), file.path.read_bytes()
    starts = {
        each.graph[0].name: part.offset
        for number, each in enumerate(file.models)
        for part in file.partitions_of(number)
        if part.type == 1
    }
    for graph in model.graph:
        for tensor in (op.attr["value"].t for op in graph.op if op.type == "Const"):
            if tensor.desc.data_offset and not tensor.data:
                start = starts.get(graph.name, starts.get(model.graph[0].name))
                start += tensor.desc.data_offset
                tensor.data = content[start : start + tensor.desc.weight_size]
    return model


@pytest.mark.parametrize("name", [name for name in MODELS if name.endswith((".om", ".air"))])
def test_protobuf_reads_a_converted_file_as_the_original(load, name, tmp_path):
    file = load(name)
    if file.format == "om":
        expected = with_weights_inline(file)
    else:
        expected = geattr.ModelDef.FromString(file.path.read_bytes())
    file.save(tmp_path / "copy.air", model=0)
    file.save(tmp_path / "copy.txt", model=0)
    assert geattr.ModelDef.FromString((tmp_path / "copy.air").read_bytes()) == expected
    assert parse(geattr.ModelDef, (tmp_path / "copy.txt").read_text(encoding="utf-8")) == expected
    if "flow" not in name:  # Its subgraphs are other models.
        findings = geattr.check(geattr.load(tmp_path / "copy.air"))
        assert [each for each in findings if each.severity == "fault"] == []


@pytest.mark.parametrize("name", PARSED_DUMPS)
def test_a_dump_converts_to_what_protobuf_reads_in_it(load, raw_dump, name, tmp_path):
    load(name).save(tmp_path / "copy.air")
    assert geattr.ModelDef.FromString((tmp_path / "copy.air").read_bytes()) == raw_dump(name)


@pytest.mark.parametrize("name", [name for name in MODELS if name.endswith(".txt")])
def test_a_dump_saves_back_byte_for_byte(load, name, tmp_path):
    load(name).save(tmp_path / "copy.txt")
    assert (tmp_path / "copy.txt").read_bytes() == load(name).path.read_bytes()


SCALARS = {"s": "str", "i": "int", "f": "float", "b": "bool", "bt": "bytes", "dt": "data_type"}
MESSAGES = {"t": "tensor", "td": "tensor_desc", "func": "named_attrs", "na": "named_attrs"}


def assert_reads_as_raw(get, key, raw):
    """`get` takes a suffix and a key. `raw` is the attribute from protobuf's parser."""
    field = raw.WhichOneof("value")
    if field is None:
        with pytest.raises(geattr.KindError, match="found no value"):
            get("int", key)
    elif field == "list_list_int":
        assert get(field, key) == [list(row.list_i) for row in raw.list_list_int.list_list_i]
    elif field == "list":
        filled = [item.name for item, _ in raw.list.ListFields() if item.name != "val_type"]
        [field] = filled or [
            ["i", "s", "i", "f", "b", "bt", "td", "t", "g", "na", "dt"][raw.list.val_type]
        ]
        expected = [item.decode() if field == "s" else item for item in getattr(raw.list, field)]
        assert get(f"list_{(SCALARS | MESSAGES)[field]}", key) == expected
    else:
        expected = raw.s.decode() if field == "s" else getattr(raw, field)
        assert get((SCALARS | MESSAGES)[field], key) == expected


@pytest.mark.parametrize("name", PARSED_DUMPS)
def test_every_attribute_reads_as_raw_protobuf_holds_it(load, raw_dump, name):
    file, raw = load(name), raw_dump(name)
    for op, raw_op in zip(file.ops(), (op for graph in raw.graph for op in graph.op), strict=True):
        descs = zip(
            (*op.input_desc, *op.output_desc),
            (*raw_op.input_desc, *raw_op.output_desc),
            strict=True,
        )
        holders = [
            ("op_attr", op, raw_op),
            *(("attr", ours.attr, theirs) for ours, theirs in descs),
        ]
        for target, holder, raw_holder in holders:

            def get(suffix, key, target=target, holder=holder):
                return getattr(geattr, f"get_{target}_{suffix}")(holder, key)

            for key, attr in raw_holder.attr.items():
                assert_reads_as_raw(get, key, attr)
    assert wire(file.model) == wire(raw)


def test_known_values(load):
    conv = load("ge_proto_00017_resnet_fused.txt").op("conv1")
    assert geattr.get_op_attr_list_int(conv, "strides") == [1, 1, 2, 2]
    assert geattr.get_op_attr_str(conv, "data_format") == "NHWC"
    pad = load("ge_dump_origin_mirrorpad.txt").op("generator/resblock_7/res1/conv_0/reflect")
    assert geattr.get_op_attr_data_type(pad, "T") is DataType.FLOAT
    assert geattr.get_op_attr_data_type(pad, "Tpaddings") is DataType.INT32
    gemm = load("cann7.0_910b_singleop_gemm.om")
    assert geattr.get_op_attr_str(gemm.op("GEMM"), "GEMM_pattern") == "GEMM"
    assert geattr.get_model_attr_str(gemm.model, "soc_version") == "Ascend910B"
    assert (gemm.header.table_bits, gemm.partitions[0].name != "MODEL_DEF") == (64, True)


def test_nested_models_and_graphs(load):
    dynamic = load("ge_test_dynamic_multimodel.om")
    assert (len(dynamic.models), len(list(dynamic.ops()))) == (3, 14)
    assert len(load("ge_test_llm_flow_model.om").models) == 1 + 3
    assert len(list(load("hiai_compiled_softmax_npucl.om").ops())) == 4 + 5


def test_early_weights_have_the_shape_that_they_are_stored_in(load):
    file = load("hilens_landmark68.om")  # Its descriptors say [136, 100, 1, 1] and [1, 136, 1, 1].
    weights, bias = file.const_array("Dense2_const_1"), file.const_array("Dense2_const_2")
    assert (weights.shape, bias.shape) == ((7, 9, 16, 16), (1, 9, 1, 1, 16))
    assert bias.reshape(-1)[:136].all()
    assert not bias.reshape(-1)[136:].any()


def test_the_onnx_view_is_named(corpus):
    with pytest.raises(geattr.FormatError, match=r"ge_onnx view.*open the ge_proto_\*\.txt"):
        geattr.load(corpus / "NOTGE_ge_onnx_Build.pbtxt")
