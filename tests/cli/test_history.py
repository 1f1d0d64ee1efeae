"""`geattr history`."""

import gc
import weakref

import pytest

import geattr
from geattr import history
from geattr._analysis.tracing import stages
from support import printed, words


@pytest.fixture
def dump(model, written):
    """Write the example, as it is now, as the next dump of the folder `dumps`."""
    numbers = iter(range(8, 100))

    def dump(stage, content=model):
        return written(printed(content), f"dumps/ge_proto_{next(numbers)}_{stage}.txt").parent

    return dump


def events(folder, target, **options):
    return [(each.stage.name, each.event, each.op) for each in history(folder, target, **options)]


def fuse_relu(model):
    _, _, conv, _, output = model.graph[0].op
    conv.name, output.input[0] = "conv1relu1", "conv1relu1:0"
    conv.attr["_datadump_original_op_names"].list.s.append(b"relu1")
    del model.graph[0].op[3]


@pytest.fixture
def folder(model, dump, written):
    conv = model.graph[0].op[2]
    dump("Begin")
    dump("Idle")
    conv.attr["groups"].i = 2
    dump("Grouped")
    model.graph[0].name = "merged"
    fuse_relu(model)
    dump("Fused")
    conv.attr["_engine"].s = b"AiCore"
    written("ir_version: 3", "dumps/ge_onnx_00009_graph_0_Idle.pbtxt")
    return dump("Build")


def test_an_op_is_followed_into_the_op_that_takes_it_over(folder):
    assert events(folder, "relu1") == [
        ("Begin", "first", "relu1"),
        ("Fused", "fused", "conv1relu1"),
        ("Build", "changed", "conv1relu1"),
    ]
    assert [each[0] for each in events(folder, 'op["conv1"]', ignore="_*")] == ["Begin", "Grouped", "Fused"]  # fmt: skip
    assert events(folder, "bn_conv1")[0] == ("Begin", "first", "conv1")


def test_a_value(run, folder):
    assert run("history", folder, "op['conv1'].attr['groups']").splitlines() == [
        "graph main",
        "8 Begin: first has conv1 (Conv2D)",
        "    1",
        "10 Grouped: changed conv1 (Conv2D)",
        "    2",
        "11 Fused: fused it into conv1relu1 (Conv2D)",
        "    2",
    ]
    late = history(folder, 'op["conv1"].attr["_engine"]')
    assert [each.value for each in late] == [None, None, "AiCore"]
    inside = history(folder, 'op["conv1"].attr')[1]
    assert [change.path for change in inside.changes] == ['attr["groups"]']
    names = run("history", folder, "graph[0].name", "--json")
    assert [(each["stage"]["number"], each["value"]) for each in names] == [(8, "main"), (11, "merged")]  # fmt: skip


def test_a_line_for_each_stage(run, folder):
    assert words(run("history", folder)) == [
        "graph main",
        "Stage Name Ops What changed",
        "8 Begin 5 (first stage)",
        "9 Idle 5 -",
        '10 Grouped 5 1 Conv2D changed: ~attr["groups"]',
        "11 Fused 4 1 Conv2D added; 1 Conv2D and 1 LeakyRelu removed; 1 NetOutput changed: ~input, ~name",
        '12 Build 4 1 Conv2D changed: +attr["_engine"]',
    ]  # fmt: skip
    assert run("history", folder, "--json")[2]["stat"]["changed"] == {"Conv2D": 1}


def test_an_op_that_is_added_moved_and_removed(model, dump):
    dump("Begin")
    model.graph[0].op.add(name="extra", type="Abs")
    dump("Added")
    model.graph.add(name="sub").op.append(model.graph[0].op.pop())
    dump("Partitioned")
    del model.graph[1]
    dump("Pruned")
    assert events(dump("Build"), "extra") == [
        ("Added", "first", "extra"), ("Partitioned", "moved", "extra"), ("Pruned", "removed", "extra"),
    ]  # fmt: skip


def test_a_removed_op_is_not_mistaken_for_its_namesake(model, dump):
    model.graph.add(name="sub").op.add(name="output", type="NetOutput")
    dump("Begin")
    del model.graph[0].op[4]
    assert events(dump("Pruned"), "output")[2:] == [("Pruned", "removed", "output")]


def test_graphs_are_kept_apart(model, dump):
    def variant(name, session=None):
        other = geattr.ModelDef(graph=model.graph)
        other.graph[0].name = name
        if session:
            other.graph[0].attr["_session_graph_id"].s = session
        return other

    dump("graph_1_Begin")
    dump("graph_2_Begin")
    dump("aclop_graph_1_Begin")
    dump("graph_1_Named", variant("main", b"0_1"))
    dump("graph_1_OtherSession", variant("main", b"1_1"))
    dump("graph_1_Partition", variant("partition0_rank1_new_sub_graph1", b"0_1"))
    dump("graph_1_Subgraph", geattr.ModelDef(graph=[{"name": "body", "op": [{"name": "output"}]}]))
    model.graph[0].op[2].attr["groups"].i = 2
    found = history(dump("graph_1_Build", variant("merged", b"0_1")))
    assert [each.stage.graph for each in found] == [
        "main", "main (2)", "main (3)", "main", "main (4)", "partition0_rank1_new_sub_graph1", "body", "main",
    ]  # fmt: skip
    assert [each.path for each in found[-1].stat.paths] == ['attr["groups"]', "name"]


@pytest.mark.parametrize(
    "target", [None, "conv1", 'op["conv1"].attr', 'op["conv1"].attr["late"]', "graph[0].op[2]"]
)
def test_at_most_two_stages_are_in_memory(model, dump, monkeypatch, target):
    for number in range(8):
        if number > 4:
            model.graph[0].op[2].attr["late"].td.size = number
        folder = dump(f"graph_{number % 3 // 2}_Pass", model)
    files, counts = weakref.WeakSet(), []

    def load(path):
        files.add(file := geattr.load(path))
        counts.append(len(files))
        return file

    monkeypatch.setattr(stages, "load", load)
    gc.disable()  # A stage must go at once, not whenever cycles are next collected.
    try:
        result = history(folder, target)
        assert len(files) == 0
    finally:
        gc.enable()
    assert result
    assert max(counts) == 2
    assert len(counts) < 2 * 8


def test_each_dump_of_one_graph_is_read_once_with_progress(folder, monkeypatch):
    calls = []
    monkeypatch.setattr(stages, "load", lambda path: calls.append("load") or geattr.load(path))
    history(folder, progress=lambda *counts: calls.append(counts))
    assert calls == [call for done in range(5) for call in ((done, 5), "load")]


def test_a_dump_that_is_cut_short_is_skipped_and_named(run, folder):
    grouped = next(folder.glob("*Grouped*"))
    grouped.write_text(grouped.read_text()[:200])
    found = run("history", folder, "conv1", "--json", status=2)
    assert [each["event"] for each in found] == ["first", "unreadable", "fused", "changed"]
    assert found[1]["stage"]["problem"]
    assert "Grouped" not in run("history", folder, status=2)
    run("history", folder, "nosuch", status=1, error="no stage has it, but 1 could not be read")


def test_refusals(run, folder, model, written):
    run("history", folder, "rellu1", status=1, error="no stage has it; did you mean 'relu1'?")
    run("history", folder, 'op["conv1"].attr["grups"]', status=1, error="did you mean 'groups'?")
    run("history", folder, 'op["conv1"', status=2, error="column 3")
    run("history", folder.parent, status=2, error="try a folder inside it: dumps")
    run("history", folder / "absent", status=2, error="No such file")
    written(printed(model), "dumps/ge_proto_12_Again.txt")
    run("history", folder, status=2, error="the folder mixes two compiles")


def test_a_real_compile(shared):
    folder = shared / "samples/stages"
    found = history(folder)
    assert [(each.stage.number, each.ops) for each in found] == [
        (1, 103), (2, 103), (7, 103), (8, 103), (23, 161), (24, 86), (35, 86),
    ]  # fmt: skip
    assert {each.stage.graph for each in found} == {"vel_ascend"}
    assert ("mergedComputeGraph", "fused", "weightoutput") in events(folder, "output")
    layouts = history(folder, 'op["dynamic_const_0"].output_desc[0].layout')
    assert layouts[-1][1:5] == ("changed", "dynamic_const_124", "Const", "FRACTAL_Z")


def test_a_value_is_a_copy_since_a_live_one_would_keep_its_stage(folder, monkeypatch):
    files = []
    monkeypatch.setattr(stages, "load", lambda path: files.append(geattr.load(path)) or files[-1])
    [first, _] = history(folder, 'op["conv1"].output_desc[0]')
    files[0].op("conv1").output_desc[0].layout = "ND"
    assert first.value.layout == "NCHW"


def test_an_op_that_is_fused_twice(model, dump):
    dump("Begin")
    fuse_relu(model)
    dump("Once")
    conv = model.graph[0].op[2]
    conv.name = "again"
    model.graph[0].op.add(name="helper", type="Cast", attr=conv.attr)
    assert events(dump("Twice"), "relu1")[2:] == [("Twice", "fused", "again")]
