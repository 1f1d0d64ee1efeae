"""`geattr info`, and the summary that it prints."""

import json
import sys

import pytest

import geattr
from om_builder import container
from support import EXAMPLE, wire, words


def add_op(model, name, op_type, shape=None, **attrs):
    op = model.graph[0].op.add(name=name, type=op_type)
    geattr.AttrHolder(op).update(attrs)
    if shape is not None:
        for descs in (op.input_desc, op.output_desc):
            descs.add(dtype="DT_FLOAT", shape={"dim": shape}, layout="NCHW")
    return op


def named_attrs(**values):
    message = geattr.NamedAttrs()
    geattr.AttrHolder(message).update(values)
    return message


@pytest.fixture
def empty():
    return geattr.ModelDef(graph=[{"name": "main"}])


@pytest.fixture
def compiled(written):
    return lambda model: written(container([(0, wire(model))]))


def summary_of(model):
    return geattr.summarize(geattr.ModelFile(model))


def test_info(run):
    lines = words(run("info", EXAMPLE))
    for line in (
        "Chip Ascend310P3",
        "Compiler not recorded",
        "Weights 24 bytes",
        "0 image FLOAT [1, 3, 8, 8] NCHW 768",
        "0 relu1:0 FLOAT [1, 2, 4, 4] NCHW 128",
        "Conv2D 1",
    ):
        assert line in lines
    info = run("info", EXAMPLE, "--json")
    assert (info["format"], info["memory_size"], info["gears"]) == ("text", None, None)
    assert info["graphs"] == [{"name": "main", "op_count": 5}]
    assert [(each["name"], each["size"]) for each in info["outputs"]] == [("relu1:0", 128)]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (
            "corpus/hilens_landmark68.om",
            ["0 data FLOAT [1, 1, 40, 40] NCHW 6,400", "0 output_0_Dense2_0 FLOAT [1, 136, 1, 1] NCHW 544"],
        ),
        (
            "samples/modelbox_2d_2048.om",
            ["0 input FLOAT [1, 1, 1, 2048] NCHW 8,192", "0 output:0 FLOAT [1, 256, 1, 2048] NCHW 2,097,152"],
        ),
        ("corpus/atc_1.75_vanillacnn.om", ["0 Dense2:0:Dense2 FLOAT [4, 10] NCHW 160", "Weights 245.0 KiB (250,880 bytes)"]),
        ("corpus/hiai_ir_aipp.om", ["Weights 8.3 KiB (8,466 bytes)", "Memory not recorded"]),
        ("corpus/hiai_compiled_softmax_npucl.om", ["0 data1 FLOAT [3, 10] NCHW 160"]),
        ("corpus/cann7.0_910b_singleop_gemm.om", ["Precision force_fp16"]),
        ("corpus/ge_test_dynamic_multimodel.om", ["Weights 32 bytes", "1 data_2 FLOAT [2, 2] NCHW 16"]),
        # The image is YUV420SP, which takes a byte and a half for each pixel.
        ("corpus/ge_proto_00017_resnet_fused.txt", ["Weights not recorded", "0 data UINT8 [1, 224, 224, 3] NHWC 75,264"]),
        ("samples/atc_mode1_model.json", ["0 boxes_all FLOAT [1000, 80, 4] NCHW 1,280,000", "aicpu_ascend_kernel (AI CPU) 1 Cast 1"]),
        ("corpus/cann5.0.4_310_tf_vae.om", ["aicpu_tf_kernel (AI CPU) 1 RandomStandardNormal 1"]),
        ("samples/es_fusion_sample.air", ["0 FusedMatMul_6:0 - - - not recorded"]),
        ("samples/es_fusion_sample.pbtxt", ["Weights not recorded", "Name not recorded", "Graph not recorded"]),
    ],
)  # fmt: skip
def test_real_files(run, shared, path, expected):
    text = "\n".join(words(run("info", shared / path)))
    for line in expected:
        assert line in text


def test_an_input_with_no_index_takes_its_position(empty):
    add_op(empty, "third", "Data", index=2)
    add_op(empty, "unrelated", "Relu")
    add_op(empty, "second", "Data")
    add_op(empty, "first", "Data", index=0)
    add_op(empty, "fourth", "RefData")
    assert [each.name for each in summary_of(empty).inputs] == [
        "first",
        "second",
        "third",
        "fourth",
    ]


def test_an_input_that_describes_only_its_output(empty):
    add_op(empty, "x", "Data", [2]).input_desc[0].Clear()
    assert summary_of(empty).inputs[0][1:3] == (geattr.DataType.FLOAT, [2])


def test_input_sizes(empty, compiled):
    add_op(empty, "padded", "Data", [3]).input_desc[0].size = 64
    add_op(empty, "overridden", "Data", [3]).input_desc[0].attr["size"].i = 96
    add_op(empty, "special", "Data", [3]).output_desc[0].attr["_special_input_size"].i = 512
    add_op(empty, "unknown", "Data", [-1]).input_desc[0].size = 4
    add_op(empty, "image", "Data", [3], aipp=named_attrs(aipp_mode=1))
    sizes = [each.size for each in geattr.summarize(geattr.load(compiled(empty))).inputs]
    assert sizes == [64, 96, 512, None, None]
    # The compiler works the size out anew, so in a graph an old one means nothing.
    assert summary_of(empty).inputs[0].size == 12


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["scores", "a:0:boxes"], ["scores:3", "a:0:boxes"]),
        (["too few"], ["output_0_a_3", "output_1_b_0"]),
    ],
)
def test_output_names(empty, compiled, names, expected):
    output = add_op(empty, "out", "NetOutput")
    output.MergeFrom(
        geattr.OpDef(input=["x:0", "y:0", "z:-1"], src_name=["a", "b"], src_index=[3, 0])
    )
    geattr.AttrHolder(empty)["attr_model_out_nodes_name"] = names
    assert [
        each.name for each in geattr.summarize(geattr.load(compiled(empty))).outputs
    ] == expected


def test_ge_delivers_the_net_outputs_input(empty):
    output = add_op(empty, "out", "NetOutput", [2])
    output.input_desc[0].attr["origin_format"].s = b"NCHW"
    output.output_desc[0].MergeFrom(geattr.TensorDescriptor(dtype="DT_INT8", output_tensor=True))
    assert summary_of(empty).outputs[0].data_type is geattr.DataType.FLOAT


def test_an_early_net_output_that_describes_nothing_is_passed_over(empty):
    output = add_op(empty, "out", "NetOutput", [2])
    output.output_desc[0].CopyFrom(geattr.TensorDescriptor(output_tensor=True))
    assert summary_of(empty).outputs[0].shape == [2]


@pytest.mark.parametrize(
    ("attrs", "size"),
    [
        ({}, None),
        ({"_special_output_size": 100}, 100),
        ({"_tensor_no_tiling_mem_type": True}, 96),
        ({"_tensor_no_tiling_mem_type": True, "_tensor_max_shape": [4, 3]}, 48),
    ],
)
def test_the_size_of_an_output_that_varies(empty, attrs, size):
    desc = add_op(empty, "out", "NetOutput", [-1, 3]).input_desc[0]
    geattr.AttrHolder(desc).update(attrs, shape_range=[[1, 8], [3, 3]])
    assert summary_of(empty).outputs[0].size == size


def test_outputs_of_a_graph_with_no_net_output(empty):
    add_op(empty, "x", "Data", [2])
    empty.graph[0].output[:] = ["x:0", "x:-1", "gone:0"]
    outputs = summary_of(empty).outputs
    assert [(each.name, each.size) for each in outputs] == [
        ("x:0", 8),
        ("x:-1", None),
        ("gone:0", None),
    ]


@pytest.mark.parametrize(
    ("fields", "size"),
    [
        ({}, None),
        ({"dtype": "DT_INT8"}, 1),
        ({"size": 64}, 4),
        ({"attr": {"origin_shape_initialized": geattr.AttrDef(b=True)}}, 4),
    ],
)
def test_an_output_that_was_never_inferred_is_no_scalar(empty, compiled, fields, size):
    add_op(empty, "out", "NetOutput", []).input_desc[0].MergeFrom(geattr.TensorDescriptor(**fields))
    [output] = summary_of(empty).outputs
    assert (output.shape, output.size) == (size and [], size)
    assert geattr.summarize(geattr.load(compiled(empty))).outputs[0].shape == []


def test_shape_ranges(run, empty, written):
    desc = add_op(empty, "x", "Data", [-1, 3, -1]).input_desc[0]
    geattr.AttrHolder(desc)["shape_range"] = [[1, 8], [3, 3], [16, -1]]
    path = written(wire(empty))
    assert "0 x FLOAT [-1, 3, -1] NCHW varies [1~8, 3, 16~-1]" in words(run("info", path))
    assert run("info", path, "--json")["inputs"][0]["shape_range"] == [[1, 8], [3, 3], [16, -1]]


@pytest.mark.parametrize(
    ("number", "kind", "gears", "line"),
    [(1, "batch", [[1], [8]], "1; 8"), (2, "image", [[4, 4], [8, 8]], "4, 4; 8, 8"), (3, "dims", [[1], [8]], "1; 8")],
)  # fmt: skip
def test_gears(run, empty, compiled, number, kind, gears, line):
    data = add_op(empty, "x", "Data", [8, 3, 8, 8], _mbatch_origin_input_dims=[-1, 3, 8, 8])
    geattr.AttrHolder(data.input_desc[0])["origin_shape"] = [8, 3, 8, 8]
    add_op(empty, "plain", "Case")
    choices = {f"_pred_value_{n}": gear for n, gear in enumerate(gears)}
    add_op(
        empty,
        "case",
        "Case",
        _batch_num=2,
        mbatch_dynamic_type=number,
        user_designate_shape_order=["x"],
        **choices,
    )
    path = compiled(empty)
    assert {"0 x FLOAT [-1, 3, 8, 8] NCHW 6,144", line} <= set(words(run("info", path)))
    assert run("info", path, "--json")["gears"] == {"kind": kind, "values": gears, "inputs": ["x"]}


def test_the_shape_of_dynamic_aipp_comes_first(empty):
    add_op(
        empty,
        "x",
        "Data",
        [1, 99],
        _mbatch_origin_input_dims=[-1, 99],
        _dynamic_aipp_input_dims=[-1, 8, 8, 3],
    )
    assert summary_of(empty).inputs[0].shape == [-1, 8, 8, 3]


def test_aipp_of_a_real_file(run, shared):
    path = shared / "samples" / "ge_proto_00026_afterUBMatch_aipp.txt"
    text, [aipp] = run("info", path), run("info", path, "--json")["aipp"]
    assert "input_format: YUV420SP_U8" in text
    assert "crop: false" not in text
    assert "crop: false" in run("info", path, "--full")
    # The op also records the configuration as its user wrote it.
    written = json.loads(
        geattr.get_op_attr_str(geattr.load(path).op(aipp["op"]), "aipp_config_path")
    )
    assert {key: aipp["settings"][key] for key in written} == written


@pytest.mark.parametrize(("is_mobile", "name"), [(False, "ARGB8888_U8"), (True, "YUV422SP_U8")])
def test_aipp_is_listed_once_for_each_input(empty, is_mobile, name):
    settings = named_attrs(aipp_mode=2, input_format=7, min_chn_0=0.1)
    add_op(empty, "x", "Data", aipp=settings, input_dims=[1, 3, 4, 4])
    add_op(empty, "config", "AippData", aipp=settings)
    add_op(empty, "aipp", "Aipp", aipp=settings)
    if is_mobile:
        empty.graph[0].attr["hiai_version"].s = b"master"
    expected = {"aipp_mode": "dynamic", "input_format": name, "min_chn_0": 0.1}
    assert summary_of(empty).aipp == [("x", expected, [1, 3, 4, 4])]


@pytest.mark.parametrize(
    ("command_line", "attrs", "expected"),
    [
        ("atc --precision_mode=allow_mix_precision", {"graph_precision_mode": 2}, "allow_mix_precision"),
        ("atc --precision_mode_v2 origin --mode=0", {}, "origin"),
        ("atc --op_precision_mode=ops.ini", {}, None),
        ("", {"graph_precision_mode": 3}, "must_keep_origin_dtype"),
        ("", {"graph_precision_mode": 11}, None),
        (
            "",
            {
                "GraphOptions": named_attrs(**{"ge.exec.precision_mode": ""}),
                "SessionOptions": named_attrs(**{"ge.exec.precision_mode": "force_fp32"}),
                "GlobalOptions": named_attrs(**{"ge.exec.precision_mode": "force_fp16"}),
            },
            "force_fp32",
        ),
    ],
)  # fmt: skip
def test_precision_mode(empty, command_line, attrs, expected):
    geattr.AttrHolder(empty)["atc_cmdline"] = command_line
    geattr.AttrHolder(empty.graph[0]).update(attrs)
    assert summary_of(empty).precision_mode == expected


def test_ops_on_the_ai_cpu_stand_out(run, empty, written):
    for index, op_type in enumerate("ABCDEE"):
        add_op(empty, f"core{index}", op_type, _ge_attr_op_kernel_lib_name="AIcoreEngine")
        add_op(empty, f"cpu{index}", op_type, _ge_attr_op_kernel_lib_name="aicpu_tf_kernel")
    lines = words(run("info", written(wire(empty))))
    assert "AIcoreEngine 6 E 2, A 1, B 1, C 1, ..." in lines
    assert "aicpu_tf_kernel (AI CPU) 6 E 2, A 1, B 1, C 1, D 1" in lines


def test_a_real_mobile_model_has_one_aipp(corpus):
    [aipp] = geattr.summarize(geattr.load(corpus / "hiai_ir_aipp.om")).aipp
    assert (aipp.op, aipp.settings["src_image_size_h"]) == ("aipp_node0", 640)


def test_each_compiled_subgraph_has_weights_of_its_own(empty, written):
    geattr.AttrHolder(empty)["weight_size"] = 512
    path = written(container([(0, wire(empty))], [(0, wire(empty))]))
    assert geattr.summarize(geattr.load(path)).weight_size == 1024


def test_weight_files_count_beside_the_compilers_total(empty, compiled, written):
    geattr.AttrHolder(empty)["weight_size"] = 512
    add_op(empty, "w", "FileConstant", [2], location="w.bin", length=8)
    written(bytes(8), "weight/w.bin")
    assert geattr.summarize(geattr.load(compiled(empty))).weight_size == 520


def test_a_long_list_is_cut_only_on_a_terminal(run, empty, written, monkeypatch):
    for index in range(30):
        add_op(empty, f"op{index}", f"Type{index:02}")
    path = written(wire(empty))
    assert "Type29" in run("info", path)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "and 22 more" in run("info", path)
    assert "Type29" in run("info", path, "--full")
