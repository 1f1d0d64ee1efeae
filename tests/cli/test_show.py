"""`geattr show`, and the record that it prints."""

import re

import numpy as np
import pytest

import geattr
from geattr.tensors import from_array
from support import EXAMPLE, run_python, wire, words
from view_builder import atc_json, torchair_pbtxt


def test_attributes(run, model, written):
    conv = model.graph[0].op[2]
    geattr.AttrHolder(conv).update(long=list(range(1000)), nan=float("nan"), raw=b"\xff", tenth=0.1)
    conv.attr["mixed"].list.CopyFrom(geattr.AttrDef.ListValue(i=[1], b=[True]))
    path = written(wire(model))
    lines = words(run("show", path, "conv1"))
    assert {"strides list of int [1, 1, 2, 2]", 'data_format str "NCHW"', "tenth float 0.1"} <= set(
        lines
    )
    assert any(line.endswith("... (1,000 items)") for line in lines)
    assert "998, 999]" in run("show", path, "conv1", "--full")
    attrs = run("show", path, "conv1", "--json")["attrs"]
    assert attrs["long"] == {"kind": "list of int", "value": list(range(1000))}
    assert [attrs[key]["value"] for key in ("nan", "raw", "mixed")] == [
        {"$float": "nan"},
        {"$bytes": "/w=="},
        {"list": {"i": [1], "b": [True]}},
    ]


def test_producers_and_consumers(run, model, written):
    model.graph[0].op[2].input.append("image:-1")
    model.graph[0].op[1].input.append("conv1:-1")
    model.graph[0].op.add(name="sum", type="Add", input=["image:-1", "", "conv1:0", "gone:0"])
    path = written(wire(model))
    text = "\n".join(words(run("show", path, "conv1")))
    assert "1 conv1_weights:0 FLOAT [2, 3, 1, 1] NCHW\n\nControl inputs\nimage\n" in text
    assert "0 relu1 LeakyRelu 0\n0 sum Add 1\ncontrol conv1_weights Const\n" in text
    assert run("show", path, "conv1", "--json")["consumers"][1:] == [
        {"output": 0, "name": "sum", "type": "Add", "input": 1, "is_control": False},
        {"output": -1, "name": "conv1_weights", "type": "Const", "input": -1, "is_control": True},
    ]
    assert "Consumers\nnone" in "\n".join(words(run("show", path, "sum")))


def test_consumers_are_those_of_the_ops_own_graph(run, model, written):
    model.graph.add(name="other", op=[{"name": "conv1"}, {"name": "next", "input": ["conv1:0"]}])
    consumers = run("show", written(wire(model)), "conv1", "--graph", "other", "--json")[
        "consumers"
    ]
    assert [each["name"] for each in consumers] == ["next"]


def test_consumers_are_ordered_by_output(model):
    model.graph[0].op[1].input.append("conv1:1")
    info = geattr.describe_op(model.graph[0].op[2], geattr.ModelFile(model))
    assert [each.output for each in info.consumers] == [0, 1]


def test_an_op_without_its_file(model):
    info = geattr.describe_op(model.graph[0].op[1])
    assert (info.consumers, info.tensors["value"].values) == (None, [1, 0, -1, 0.5, 0.5, 0.5])
    with pytest.raises(geattr.MissingError, match="not one of this file's ops"):
        geattr.describe_op(model.graph[0].op[1], geattr.load(EXAMPLE))


def test_an_int_that_means_a_data_type(run, model, written):
    cast = model.graph[0].op.add(name="cast", type="Cast")
    geattr.AttrHolder(cast).update(dst_type=0, other=0)
    path = written(wire(model))
    assert {"dst_type int FLOAT", "other int 0"} <= set(words(run("show", path, "cast")))
    shown = run("show", path, "cast", "--json")
    assert (shown["data_types"], shown["attrs"]["dst_type"]["value"]) == ({"dst_type": "FLOAT"}, 0)


@pytest.mark.parametrize(
    ("array", "text"),
    [
        (np.float32(1e-7), "FLOAT [] ND: 1e-07"),
        (np.float64(np.float32(0.1)), "DOUBLE [] ND: 0.10000000149011612"),
        (np.array([[1, 2, 3], [4, 5, 6]], np.int64), "INT64 [2, 3] ND: [[1, 2, 3], [4, 5, 6]]"),
        (np.zeros((2**40, 0), bool), "BOOL [1099511627776, 0] ND: []"),
        (np.zeros(64, np.int8), f"INT8 [64] ND: {[0] * 64}"),
        (np.zeros(65, np.int8), "INT8 [65] ND"),
    ],
)
def test_a_small_constant_is_shown_as_numbers(run, model, written, array, text):
    model.graph[0].op[1].attr["value"].t.CopyFrom(from_array(array))
    assert f"value tensor {text}" in words(run("show", written(wire(model)), "conv1_weights"))


def test_a_constant_whose_data_is_bad_is_still_shown(run, model, written):
    model.graph[0].op[1].attr["value"].t.data = b"\xab"
    path = written(wire(model))
    assert "value tensor FLOAT [2, 3, 1, 1] NCHW" in words(run("show", path, "conv1_weights"))
    assert "data: ab}" in run("show", path, "conv1_weights", "--full")


def test_a_constant_in_the_weights_of_a_real_om(run, corpus):
    lines = words(run("show", corpus / "cann5.0.4_310_tf_vae.om", "random_normal/shape"))
    assert "value tensor INT32 [2] ND: [100, 20]" in lines


def test_what_a_format_leaves_out_is_not_recorded(run, model, written):
    geattr.AttrHolder(model.graph[0].op[2])["raw"] = b"\xff"
    lines = words(run("show", written(atc_json(model)), "conv1"))
    assert any(re.fullmatch("raw .* not recorded", line) for line in lines)
    del model.graph[0].op[-1]
    path = written(torchair_pbtxt(model.graph[0]))
    assert "Subgraphs: not recorded" in run("show", path, "conv1")
    assert "Outputs: not recorded" in run("info", path)
    assert run("info", path, "--json")["omitted"] == ["outputs", "graphs"]


def test_numbers_need_no_numpy(tmp_path):
    program = "import sys; sys.modules['numpy'] = sys.modules['ml_dtypes'] = None; from geattr._cli.main import run; run()"
    for command in ("show", "weights"):
        assert (
            "[[[0.5]], [[0.5]], [[0.5]]]"
            in run_python("-c", program, command, EXAMPLE, "conv1_weights").stdout
        )
    done = run_python("-c", program, "weights", EXAMPLE, "-o", tmp_path / "all.npz")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "geattr[numpy]" in done.stderr
