"""Building a graph. `generator/test_rebuild.py` compares one with a file that GE's builder wrote."""

import numpy as np
import pytest

import geattr
from geattr import (
    AmbiguousNameError,
    DataType,
    Graph,
    ItemIndexError,
    KindError,
    MissingError,
    RangeError,
    ops,
)
from geattr.runtime.ops import Output
from support import printed

PEER_INDEX = "_src_out_peer_index_for_ge_txt_load"


@pytest.fixture
def graph():
    return Graph()


@pytest.fixture
def x(graph):
    return graph.input("x", DataType.FLOAT16, [1, 3, -1, 8], "NCHW")


def numbered(op, side):
    names = [name.decode() for name in op.attr[f"_{side}_name_key"].list.s]
    return dict(zip(names, op.attr[f"_{side}_name_value"].list.i, strict=True))


def test_a_built_graph_is_saved_and_sound(graph, x, tmp_path):
    weights = np.arange(12, dtype=np.float16).reshape(4, 3, 1, 1)
    w = graph.constant("w", weights, "NCHW")
    conv = graph.add("conv", ops.Conv2D(strides=[1] * 4, pads=[0] * 4), filter=w, x=x)
    conv.groups = 3
    graph.output(conv)
    geattr.ModelFile(graph).save(tmp_path / "net.air")

    file = geattr.load(tmp_path / "net.air")
    assert geattr.check(file) == []
    assert file.op("conv").input == ["x:0", "w:0", "", ""]
    assert file.op("conv").attr["groups"].i == 3
    assert np.array_equal(file.const_array("w"), weights)
    for name, shape in (("x", [1, 3, -1, 8]), ("w", [4, 3, 1, 1])):
        [desc] = file.op(name).output_desc
        assert (desc.layout, desc.attr["origin_format"].s) == ("NCHW", b"NCHW")
        assert desc.attr["origin_format_for_int"].i == 0
        assert desc.shape.dim == desc.attr["origin_shape"].list.i == shape
        assert geattr.data_type_of(desc) is DataType.FLOAT16


def test_inputs_and_outputs_are_numbered_in_order(graph, x):
    y = graph.input("y", DataType.INT32, [-2])
    c = graph.constant("c", np.int32(1))
    graph.output(y)
    net_output = graph.output(c, x)
    assert (x.index, y.index) == (0, 1)
    assert graph.graph_def.input == ["x:0", "y:0"]
    assert graph.graph_def.output == net_output.input == ["y:0", "c:0", "x:0"]
    assert numbered(net_output, "input") == {"x0": 0, "x1": 1, "x2": 2}
    assert net_output.is_input_const == [False, True, False]
    assert net_output.input_desc[2].shape.dim == [1, 3, -1, 8]
    assert [op.type for op in graph].count("NetOutput") == 1


def test_an_input_takes_an_index_that_is_free(graph, x):
    x.index = 5
    assert graph.input("y", DataType.FLOAT, []).index == 6


def test_dynamic_ports(graph, x):
    split = graph.add("s", ops.SplitD(split_dim=1, num_split=3), x=x, output_counts={"y": 3})
    assert numbered(split.op, "output") == {"y0": 0, "y1": 1, "y2": 2}
    assert split.op.attr["__dynamic_output_y_cnt"].i == 3
    axis = graph.constant("axis", np.int32(1))
    parts = [split.output("y2"), split.output(0)]
    concat = graph.add("c", ops.ConcatV2(N=2), concat_dim=axis.op, x=parts)
    assert concat.op.input == ["s:2", "s:0", "axis:0"]
    assert numbered(concat.op, "input") == {"x0": 0, "x1": 1, "concat_dim": 2}
    assert concat.op.attr["_ir_inputs_value"].list.i == [2, 0]
    assert concat.op.attr["__dynamic_input_x_cnt"].i == 2


def test_subgraphs_are_named_in_the_order_of_their_ports(graph, x):
    branches = {"else_branch": "no", "then_branch": "yes"}
    counts = {"output": 1}
    choice = graph.add("if", ops.If(), cond=x, input=[], output_counts=counts, subgraphs=branches)
    assert choice.op.subgraph_name == ["yes", "no"]
    many = {"branches": ["a", "b"]}
    case = graph.add(
        "c", ops.Case(), branch_index=x, input=[x], output_counts=counts, subgraphs=many
    )
    assert case.op.subgraph_name == ["a", "b"]


def test_a_view_is_a_template_that_can_be_used_again(graph, x):
    template = ops.LeakyRelu(negative_slope=0.5)
    first = graph.add("first", template, x=x)
    second = graph.add("second", first, x=first)
    assert (template.op.name, second.op.input, second.negative_slope) == ("", ["first:0"], 0.5)
    assert numbered(second.op, "input") == {"x": 0}
    assert len(second.op.output_desc) == 1


def test_an_edge_follows_its_source_after_a_rename(graph, x):
    output = x.output("y")
    graph.rename("x", "image")
    assert graph.add("r", ops.Relu(), x=output).op.input == ["image:0"]


def test_adding_to_a_loaded_dump(model):
    graph = Graph(model.graph[0])
    for op in graph:
        op.attr[PEER_INDEX].list.i.extend([0] * len(op.input))
    added = graph.add("r", ops.Relu(), x=ops.Conv2D.of(graph.op("conv1")).output("y"))
    assert added.op.input == ["conv1:0"]
    assert not any(PEER_INDEX in op.attr for op in graph)
    with pytest.raises(RangeError, match="a NetOutput that no builder wrote"):
        graph.output(added)


def elsewhere():
    return Graph().input("x", DataType.FLOAT, [1])


SPLIT = ops.SplitD(split_dim=0, num_split=2)
REFUSED = [
    (lambda g, x: g.add("x", ops.Relu(), x=x), AmbiguousNameError, "has this name"),
    (lambda g, x: g.add("n", ops.Cast.of(geattr.OpDef(type="Cast")), x=x), MissingError, "'dst_type': not found"),
    (lambda g, x: g.add("n", ops.Shape.of(geattr.OpDef(type="Shape", output_i=[0])), x=x), MissingError, "fused or compiled"),
    (lambda g, x: g.add("n", ops.Relu, x=x), KindError, "expected a typed op"),
    (lambda g, x: g.add("n", ops.Add(), x1=x, x22=x), MissingError, "no input 'x22'; it has x1, x2; did you mean 'x2'"),
    (lambda g, x: g.add("n", ops.Add(), x1=x), KindError, "op 'n', input 'x2': not given"),
    (lambda g, x: g.add("n", ops.Relu(), x=[x]), KindError, "found list"),
    (lambda g, x: g.add("n", ops.Relu(), x="x"), KindError, "found str"),
    (lambda g, x: g.add("n", ops.Relu(), x=ops.Relu()), MissingError, "in no graph"),
    (lambda g, x: g.add("n", ops.Relu(), x=elsewhere()), MissingError, "another graph"),
    (lambda g, x: g.add("n", ops.Relu(), x=g.op("norm")), KindError, "'norm' has 3; choose one"),
    (lambda g, x: g.add("n", ops.Relu(), x=Output(x.op, 1)), ItemIndexError, "index 1"),
    (lambda g, x: g.add("n", ops.Relu(), x=x.output(-1)), ItemIndexError, "index -1"),
    (lambda g, x: g.add("n", ops.Relu(), x=x.output("z")), MissingError, "output 'z'"),
    (lambda g, x: g.add("n", ops.AddN(N=1), x=x.output(0)), KindError, "expected a list"),
    (lambda g, x: g.add("n", ops.AddN(N=1)), KindError, r"give \[\] for none"),
    (lambda g, x: g.add("n", SPLIT, x=x), KindError, "output_counts={'y': 2}"),
    (lambda g, x: g.add("n", SPLIT, x=x, output_counts={"y": -1}), RangeError, "from 0 to"),
    (lambda g, x: g.add("n", SPLIT, x=x, output_counts={"y": 10**9}), RangeError, "from 0 to"),
    (lambda g, x: g.add("n", SPLIT, x=x, output_counts=2), KindError, "expected a dict"),
    (lambda g, x: g.add("n", ops.Relu(), x=x, output_counts={"y": 2}), MissingError, "no dynamic output"),
    (lambda g, x: g.add("n", ops.If(), cond=x, input=[], output_counts={"output": 0}), KindError, "'then_branch': not given"),
    (lambda g, x: g.input("n", 1, [1]), KindError, "expected a DataType"),
    (lambda g, x: g.input("n", DataType.FLOAT, [1.5]), KindError, "op 'n': expected int"),
    (lambda g, x: g.input("n", DataType.FLOAT, [1, -2]), RangeError, "-1 or more"),
    (lambda g, x: g.input("n", DataType.FLOAT, [1], "NCWH"), RangeError, "format"),
    (lambda g, x: g.constant("n", np.ones(1), "NCWH"), RangeError, "format"),
    (lambda g, x: g.constant("n", x.op), KindError, "op 'n'"),
    (lambda g, x: g.output(x, elsewhere()), MissingError, "another graph"),
    (lambda g, x: g.output(), RangeError, "at least one"),
]  # fmt: skip


@pytest.mark.parametrize(("call", "error", "message"), REFUSED)
def test_a_refused_call_changes_nothing(graph, x, call, error, message):
    graph.add("norm", ops.AddRmsNorm(), x1=x, x2=x, gamma=x)
    before = printed(graph.graph_def)
    with pytest.raises(error, match=message):
        call(graph, x)
    assert printed(graph.graph_def) == before


def test_a_tensor_is_copied_and_left_as_it_was(graph):
    tensor = geattr.TensorDef(data=b"\1", desc={"dtype": "DT_INT8", "layout": "ND"})
    before = printed(tensor)
    const = graph.constant("c", tensor)
    assert printed(tensor) == before
    tensor.data = b"\2"
    assert const.value.data == b"\1"


def test_a_new_layout_replaces_a_tensor_s_recorded_origin(graph):
    first = graph.constant("a", np.ones((1, 1, 1, 1)))
    assert graph.constant("b", first.value, "NHWC").value.desc.attr["origin_format"].s == b"NHWC"


def test_an_input_counts_those_that_have_no_index(graph, x):
    del x.index
    assert graph.input("y", DataType.FLOAT, []).index == 1


def test_the_net_output_takes_a_free_name(graph):
    assert graph.output(graph.input("NetOutput", DataType.FLOAT, [])).name == "NetOutput_"


def test_optional_inputs_are_listed_in_the_order_of_a_cpp_set(graph, x):
    quant = graph.add("q", ops.DynamicQuant(), x=x)
    assert quant.op.attr["_opt_input"].list.s == [b"group_index", b"smooth_scales"]


def test_an_output_s_name_is_taken_from_the_op_before_its_prototype():
    op = geattr.OpDef(type="AddRmsNorm", output_desc=[{}, {}, {}])
    assert ops.AddRmsNorm.of(op).output("rstd").number == 1
    op.attr["_output_name_key"].list.s.append(b"rstd")
    op.attr["_output_name_value"].list.i.append(2)
    assert ops.AddRmsNorm.of(op).output("rstd").number == 2
    with pytest.raises(MissingError):
        ops.SplitD.of(geattr.OpDef(type="SplitD", output_desc=[{}, {}])).output("y")
