"""`geattr extract`."""

import random

import pytest

import geattr
from support import EXAMPLE, wire


def outline(path):
    graph = geattr.ModelDef.FromString(path.read_bytes()).graph[0]
    return [(op.name, op.type, op.input[:]) for op in graph.op], graph.input, graph.output


def test_a_piece_has_its_own_inputs_outputs_and_weights(run, model, tmp_path):
    run("extract", EXAMPLE, "--around", "conv1", "--hops", 0, "-o", out := tmp_path / "piece.air")
    assert outline(out) == (
        [
            ("image", "Data", [""]),
            ("conv1_weights", "Const", []),
            ("conv1", "Conv2D", ["image:0", "conv1_weights:0"]),
            ("NetOutput_main", "NetOutput", ["conv1:0"]),
        ],
        ["image:0"],
        ["conv1:0"],
    )
    assert geattr.load(out).const_data("conv1_weights") == model.graph[0].op[1].attr["value"].t.data
    run("check", out)


def test_a_cut_input_has_its_producers_descriptor(run, model, written, tmp_path):
    model.graph[0].op[3].input.append("image:-1")
    run("extract", written(wire(model)), "--from", "relu1", "--to", "output", "-o", out := tmp_path / "piece.air")  # fmt: skip
    assert outline(out)[0][:2] == [("conv1", "Data", [""]), ("relu1", "LeakyRelu", ["conv1:0"])]
    assert geattr.load(out).op("conv1").output_desc == model.graph[0].op[2].output_desc


@pytest.mark.parametrize(
    ("arguments", "status", "error"),
    [
        ("--around conv", 1, "did you mean 'conv1'"),
        ("--from relu1 --to conv1", 1, "no data flows"),
        ("--from conv1", 2, "Give either"),
        ("--around conv1 --to relu1", 2, "Give either"),
        ("--around output --hops 0", 2, "at least one op"),
    ],
)
def test_a_bad_call_writes_nothing(run, tmp_path, arguments, status, error):
    run(
        "extract", EXAMPLE, *arguments.split(), "-o", tmp_path / "x.air", status=status, error=error
    )
    assert not list(tmp_path.iterdir())


def test_a_piece_of_a_partial_format_needs_consent(run, shared, tmp_path):
    source, out = shared / "samples" / "es_fusion_sample.pbtxt", tmp_path / "piece.air"
    run("extract", source, "--around", "input_0", "-o", out, status=2, error="--drop-unknown")
    run("extract", source, "--around", "input_0", "-o", out, "--drop-unknown")
    run("check", out)


def test_a_piece_never_replaces_its_model(run, written):
    path = written(EXAMPLE.read_bytes())
    run("extract", path, "--around", "conv1", "-o", path, status=2, error="whole model")


@pytest.mark.parametrize(
    ("name", "op", "error"),
    [
        (
            "corpus/ge_test_llm_flow_model.om",
            "eg_graphSubPipelineGraph0_PartitionedCall_0",
            "subgraph",
        ),
        ("samples/hiai_resnet20_weight_quant8.om", "conv2d_18/kernel_fold_bn", "the op that reads"),
    ],
)
def test_a_piece_that_could_not_stand_alone_is_refused(run, shared, tmp_path, name, op, error):
    arguments = ["--around", op, "--hops", 0, "-o", tmp_path / "piece.air"]
    run("extract", shared / name, *arguments, status=2, error=error)


def test_subgraphs_come_along(run, corpus, tmp_path):
    source = corpus / "ge_proto_00000001_Build_dynamic_subgraphs.txt"
    call = geattr.load(source).model.graph[0].op[2]
    run("extract", source, "--around", call.name, "--hops", 0, "-o", out := tmp_path / "piece.air")
    piece = geattr.load(out)
    assert [graph.name for graph in piece.model.graph[1:]] == call.subgraph_name
    assert [op.attr["index"].i for op in piece.graph() if op.type == "Data"] == [0, 1, 2]
    run("check", out)


@pytest.mark.parametrize(
    "name",
    [
        "corpus/cann5.0.4_310_tf_vae.om",
        "corpus/ge_test_dynamic_multimodel.om",
        "corpus/hiai_ir_aipp.om",
        "corpus/hilens_landmark68.om",
        "corpus/ge_proto_00000001_Build_dynamic_subgraphs.txt",
        "samples/es_fusion_sample.air",
        "samples/stages/ge_proto_00035_GenerateTaskAfter.txt",
    ],
)
def test_pieces_of_real_files_are_sound(shared, tmp_path, name):
    file, dice = geattr.load(shared / name), random.Random(name)
    for _ in range(5):
        graph = file.graph(dice.choice(file.model.graph).name)
        centre = dice.choice([op for op in graph if op.type != "NetOutput"])
        geattr.extract(file, graph.around(centre, dice.randrange(3)), graph).save(tmp_path / "piece.air")  # fmt: skip
        piece = geattr.load(tmp_path / "piece.air")
        assert [finding for finding in geattr.check(piece) if finding.severity == "fault"] == []
        assert piece.graph().op(centre.name).type == centre.type
        for op in piece.graph():
            if op.type == "Const" and file.format == "om":
                assert piece.const_data(op) == file.const_data(graph.op(op.name))


def test_inputs_are_numbered_anew_and_a_shared_constant_is_no_output():
    def data(name, index):
        attrs = dict.fromkeys(("index", "_parent_node_index"), geattr.AttrDef(i=index))
        return {"name": name, "type": "Data", "attr": attrs}

    ops = [
        data("late", 5),
        data("early", 2),
        {"name": "split", "type": "Split"},
        {"name": "w", "type": "Const"},
        {"name": "split_1", "input": ["late:0", "early:0", "split:1", "w:0"]},
        {"name": "outside", "input": ["split_1:0", "w:0"]},
    ]
    file = geattr.ModelFile(geattr.ModelDef(graph=[{"op": ops}]))
    piece = geattr.extract(file, ["late", "early", "split_1"]).graph()
    inputs = [op for op in piece if op.type == "Data"]
    assert {op.name: op.attr["index"].i for op in inputs} == {"early": 0, "late": 1, "split_1_": 2}
    assert not any("_parent_node_index" in op.attr for op in inputs)
    assert piece.op("split_1").input == ["late:0", "early:0", "split_1_:0", "w:0"]
    assert piece.graph_def.output == ["split_1:0"]
