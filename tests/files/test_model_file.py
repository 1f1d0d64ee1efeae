"""Opening files, finding ops, and saving."""

import os
import signal
import stat

import pytest
from google.protobuf.internal import api_implementation

import geattr
from geattr import FormatError, ModelDef, ModelFile
from om_builder import container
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
        (b'node { name: "a" }', "torchair.*open the .air"),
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


def split(model, location, op_type="Const"):
    op = model.graph[0].op[1]
    op.type, op.attr["value"].t.data = op_type, b""
    op.attr["location"].s, op.attr["length"].i = location.encode(), 24
    return wire(model)


def test_split_weights_are_found_and_go_along(model, written, tmp_path):
    written(b"w" * 24, "a/air_weight/net/file")
    file = geattr.load(written(split(model, "air_weight/net/file"), "a/net.air"))
    (tmp_path / "b").mkdir()
    for _ in range(2):
        file.save(tmp_path / "b/net.air")
    assert geattr.load(tmp_path / "b/net.air").const_data("conv1_weights") == b"w" * 24

    other = written(b"another model's", "c/air_weight/net/file")
    with pytest.raises(FormatError, match="already holds other weights"):
        file.save(tmp_path / "c/net.air")
    assert other.read_bytes() == b"another model's"
    assert not (tmp_path / "c/net.air").exists()


@pytest.mark.parametrize("location", ["../secret", "{folder}/secret", "link"])
def test_a_location_outside_the_folder_is_refused(model, written, tmp_path, location):
    secret = written(b"s" * 24, "secret")
    file = geattr.load(written(split(model, location.format(folder=tmp_path)), "a/net.air"))
    (tmp_path / "a/link").symlink_to(secret)
    with pytest.raises(FormatError, match="outside the model's folder"):
        file.const_data("conv1_weights")
    with pytest.raises(FormatError, match="outside the model's folder"):
        file.save(tmp_path / "net.air")
    file.save(tmp_path / "net.air", weights=False)


@pytest.mark.parametrize(
    ("attrs", "name", "padding"),
    [
        ({"location": "w.bin", "offset": 2, "length": 24}, "weight/w.bin", b".."),
        ({"file_path": "/where/it/was/exported/fc_weight"}, "fc_weight", b""),
    ],
)
def test_file_constants(model, written, attrs, name, padding):
    op = model.graph[0].op[1]
    op.type = "FileConstant"
    geattr.AttrHolder(op).replace_with(attrs)
    written(padding + b"\0\0\x80\x3f" * 6 + padding, name)
    array = geattr.load(written(wire(model))).const_array("conv1_weights")
    assert (array.shape, array.sum()) == ((2, 3, 1, 1), 6)
