"""`geattr weights`, and the calls behind it."""

import ml_dtypes
import numpy as np
import pytest

import geattr
from geattr._cli.main import main
from geattr.tensors import from_array
from om_builder import container
from support import EXAMPLE, wire, words


def add_constant(graph, name, array):
    op = graph.op.add(name=name, type="Const")
    op.attr["value"].t.CopyFrom(from_array(array))
    return op


@pytest.fixture
def with_constants(written):
    def write(arrays):
        model = geattr.ModelDef(graph=[{"name": "main"}])
        for name, array in arrays.items():
            add_constant(model.graph[0], name, array)
        return written(wire(model))

    return write


def test_the_list_is_by_size(run, with_constants):
    path = with_constants(
        {"small": np.int8(1), "large": np.zeros((30, 10), np.float32), "b": np.int8(1)}
    )
    assert words(run("weights", path)) == [
        "NAME BYTES TYPE SHAPE FORMAT",
        "large 1,200 FLOAT [30, 10] ND",
        "small 1 INT8 [] ND",
        "b 1 INT8 [] ND",
    ]
    assert run("weights", path, "--json")[0] == {
        "name": "large",
        "graph": "main",
        "size": 1200,
        "data_type": "FLOAT",
        "shape": [30, 10],
        "format": "ND",
        "origin_shape": None,
        "origin_format": None,
        "problem": None,
    }


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("corpus/cann5.0.4_310_tf_vae.om", "dynamic_const_5478_33 25,600 FLOAT16 [25, 2, 16, 16] FRACTAL_Z [5, 5, 16, 32] HWCN"),
        ("corpus/hilens_landmark68.om", "Dense1_const_1 129,024 FLOAT16 [36, 7, 16, 16] FRACTAL_Z [100, 576, 1, 1] NCHW"),
        ("samples/hiai_resnet20_weight_quant8.om", "conv2d/kernel_fold_bn 432 INT8 [16, 3, 3, 3] NCHW"),
    ],
)  # fmt: skip
def test_real_lists(run, shared, path, line):
    assert line in words(run("weights", shared / path))


def test_data_that_is_left_out_has_no_size(model, written, capsys):
    add_constant(model.graph[0], "small", np.int8(1))
    del model.graph[0].op[1].attr["value"]
    model.graph[0].op.add(name="bare", type="Const")
    assert main(["weights", str(written(wire(model)))]) == 0
    out, err = capsys.readouterr()
    assert words(out)[1:] == [
        "conv1_weights not recorded FLOAT [2, 3, 1, 1] NCHW",
        "small 1 INT8 [] ND",
        "bare not recorded - - -",
    ]
    assert "No data for 2 of 3 constants, such as 'conv1_weights'" in err


def test_the_list_reads_no_weights(model, written):
    tensor = model.graph[0].op[1].attr["value"].t
    tensor.data, tensor.desc.data_offset, tensor.desc.weight_size = b"", 512, 24
    path = written(container([(0, wire(model)), (1, bytes(1024))]))
    file = geattr.load(path)
    path.write_bytes(b"")  # Any read fails from here on.
    assert [each.size for each in geattr.list_weights(file)] == [24]


def test_values(run, with_constants):
    path = with_constants({"w": np.array([[0.1, -np.inf]], np.float32), "long": np.arange(1500)})
    assert words(run("weights", path, "w")) == ["w: FLOAT [1, 2] ND", "[[0.1, -inf]]"]
    assert run("weights", path, "long").endswith(" 999, ...] (1,500 values)\n")
    assert run("weights", path, "long", "--full").endswith(" 1499]\n")
    long, short = run("weights", path, "long", "w", "--json")
    assert long["values"] == list(range(1500))
    assert short == {
        "name": "w",
        "data_type": "FLOAT",
        "shape": [1, 2],
        "format": "ND",
        "values": [0.1, {"$float": "-inf"}],
    }


def test_original_values_of_a_real_file(run, corpus, tmp_path):
    path, name = corpus / "cann5.0.4_310_tf_vae.om", "dynamic_const_5478_34"
    expected = geattr.load(path).const_array(name, original=True)
    [printed] = run("weights", path, name, "--original", "--json")
    assert (printed["shape"], printed["format"]) == ([5, 5, 1, 16], "HWCN")
    assert np.array(printed["values"], np.float16).tolist() == expected.ravel().tolist()
    run("weights", path, name, "--original", "-o", tmp_path / "w.npy")
    assert np.load(tmp_path / "w.npy").tolist() == expected.tolist()
    run("weights", path, name, "-o", tmp_path / "w.npy")
    assert np.load(tmp_path / "w.npy").shape == (25, 1, 16, 16)


def test_the_first_original_values_of_an_early_file(corpus):
    file = geattr.load(corpus / "hilens_landmark68.om")
    [first] = geattr.weight_values(file, "Conv1_const_1", original=True, limit=3)
    assert (first.shape, first.format) == ([16, 1, 5, 5], "NCHW")
    assert (
        np.array(first.values, np.float16).tolist()
        == file.const_array("Conv1_const_1")[:3, 0, 0, 0].tolist()
    )


def test_a_real_quantised_model_is_exported_whole(shared, tmp_path):
    file = geattr.load(shared / "samples" / "hiai_resnet20_weight_quant8.om")
    geattr.save_weights(file, tmp_path / "all.npz", original=True)
    with np.load(tmp_path / "all.npz") as arrays:
        assert [array.dtype for array in arrays.values()].count(np.int8) == 22


def test_an_export_loads_in_plain_numpy_under_any_name(run, with_constants, tmp_path):
    arrays = {
        "file": np.array([1.5], ml_dtypes.bfloat16),
        "allow_pickle": np.array([-8], ml_dtypes.int4),
        "/层/w": np.array([[1, 2]], np.float16),
        "small": np.array([0.5], ml_dtypes.float4_e2m1fn),
        "words": np.array([b"ab", b""], object),
    }
    target = tmp_path / "all.npz"
    assert run("weights", with_constants(arrays), "-o", target, "--json") == {
        "path": str(target),
        "keys": list(arrays),
    }
    with np.load(target) as loaded:
        assert {key: (array.dtype.str, array.tolist()) for key, array in loaded.items()} == {
            "file": ("<f4", [1.5]),
            "allow_pickle": ("|i1", [-8]),
            "/层/w": ("<f2", [[1, 2]]),
            "small": ("<f4", [0.5]),
            "words": ("|S2", [b"ab", b""]),
        }


def test_namesakes_are_told_apart_by_their_graphs(model, tmp_path):
    add_constant(model.graph.add(name="body"), "conv1_weights", np.int8(7))
    file = geattr.ModelFile(model)
    assert geattr.save_weights(file, tmp_path / "all.npz") == [
        "main/conv1_weights",
        "body/conv1_weights",
    ]
    assert geattr.weight_values(file, "conv1_weights", "body")[0].values == [7]
    assert [each.size for each in geattr.list_weights(file, "body")] == [1]
    add_constant(model.graph[1], "main/conv1_weights", np.int8(7))
    with pytest.raises(geattr.AmbiguousNameError, match="2 constants would have the key"):
        geattr.save_weights(file, tmp_path / "all.npz")


@pytest.mark.parametrize(
    ("arrays", "name", "error"),
    [
        ({"a": [1]}, "out.txt", "ends with .npy or .npz"),
        ({"a": [1], "b": [2]}, "out.npy", "holds one array, not 2"),
        ({"a": [1], "b": [b"x\0"]}, "out.npz", "ends with a NUL"),
        ({"a\0b": [1]}, "out.npz", "cannot hold the key"),
    ],
)
def test_a_refused_export_changes_nothing(run, with_constants, written, arrays, name, error):
    target = written("old", f"out/{name}")
    run("weights", with_constants(arrays), "-o", target, status=2, error=error)
    assert [path.read_text() for path in target.parent.iterdir()] == ["old"]


def test_bad_calls(run):
    run(
        "weights",
        EXAMPLE,
        "conv1",
        status=2,
        error="expected a constant, found an op of type Conv2D",
    )
    run("weights", EXAMPLE, "conv1_weight", status=1, error="did you mean 'conv1_weights'")
    run("weights", EXAMPLE, "--original", status=2, error="name an op")


def test_a_negative_limit_is_refused():
    with pytest.raises(geattr.RangeError, match="from 0 up"):
        geattr.weight_values(geattr.load(EXAMPLE), "conv1_weights", limit=-1)
