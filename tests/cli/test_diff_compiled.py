"""`diff` of what lies outside the messages: weights, and the rest of an `.om`."""

import pytest

import geattr
from om_builder import container, field, kernel_store
from support import wire

DATA = 'attr["value"].data'
WEIGHTS, TASKS, KERNELS, SUBMODEL = 1, 2, 3, 7


@pytest.fixture
def compare(written):
    def compare(old, new, **options):
        files = geattr.load(written(old, "a/model")), geattr.load(written(new, "b/model"))
        return [change[:4] for change in geattr.diff(*files, **options)]

    return compare


@pytest.fixture
def om(model):
    """The example as an `.om`, with its one constant at offset 512."""
    tensor = model.graph[0].op[1].attr["value"].t
    data = tensor.data
    tensor.ClearField("data")
    tensor.desc.data_offset, tensor.desc.weight_size = 512, len(data)

    def build(weights=bytes(512) + data, tasks=b"tasks", kernel=b"code", more=(), **header):
        kernels = kernel_store((b"te_conv", kernel), (b"te_relu", b"same"))
        table = [(0, wire(model)), (WEIGHTS, weights), (TASKS, tasks), (KERNELS, kernels), *more]
        return container(table, **header)

    return build


def test_partitions_and_kernels(compare, om):
    assert compare(om(), om()) == []
    assert compare(om(), om(tasks=b"tasky")) == [("changed", None, None, 'partition["TASK_INFO"]')]
    assert compare(om(), om(kernel=b"longer code")) == [
        ("changed", None, None, 'partition["TBE_KERNELS"]'),
        ("changed", None, None, 'kernel["te_conv"]'),
    ]
    assert compare(om(), om(more=[(99, b"x"), (0, b"second")])) == [
        ("added", None, None, 'partition["UNKNOWN_99"]'),
        ("added", None, None, 'partition["MODEL_DEF"]'),
    ]
    assert (
        compare(om(), om(tasks=b"", kernel=b""), ignore=["TASK_INFO", "*KERNELS", "kernel"]) == []
    )


def test_header(compare, om):
    assert compare(om(), om(name=b"other")) == [("changed", None, None, "header.name")]
    assert compare(om(), om(name=b"other"), ignore="header") == []
    marked = bytearray(om())
    marked[120] = 1
    assert compare(om(), bytes(marked)) == [("changed", None, None, "header.raw[120]")]


def test_merged_weights(compare, om):
    block = ("changed", None, None, 'partition["WEIGHTS_DATA"]')
    zeros, padding = om(weights=bytes(536)), om(weights=b"\x01" + bytes(535))
    assert compare(om(), zeros) == [("changed", "main", "conv1_weights", DATA), block]
    assert compare(zeros, padding) == [block]
    assert compare(om(), zeros, ignore="data") == []
    assert compare(om(weights=b"a"), om(weights=b"b"))[0] == (
        "unknown",
        "main",
        "conv1_weights",
        DATA,
    )


def test_a_conversion_equals_its_source(run, om, written, tmp_path, capsys):
    source = written(om(), "model.om")
    for name in ("copy.air", "copy.txt"):
        geattr.load(source).save(tmp_path / name)
        assert run("diff", source, tmp_path / name) == ""
    other = written(om(weights=bytes(536)), "other.om")
    assert DATA in run("diff", tmp_path / "copy.air", other, status=1)
    geattr.load(source).save(tmp_path / "bare.air", weights=False)
    assert f"- {DATA}: " in run("diff", source, tmp_path / "bare.air", status=1)


def dynamic(*, memory=1, tasks=b"t", in_root=1, in_copy=1):
    def graph(axis):
        return {"name": "sub", "op": [{"name": "a", "attr": {"axis": geattr.AttrDef(i=axis)}}]}

    root = geattr.ModelDef(graph=[{"name": "root", "op": [{"name": "call"}]}, graph(in_root)])
    compiled = geattr.ModelDef(
        graph=[graph(in_copy)], attr={"memory_size": geattr.AttrDef(i=memory)}
    )
    return container([(0, wire(root))], [(0, wire(compiled)), (TASKS, tasks)])


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"memory": 2}, (None, 'model.attr["memory_size"]')),
        ({"tasks": b"u"}, (None, 'partition["TASK_INFO"]')),
        ({"in_copy": 2}, (None, 'model.graph["sub"].op["a"].attr["axis"]')),
        ({"in_copy": 2, "in_root": 2}, ("a", 'attr["axis"]')),
    ],
)
def test_compiled_subgraphs(compare, edit, expected):
    assert compare(dynamic(), dynamic(**edit)) == [("changed", "sub", *expected)]


def test_a_compiled_subgraph_that_only_one_om_has(compare, written):
    root = wire(geattr.load(written(dynamic())).model)
    assert ("removed", "sub", None, "model") in compare(dynamic(), container([(0, root)]))
    assert compare(dynamic(), root) == []


def test_flow_models(compare, model, om):
    def flow(submodel):
        root = geattr.ModelDef(graph=[{"name": "flow", "op": [{"name": "call"}]}])
        return container([(0, wire(root)), (6, b""), (SUBMODEL, submodel)], model_type=3)

    nested = compare(flow(field(3, om())), flow(field(3, om(tasks=b"other"))))
    assert ("changed", "main", None, 'partition["TASK_INFO"]') in nested
    external = flow(field(9, b"sub.om"))
    assert compare(external, external) == [("unknown", None, None, 'external_model["sub.om"]')]


def with_weight_file(*, held):
    attr = {"location": geattr.AttrDef(s=b"weight/w"), "length": geattr.AttrDef(i=4)}
    graph = {"name": "inner", "op": [{"name": "w", "type": "FileConstant", "attr": attr}]}
    outer = {"name": "outer", "op": [{"name": "call", "attr": {"body": geattr.AttrDef(g=graph)}}]}
    return wire(geattr.ModelDef(graph=[outer if held else graph]))


@pytest.mark.parametrize("held", [False, True])
def test_weight_files(compare, written, held):
    model = with_weight_file(held=held)
    assert compare(model, model) == [("unknown", "inner", "w", DATA)]
    written(b"1234", "a/weight/w")
    assert compare(model, model) == [("unknown", "inner", "w", DATA)]
    written(b"1235", "b/weight/w")
    assert compare(model, model) == [("changed", "inner", "w", DATA)]
    assert compare(model, model, ignore="w") == []
    written(b"1234", "b/weight/w")
    assert compare(model, model) == []


def test_different_weights_behind_symlinks_are_not_the_same(run, written, tmp_path):
    models = [written(with_weight_file(held=False), f"{side}/model.air") for side in "ab"]
    for model, data in zip(models, (b"1234", b"5678"), strict=True):
        (model.parent / "weight").symlink_to(written(data, f"{data.decode()}/w").parent)
    assert DATA in run("diff", *models, status=1)


@pytest.mark.parametrize("inline_size", [1, 2**21])
def test_a_split_const_among_inline_weights(compare, written, model, inline_size):
    model.graph[0].op.add(name="inline", type="Const").attr["value"].t.data = bytes(inline_size)
    split = model.graph[0].op[1]
    split.attr["value"].t.data = b""
    geattr.AttrHolder(split).update({"location": "w", "length": 24})
    written(b"a" * 24, "a/w")
    written(b"b" * 24, "b/w")
    assert compare(wire(model), wire(model)) == [("changed", "main", "conv1_weights", DATA)]


def test_equal_om_files_with_different_weight_files(compare, written):
    om = container([(0, with_weight_file(held=False))])
    written(b"1234", "a/weight/w")
    written(b"1235", "b/weight/w")
    assert compare(om, om) == [("changed", "inner", "w", DATA)]


def test_data_that_only_the_running_program_can_find(compare, model):
    model.graph[0].op.add(name="w", type="FileConstant").attr["file_id"].s = b"7"
    assert compare(wire(model), wire(model)) == [("unknown", "main", "w", DATA)]


def test_the_weights_of_pieces_that_are_not_saved_yet(om, written):
    def piece(fill):
        file = geattr.load(written(om(weights=bytes([fill]) * 536), f"{fill}/model"))
        return geattr.extract(file, ["conv1"])

    changes = geattr.diff(piece(1), piece(2))
    assert [change[:4] for change in changes] == [("changed", "main", "conv1_weights", DATA)]
    assert geattr.diff(piece(3), piece(3)) == []
