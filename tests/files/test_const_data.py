"""A constant's data is the right bytes, or an error."""

import copy
import io
import os
import pickle
import shutil
import time

import pytest

import geattr
from geattr import FormatError, LeftOutError, ModelDef, ModelFile
from om_builder import VERSION_1, container, merge_weights, write_sparse
from support import parse, run_python, wire

W = "conv1_weights"
A, B = b"a" * 24, b"b" * 24
LARGE = 5 * 2**20


def as_om(model, data, padding=0):
    weights = merge_weights(model, data) + bytes(padding)
    return container([(0, wire(model)), (1, weights)])


def as_split_air(model, location, inline=b""):
    op = model.graph[0].op[1]
    op.attr["value"].t.data = inline
    op.attr["location"].s, op.attr["length"].i = location.encode(), 24
    return wire(model)


def with_file_constant(model, **attrs):
    op = model.graph[0].op[1]
    op.type = "FileConstant"
    geattr.AttrHolder(op).replace_with({"dtype": geattr.DataType.FLOAT, **attrs})
    return wire(model)


def saved(file, path, **how):
    path.parent.mkdir(exist_ok=True)
    file.save(path, **how)
    return geattr.load(path)


@pytest.fixture(params=["om", "split air", "file constant"])
def twins(request, model, written):
    """Two builds of one network: their ops are equal, and their weights are not."""

    def build(folder, data):
        if request.param == "om":
            return geattr.load(written(as_om(model, data), f"{folder}/net"))
        written(data, f"{folder}/w")
        if request.param == "split air":
            return geattr.load(written(as_split_air(model, "w"), f"{folder}/net"))
        return geattr.load(written(with_file_constant(model, location="w"), f"{folder}/net"))

    return build("a", A), build("b", B)


# Constants of another file.


def append(a, b):
    b.model.graph[0].op.append(a.op(W))
    del b.model.graph[0].op[1]


@pytest.mark.parametrize(
    "bring_in",
    [append, lambda a, b: b.op(W).CopyFrom(a.op(W)), lambda a, b: b.model.CopyFrom(a.model)],
)
def test_a_constant_of_another_file_never_gets_this_ones_bytes(twins, tmp_path, bring_in):
    a, b = twins
    with pytest.raises(FormatError, match="not loaded with this model"):
        b.const_data(a.op(W))
    bring_in(a, b)
    with pytest.raises(FormatError, match="not loaded with this model"):
        b.const_data(W)
    for target in (tmp_path / "out.air", tmp_path / "b/out.air"):
        with pytest.raises(FormatError, match=f"op '{W}'.*not loaded with this model"):
            b.save(target)
        assert not target.exists()


def test_an_offset_from_another_file_is_refused(model, written):
    file = geattr.load(written(as_om(model, A, padding=999)))
    file.op(W).attr["value"].t.desc.data_offset = 1024
    with pytest.raises(FormatError, match="not loaded with this model"):
        file.const_data(W)


def test_const_copy_can_go_into_any_graph(twins, tmp_path):
    a, b = twins
    b.op(W).CopyFrom(a.const_copy(W))
    op = saved(b, tmp_path / "out.air").op(W)
    assert (op.type, op.attr["value"].t.data, sorted(op.attr)) == ("Const", A, ["value"])
    assert op.attr["value"].t.desc.shape.dim == [2, 3, 1, 1]


def test_a_new_model_has_weights_only_from_the_file_that_it_names(twins, tmp_path):
    a, _ = twins
    for built in (a.model, a.graph()):
        with pytest.raises(FormatError, match="weights_from"):
            ModelFile(built).save(tmp_path / "out.air")
    piece = ModelDef()
    piece.graph.add(name="piece").op.append(a.op(W))
    piece.graph[0].op[0].name = "renamed"
    file = ModelFile(piece, weights_from=a)
    assert saved(file, tmp_path / "c/out.air").const_data("renamed") == A


def test_edits_in_place_keep_the_weights(twins, tmp_path):
    a, _ = twins
    a.graph().rename(W, "renamed")
    a.model.graph[0].op.sort(key=lambda op: op.name)
    geattr.AttrHolder(a.op("renamed"))["note"] = "hi"
    del a.model.graph[0].op[0]
    assert saved(a, tmp_path / "c/out.txt").const_data("renamed") == A


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_of_a_file_has_its_weights_and_no_others(twins, duplicate):
    a, b = twins
    a.model.graph[0].op.insert(0, b.op(W))
    a.model.graph[0].op[0].name = "foreign"
    other = duplicate(a)
    assert other.const_data(W) == A
    with pytest.raises(FormatError, match="not loaded with this model"):
        other.const_data("foreign")
    other.op(W).name = "renamed"
    assert a.const_data(W) == other.const_data("renamed") == A


def test_tensor_data_is_the_constants(twins):
    a, _ = twins
    if a.op(W).type == "Const":
        assert a.tensor_data(a.op(W).attr["value"].t) == A
    assert a.tensor_data(geattr.TensorDef(data=b"own")) == b"own"


# Files that change.


@pytest.mark.parametrize("padding", [0, LARGE], ids=["small", "large"])
@pytest.mark.parametrize("change", ["overwritten", "shortened", "replaced", "deleted"])
def test_an_om_that_changes_after_loading(model, written, tmp_path, change, padding):
    other = as_om(model, B, padding)
    file = geattr.load(path := written(as_om(model, A, padding)))
    before, status = file.const_data(W), path.stat()
    if change in ("replaced", "deleted"):
        path.unlink()
    if change != "deleted":
        path.write_bytes(other[:100] if change == "shortened" else other)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert before == A
    if padding:
        for use in (lambda: file.const_data(W), lambda: file.save(tmp_path / "out.air")):
            with pytest.raises(FormatError, match=r"since (the model|it) was loaded"):
                use()
    else:
        assert saved(file, tmp_path / "out.air").const_data(W) == A


def test_a_weight_file_that_changes_after_loading(model, written):
    weights = written(A, "w")
    file = geattr.load(written(as_split_air(model, "w")))
    time.sleep(0.02)
    weights.write_bytes(B)
    with pytest.raises(FormatError, match="has changed since"):
        file.const_data(W)
    written(B, "new")
    file.op(W).attr["location"].s = b"new"
    assert file.const_data(W) == B


def test_no_file_stays_open(model, written, tmp_path):
    written(A, "w")
    paths = written(as_split_air(copy.deepcopy(model), "w")), written(as_om(model, A, LARGE), "om")
    program = f"""
import resource, sys, geattr
resource.setrlimit(resource.RLIMIT_NOFILE, (30, 30))
files = [geattr.load(path) for path in sys.argv[1:] for _ in range(40)]
print({{bytes(data) for data in [file.const_data({W!r}) for file in files]}})
"""
    assert run_python("-c", program, *paths).stdout == f"{ {A} }\n"


# The block of weights of an .om.


def test_merged_weights_go_along_unless_left_out(model, written, tmp_path):
    file = geattr.load(path := written(as_om(model, A)))
    assert file.const_location(W) == ("merged", 24, path, path.read_bytes().index(A))
    for name in ("with.air", "with.txt"):
        assert saved(file, tmp_path / name).op(W).attr["value"].t.data == A
    without = saved(file, tmp_path / "without.air", weights=False)
    assert file.model == without.model == model
    with pytest.raises(LeftOutError, match=f"op '{W}': its data is not in this file"):
        saved(without, tmp_path / "c/again.txt").const_data(W)


@pytest.mark.parametrize(("key", "offset"), [("data_offset", 4), ("merged_offset", 0)])
def test_attributes_override_where_weights_are(model, written, key, offset):
    merge_weights(model, b"")
    attrs = model.graph[0].op[1].attr["value"].t.desc.attr
    attrs[key].i, attrs["weight_size"].i = offset, 3
    file = geattr.load(written(container([(0, wire(model)), (1, b"abcdefg")])))
    assert file.const_data(W) == b"abcdefg"[offset:][:3]


@pytest.mark.parametrize("partitions", [[], [(1, bytes(535))]])
def test_missing_weights_of_an_om_are_damage(model, written, partitions):
    merge_weights(model, A)
    file = geattr.load(written(container([(0, wire(model)), *partitions])))
    with pytest.raises(FormatError, match="WEIGHTS_DATA") as caught:
        file.const_location(W)
    assert not isinstance(caught.value, LeftOutError)


def test_weights_past_2_gib_are_sized_and_refused_unread(model, tmp_path):
    merge_weights(model, b"")
    model.graph[0].op[1].attr["value"].t.desc.weight_size = 2**31
    file = geattr.load(write_sparse(tmp_path / "big.om", [(0, wire(model))], 512 + 2**31))
    assert file.const_location(W).size == 2**31
    with pytest.raises(FormatError, match="2 GiB"):
        file.save(tmp_path / "out.air")


def graph_text(name, calls="", const="w"):
    value = "attr { key: 'value' value { t { desc { data_offset: 512 weight_size: 1 } } } }"
    ops = f"op {{ name: '{const}' type: 'Const' {value} }} op {{ subgraph_name: '{calls}' }}"
    return f"graph {{ name: '{name}' {ops} }}"


@pytest.fixture
def dynamic(written):
    graphs = [graph_text("root", "part", "r"), graph_text("part", "if"), graph_text("if", "loop")]
    root = parse(ModelDef, " ".join([*graphs, graph_text("loop", "if")]))
    part = parse(ModelDef, graphs[1])
    tables = [[(0, wire(each)), (1, bytes(512) + b)] for each, b in ((root, b"R"), (part, b"P"))]
    return geattr.load(written(container(*tables)))


def test_graphs_below_a_compiled_subgraph_share_its_weights(dynamic, tmp_path):
    for file in (dynamic, saved(dynamic, tmp_path / "out.air")):
        assert b"".join(file.const_data(graph.op[0]) for graph in file.graphs()) == b"RPPP"


def test_a_copy_that_could_be_of_two_constants_has_no_weights(dynamic):
    def data_of_copy(graph, name):
        model = parse(ModelDef, graph_text(graph, const=name))
        return ModelFile(model, weights_from=dynamic).const_data(name)

    assert (data_of_copy("new", "r"), data_of_copy("if", "new")) == (b"R", b"P")
    for names in (("new", "new"), ("root", "w")):
        with pytest.raises(FormatError, match="not loaded with this model"):
            data_of_copy(*names)


def test_a_mobile_model_keeps_its_constants_in_a_held_graph(model, written, tmp_path):
    weights = merge_weights(model, A)
    root = ModelDef()
    root.graph.add().op.add(name="call").attr["body"].g.CopyFrom(model.graph[0])
    data = container([(0, wire(root)), (1, weights)], version=VERSION_1, wide=False)
    file = geattr.load(written(data))
    assert saved(file, tmp_path / "with.air").const_data(W) == A
    without = saved(file, tmp_path / "without.air", weights=False)
    with pytest.raises(LeftOutError):
        saved(without, tmp_path / "again.air").const_data(W)


# A Const with a file of its own.


def test_split_weights_are_found_and_go_along(model, written, tmp_path):
    written(A, "a/air_weight/net/file")
    file = geattr.load(written(as_split_air(model, "air_weight/net/file"), "a/net.air"))
    for _ in range(2):
        moved = saved(file, tmp_path / "b/net.air")
    assert (moved.const_data(W), moved.model) == (A, model)

    other = written(B, "c/air_weight/net/file")
    with pytest.raises(FormatError, match="already holds other weights"):
        file.save(tmp_path / "c/net.air")
    assert other.read_bytes() == B
    assert [each.name for each in (tmp_path / "c").iterdir()] == ["air_weight"]


@pytest.mark.parametrize("location", ["../secret", "{folder}/secret", "link"])
def test_a_location_outside_the_folder_is_refused(model, written, tmp_path, location):
    secret = written(B, "secret")
    path = written(as_split_air(model, location.format(folder=tmp_path)), "a/net.air")
    (tmp_path / "a/link").symlink_to(secret)
    file = geattr.load(path)
    with pytest.raises(FormatError, match="outside the model's folder"):
        file.const_data(W)
    with pytest.raises(FormatError, match="outside the model's folder"):
        file.save(tmp_path / "net.air")
    file.save(tmp_path / "net.air", weights=False)


def test_weights_are_not_copied_out_of_the_new_folder(model, written, tmp_path):
    written(A, "a/sub/w")
    file = geattr.load(written(as_split_air(model, "sub/w"), "a/net.air"))
    (tmp_path / "b").mkdir()
    (tmp_path / "b/sub").symlink_to(tmp_path)
    with pytest.raises(FormatError, match="would be outside the new folder"):
        file.save(tmp_path / "b/net.air")


@pytest.mark.parametrize("location", ["missing", "short", "long", "loop", "nul\0", "x" * 999, ""])
def test_a_consts_file_must_have_exactly_its_length(model, written, tmp_path, location):
    written(A[1:], "short")
    written(A + A, "long")
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(FormatError, match=f"op '{W}': its file") as caught:
        geattr.load(written(as_split_air(model, location))).const_location(W)
    assert not isinstance(caught.value, LeftOutError)


def test_a_file_beats_inline_data_unless_it_has_no_length(model, written):
    written(A, "w")
    file = geattr.load(written(as_split_air(model, "w", inline=B)))
    assert file.const_data(W) == A
    del file.op(W).attr["length"]
    assert file.const_data(W) == B


@pytest.mark.parametrize("weights", [True, False])
@pytest.mark.parametrize("whole_tensor", [True, False])
def test_a_new_value_replaces_the_file(model, written, weights, whole_tensor):
    written(A, "w")
    file = geattr.load(path := written(as_split_air(model, "w")))
    if whole_tensor:
        geattr.add_op_attr_tensor(file.op(W), "value", geattr.TensorDef(data=B))
    else:
        file.op(W).attr["value"].t.data = B
    assert file.const_data(W) == B
    file.save(path, weights=weights)
    attrs = ModelDef.FromString(path.read_bytes()).graph[0].op[1].attr
    assert (sorted(attrs), attrs["value"].t.data) == (["value"], B)


# FileConstant.


def test_torchairs_file_constant_takes_only_its_tensors_size(model, written):
    model.graph[0].op[1].output_desc[0].Clear()
    attrs = {"file_path": "/was/here/fc", "dtype": geattr.DataType.INT16, "shape": [2, 1]}
    written(b"\1\0\2\0 and more", "fc")
    array = geattr.load(written(with_file_constant(model, **attrs, offset=2))).const_array(W)
    assert (array.dtype.name, array.tolist()) == ("int16", [[1], [2]])


@pytest.mark.parametrize("length", [0, 24])
def test_an_oms_file_is_under_weight_by_its_base_name(model, written, tmp_path, length):
    for decoy in ("a/w", "a/tmp/w"):
        written(b"b" * 30, decoy)
    written(b".." + A + b"..", "a/weight/w")
    stored = with_file_constant(model, location="tmp/w", offset=2, length=length)
    file = geattr.load(written(container([(0, stored)]), "a/net.om"))
    assert file.const_data(W) == A
    for folder in (tmp_path / "a", tmp_path / "b"):
        air = saved(file, folder / "net.air")
        assert air.op(W).attr["location"].s == bytes(folder / "weight/w")
        assert air.const_data(W) == A
    assert geattr.load((tmp_path / "b").rename(tmp_path / "moved") / "net.air").const_data(W) == A


def test_a_path_that_exists_elsewhere_is_never_swapped_for_a_namesake(model, written, tmp_path):
    real = written(A, "export/fc")
    path = written(with_file_constant(model, file_path=str(real)), "export/net.air")
    assert saved(geattr.load(path), tmp_path / "saved/net.air").const_data(W) == A
    written(B, "other/fc")
    file = geattr.load(shutil.copy(path, tmp_path / "other"))
    with pytest.raises(FormatError, match="outside the model's folder"):
        file.const_data(W)
    assert saved(file, tmp_path / "c/net.air").model == model


def test_a_compiled_file_constant_has_its_descriptors_shape(model, written):
    written(A, "w")
    file = geattr.load(written(with_file_constant(model, location="w", shape=[5])))
    assert file.const_array(W).shape == (2, 3, 1, 1)


@pytest.mark.parametrize(("offset", "length"), [(-24, 12), (0, -1), (1, 24)])
def test_a_part_that_is_not_in_the_file(model, written, offset, length):
    written(A, "w")
    stored = with_file_constant(model, location="w", offset=offset, length=length)
    with pytest.raises(FormatError, match="lies outside the 24 of its file"):
        geattr.load(written(stored)).const_data(W)


def test_a_stream_takes_only_files_that_need_not_move(model, written):
    path = written(A, "w")
    with pytest.raises(FormatError, match="cannot go along into a stream"):
        geattr.load(written(as_split_air(model, "w"))).save(io.BytesIO())
    geattr.load(written(with_file_constant(model, file_path=str(path)))).save(out := io.BytesIO())
    assert ModelDef.FromString(out.getvalue()) == model


def test_a_location_by_way_of_the_old_folder_is_renamed(model, written, tmp_path):
    written(A, "a/w")
    file = geattr.load(written(as_split_air(model, "../a/w"), "a/net.air"))
    assert saved(file, tmp_path / "b/net.air").op(W).attr["location"].s == b"w"


# No data.


def test_an_empty_tensor_needs_no_file_and_no_block(model, written):
    written(A, "w")
    file = geattr.load(written(as_split_air(copy.deepcopy(model), "w")))
    file.op(W).attr["value"].t.desc.shape.dim[0] = 0
    merge_weights(model, b"")
    model.graph[0].op[1].attr["value"].t.desc.shape.dim[0] = 0
    assert file.const_data(W) == ModelFile(model).const_data(W) == b""


def test_atcs_json_has_no_weights_or_kernels_to_give(shared, tmp_path):
    file = geattr.load(shared / "samples/atc_mode1_model.json")
    constant = next(op for op in file.ops() if op.type == "Const")
    for use in (file.kernels, lambda: file.const_data(constant)):
        with pytest.raises(LeftOutError, match="JSON leaves out"):
            use()
    for each in (file, ModelFile(file.graph(), weights_from=file)):
        with pytest.raises(FormatError, match="would show as empty"):
            each.save(tmp_path / "out.air")


def test_an_early_fully_connected_weight_is_tiled_by_its_readers_input():
    text = """graph {
      op { name: "other" type: "FullConnection" input_desc { shape { dim: [1, 27, 1, 1] } } }
      op { name: "fc" type: "FullConnection" input: ["x:0", "w:0"]
           input_desc { shape { dim: [1, 3, 3, 3] } } }
      op { name: "w" type: "Const" attr { key: "value" value { t { desc {
           dtype: DT_FLOAT16 layout: "FRACTAL_Z" shape { dim: [16, 27, 1, 1] } } } } } }
    }"""
    file = ModelFile(parse(ModelDef, text))
    file.op("w").attr["value"].t.data = bytes(9 * 16 * 16 * 2)
    assert file.const_array("w").shape == (9, 1, 16, 16)


def test_data_that_was_left_out(model, written):
    model.graph[0].op[1].attr["value"].t.data = b""
    without_data = wire(model)
    del model.graph[0].op[1].attr["value"]
    for stored in (without_data, wire(model), with_file_constant(model, file_id="1")):
        with pytest.raises(LeftOutError, match=f"op '{W}'"):
            geattr.load(written(stored)).const_data(W)
