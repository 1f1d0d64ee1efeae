"""Opening files, finding ops, and saving."""

import io
import os
import signal
import stat
import subprocess
import sys

import pytest
from google.protobuf.internal import api_implementation

import geattr
from geattr import FormatError, ModelDef, ModelFile
from om_builder import container, field
from support import EXAMPLE, parse, run_python, wire


@pytest.mark.parametrize("name", ["model.om", "model.txt", "模型"])
def test_the_content_decides_the_format(model, written, name):
    contents = {
        "air": wire(model),
        "text": EXAMPLE.read_bytes(),
        "om": container([(0, wire(model))]),
    }
    for expected, content in contents.items():
        file = geattr.load(written(content, name))
        assert (file.format, file.model) == (expected, model)


@pytest.mark.parametrize("name", ["a: 1".ljust(32), "\n" * 35, "graph { }".ljust(10), "x" * 123])
def test_a_binary_model_that_starts_like_text(model, written, name):
    model.name = name
    assert geattr.load(written(wire(model))).model == model


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b"# nothing but a comment\n", "no graph"),
        (b"PICO\0\0", "PICO"),
        (b"PK\3\4", "om2"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS"),
        (b"../models/resnet.om", "symbolic link"),
        (b'{\n  "graph": []}', "JSON"),
        (b"\x08\x07\x12\x07pytorch:\x00", "ONNX model"),
        (b'ir_version: 7\ngraph { node { op_type: "Conv" } }', "ONNX model in text form"),
        (b'graph { node { op_type: "ge:Conv2D" } }', "open ge_proto_001_Build.txt beside it"),
        (b'node { name: "a" }', "TensorFlow graph"),
        (b'version: 1\nop { name: "a" }', "domi"),
        (b'op { name: "a" }\ntarget_type: LITE', "domi"),
        (b'name: "caffe"\ninput: "data"\nlayer { name: "a" }', "no graph"),
        (b'name: "ambiguous"', "no graph"),
        ("graph {}".encode("utf-16"), "UTF-16"),
        (b"\x3a\x00\xf8\x07\x01", "no graph"),
        (bytes(1000), "not a GE model"),
        (b"\x3a\x7f\x0a", "cut short"),
    ],
)
def test_other_files_are_named_in_one_line(written, content, message):
    path = written(content, "ge_onnx_001_Build.pbtxt")
    with pytest.raises(FormatError, match=message) as caught:
        geattr.load(path)
    assert str(caught.value).startswith(str(path))
    assert "\n" not in str(caught.value)


NESTED = """
graph { name: "a" op { name: "twin" } op { name: "x[0]*"
    attr { key: "body" value { g { name: "held" op { name: "inner"
        attr { key: "k" value { list { na { attr { key: "k" value { list { g { op { name: "deep" } } } } } } } } }
    } } } }
} }
graph { name: "b" op { name: "twin" id: 2 } }
"""


def test_ops_are_found_in_every_graph():
    file = ModelFile(parse(ModelDef, NESTED))
    assert [op.name for op in file.ops()] == ["twin", "x[0]*", "inner", "deep", "twin"]
    assert [file.op(name).name for name in ("x[0]*", "deep")] == ["x[0]*", "deep"]
    assert file.op("twin", graph="b").id == file.op("twin", file.model.graph[1]).id == 2
    with pytest.raises(geattr.AmbiguousNameError, match=r"say which graph: \['a', 'b'\]"):
        file.op("twin")
    with pytest.raises(KeyError, match="op 'iner': not found; did you mean 'inner'"):
        file.op("iner")
    with pytest.raises(KeyError, match="graph 'hold': not found; did you mean 'held'"):
        file.op("inner", "hold")


def test_finding_ops_follows_edits():
    file = ModelFile(parse(ModelDef, NESTED))
    file.op("deep").name = "renamed"
    assert file.op("renamed").name == "renamed"
    file.model.graph[1].op.add(name="x[0]*")
    with pytest.raises(geattr.AmbiguousNameError):
        file.op("x[0]*")
    del file.model.graph[0]
    assert file.op("twin").id == 2
    with pytest.raises(KeyError):
        file.op("renamed")


def test_binary_output_is_deterministic_and_keeps_unknown_fields(model, written, tmp_path):
    model.graph[0].op[1].attr["value"].t.MergeFromString(bytes.fromhex("f8 07 01"))
    file = geattr.load(written(model.SerializeToString()))
    file.save(tmp_path / "out.air")
    assert (tmp_path / "out.air").read_bytes() == wire(model)
    with pytest.raises(FormatError, match="TensorDef field 127"):
        file.save(tmp_path / "out.txt")
    assert not (tmp_path / "out.txt").exists()


def test_the_format_of_a_save(model, written, tmp_path):
    path = written(EXAMPLE.read_bytes(), "really_text.air")
    file = geattr.load(path)
    for name, stated, expected in [
        (path.name, None, "text"),
        ("other.AIR", None, "air"),
        ("other.bak", None, "text"),
        ("other.txt", "air", "air"),
    ]:
        file.save(tmp_path / name, stated)
        assert geattr.load(tmp_path / name).format == expected


def test_an_om_is_never_written(model, written, tmp_path):
    path = written(container([(0, wire(model))]), "really_om.air")
    for target in (path, tmp_path / "new.om", tmp_path / "new.omc"):
        with pytest.raises(FormatError, match="would not reach the kernels"):
            geattr.load(path).save(target)
        with pytest.raises(FormatError, match="would not reach the kernels"):
            geattr.load(path).save(target, "air")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(
    api_implementation.Type() == "python", reason="it takes exponential time on nested maps"
)
@pytest.mark.parametrize("name", ["out.air", "out.txt"])
def test_what_could_not_be_loaded_back_is_not_saved(model, tmp_path, name):
    holder = model
    for _ in range(40):
        holder = holder.attr["k"].func
    holder.name = "deep"
    for unloadable, message in ((model, "100 deep"), (ModelDef(), "no graph")):
        with pytest.raises(FormatError, match=message):
            ModelFile(unloadable).save(tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("mode", [0o400, 0o666])
def test_a_save_keeps_permissions_and_links(model, written, tmp_path, mode):
    path, link = written(b"old", "real.air"), tmp_path / "link.air"
    path.chmod(mode)
    link.symlink_to(path)
    ModelFile(model).save(link)
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (wire(model), mode)
    assert link.is_symlink()


def test_a_pipe_is_neither_read_nor_replaced(model, tmp_path):
    os.mkfifo(tmp_path / "pipe.air")
    for use in (geattr.load, ModelFile(model).save):
        with pytest.raises(FormatError, match="not a regular file"):
            use(tmp_path / "pipe.air")


@pytest.mark.parametrize("killed", [False, True], ids=["no room", "killed"])
def test_a_save_that_stops_half_way_leaves_the_old_file_whole(written, tmp_path, killed):
    path = written(EXAMPLE.read_bytes())
    program = f"""
import resource, signal, sys, geattr
file = geattr.load(sys.argv[1])
file.model.name = "edited"
signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if killed else "SIG_IGN"})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
file.save(sys.argv[1])
"""
    result = run_python("-B", "-c", program, path)
    assert path.read_bytes() == EXAMPLE.read_bytes()
    if killed:
        assert result.returncode == -signal.SIGXFSZ
    else:
        assert f"File too large: '{path}'" in result.stderr
        assert list(tmp_path.iterdir()) == [path]


def test_a_loop_of_links_is_named(model, tmp_path, run):
    loop = tmp_path / "loop.air"
    loop.symlink_to(loop)
    for arguments in (("convert", EXAMPLE, loop), ("convert", loop, tmp_path / "out.air")):
        run(*arguments, status=2, error="Too many levels of symbolic links")


@pytest.mark.parametrize("target", ["-", "/dev/stdout", "/dev/fd/1"])
def test_standard_output_is_appended_to_and_never_replaced(written, tmp_path, target):
    log = written(b"earlier\n", "log")
    source = written(EXAMPLE.read_bytes().rstrip())
    with log.open("ab") as stream:
        command = [sys.executable, "-m", "geattr", "convert", source, target, "--format", "text"]
        done = subprocess.run(command, stdout=stream, cwd=tmp_path, check=False)
    refused = target == "/dev/fd/1"
    assert done.returncode == (2 if refused else 0)
    assert log.read_bytes() == b"earlier\n" + (b"" if refused else source.read_bytes())
    assert sorted(tmp_path.iterdir()) == [log, source]


def test_a_stream_must_take_bytes_and_not_be_a_terminal(model):
    ModelFile(model).save(stream := io.BytesIO())
    assert ModelDef.FromString(stream.getvalue()) == model
    with pytest.raises(geattr.KindError, match="a path or a binary stream"):
        ModelFile(model).save(io.StringIO())
    leader, follower = os.openpty()
    refusal = pytest.raises(FormatError, match="garble the terminal")
    with os.fdopen(leader, "rb"), os.fdopen(follower, "wb") as terminal, refusal:
        ModelFile(model).save(terminal)


def test_comments_are_never_destroyed(model, written, tmp_path):
    text = b"# Keep me.\n" + EXAMPLE.read_bytes()
    file = geattr.load(path := written(text, "net.txt"))
    (tmp_path / "link.txt").symlink_to(path)
    for target in (path, tmp_path / "link.txt"):
        with pytest.raises(FormatError, match=r"comments \(line 1\)"):
            file.save(target)
    file.save(tmp_path / "copy.txt")
    assert path.read_bytes() == text
    file.save(path, drop_unknown=True)
    assert path.read_bytes() == EXAMPLE.read_bytes()


def test_duplicate_keys_of_a_binary_model_are_saved_once(written, tmp_path):
    def op(value):
        return wire(geattr.OpDef(name="a", attr={"twice": geattr.AttrDef(i=value)}))

    geattr.load(written(field(7, field(6, op(1) + op(2))))).save(tmp_path / "out.air")
    assert (tmp_path / "out.air").read_bytes() == field(7, field(6, op(2)))


def test_graphs_and_typed_ops_are_live(model):
    model.graph.add(name="body")
    file = ModelFile(model)
    assert file.graph().graph_def is model.graph[0]
    assert file.graph("body").graph_def is model.graph[1]
    assert file.op("conv1", file.graph()) is model.graph[0].op[2]
    [conv] = file.ops_of(geattr.ops.Conv2D)
    conv.groups = 7
    assert model.graph[0].op[2].attr["groups"].i == 7
    with pytest.raises(KeyError, match="has no graph"):
        ModelFile(ModelDef()).graph()


def test_a_graph_becomes_the_model_that_ge_writes(shared):
    file = geattr.load(shared / "samples/es_fusion_sample.air")
    assert ModelFile(geattr.Graph(file.model.graph[0])).model == file.model


def test_a_graph_takes_the_subgraphs_that_it_calls():
    text = """
    graph { name: "root" op { subgraph_name: ["a", "unrelated"] } }
    graph { name: "unrelated" }
    graph { name: "b" op { subgraph_name: "a" } }
    graph { name: "a" op { subgraph_name: ["", "b", "b"] } }
    """
    piece = ModelFile(ModelFile(parse(ModelDef, text)).graph("a"))
    assert [graph.name for graph in piece.graphs()] == ["a", "b"]


def test_a_piece_of_a_dump_does_not_lose_unknown_fields_unasked(written, tmp_path):
    file = geattr.load(written('graph { op { name: "a" priority: 1 } }'))
    with pytest.raises(FormatError, match=r"OpDef\.priority"):
        ModelFile(file.graph(), weights_from=file).save(tmp_path / "out.air")


def test_locate():
    file = ModelFile(parse(ModelDef, NESTED))
    model, path = file.locate('op["inner"].name')
    assert (path, geattr.getattr_(model, path)) == (
        'graph[0].op[1].attr["body"].op["inner"].name',
        "inner",
    )
    assert file.locate('op["twin"]', model=0)[1] == 'graph[0].op["twin"]'
    with pytest.raises(IndexError, match="models"):
        file.locate("name", model=1)
