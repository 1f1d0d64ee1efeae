"""Edges, look-ups by name, renaming and removing."""

import copy
import pickle
import random

import pytest

import geattr
from geattr import Graph, GraphDef, ModelDef, ModelFile
from geattr._graph.names import MAX_SCANNED_OPS
from support import parse, printed


def graph_of(**inputs):
    return Graph(GraphDef(name="g", op=[{"name": name, "input": inputs[name]} for name in inputs]))


def inputs_of(graph):
    return {op.name: op.input[:] for op in graph}


def ends(edges):
    return [(edge.source.name, edge.output, edge.target.name, edge.input) for edge in edges]


def test_edges_are_numbered_as_ge_numbers_them():
    graph = graph_of(**{"a:b": [], "a": [], "c": ["a:-1", "", "a:b:1", "a:0"], "d": ["c:0", "a:0"]})
    into_c = [("a", -1, "c", -1), ("a:b", 1, "c", 1), ("a", 0, "c", 2)]
    assert ends(graph.producers("c")) == into_c
    assert [edge.is_control for edge in graph.producers("c")] == [True, False, False]
    assert ends(graph.consumers(graph.op("a"))) == [into_c[0], into_c[2], ("a", 0, "d", 1)]
    assert ends(graph.edges()) == [*into_c, ("c", 0, "d", 0), ("a", 0, "d", 1)]
    assert graph.edges()[0].source is graph.graph_def.op[1]


def test_edges_come_from_the_message_as_it_is_now():
    graph = graph_of(a=[], b=["a:0"])
    assert len(graph.consumers("a")) == 1
    graph.graph_def.CopyFrom(graph_of(a=[], x=["a:2"], y=["a:0"]).graph_def)
    assert ends(graph.consumers("a")) == [("a", 2, "x", 0), ("a", 0, "y", 0)]


@pytest.mark.parametrize("ask", [Graph.edges, lambda graph: graph.producers("b")])
def test_an_edge_that_leads_nowhere_is_an_error(ask):
    graph = graph_of(conv=[], b=["", "cnv:0"])
    message = r"graph 'g', op 'b', input\[1\], op 'cnv': not found; did you mean 'conv'"
    with pytest.raises(geattr.MissingError, match=message):
        ask(graph)
    graph.graph_def.op.extend([geattr.OpDef(name="cnv")] * 2)
    with pytest.raises(geattr.AmbiguousNameError, match="2 ops"):
        ask(graph)


def test_a_namesake_from_another_graph_is_refused():
    graph = graph_of(a=[], b=["a:0"])
    stranger = copy.deepcopy(graph).op("a")
    assert ("a" in graph, stranger in graph) == (True, False)
    for call in (graph.consumers, graph.remove, lambda op: graph.rename(op, "c")):
        with pytest.raises(geattr.MissingError, match="another graph"):
            call(stranger)


@pytest.mark.parametrize("size", [20, MAX_SCANNED_OPS + 50])
def test_look_ups_follow_raw_edits(size):
    dice = random.Random(size)
    file = ModelFile(ModelDef(graph=[{"op": [{"name": f"op{n}"} for n in range(size)]}, {}]))
    for step in range(60):
        ops = dice.choice(file.model.graph).op
        match dice.randrange(4) if ops else 0:
            case 0:
                ops.add(name=dice.choice([f"new{step}", f"op{dice.randrange(10)}"]))
            case 1:
                del ops[dice.randrange(min(len(ops), 10))]
            case 2:
                ops[dice.randrange(min(len(ops), 10))].name = f"new{step}"
        for name in (f"new{step}", f"op{dice.randrange(10)}"):
            expected = [op for graph in file.model.graph for op in graph.op if op.name == name]
            if len(expected) == 1:
                assert file.op(name) is expected[0]
            else:
                with pytest.raises(geattr.AmbiguousNameError if expected else geattr.MissingError):
                    file.op(name)


def test_a_duplicate_that_a_raw_edit_makes_is_seen():
    graph = graph_of(a=[], b=[])
    graph.op("b").name = graph.op("a").name
    with pytest.raises(geattr.AmbiguousNameError):
        graph.op("a")
    graph.rename(graph.graph_def.op[1], "c")
    assert list(inputs_of(graph)) == ["a", "c"]


def test_a_graph_that_is_put_in_an_attribute_after_a_miss_is_searched(model):
    file = ModelFile(model)
    with pytest.raises(geattr.MissingError):
        file.op("inner")
    file.op("conv1").attr["groups"].list.na.add().attr["g"].g.op.add(name="inner", id=7)
    assert file.op("inner").id == 7


NAMED_EVERYWHERE = """
graph {
  input: "NAME:0" output: "NAME:1" output: "xx:0"
  op { name: "NAME" dst_name: "xx:y"
       attr { key: "NAME_kernelname" value { s: "te_x" } }
       attr { key: "x_dim" value { i: 1 } }
       attr { key: "_datadump_original_op_names" value { list { s: "x" } } } }
  op { name: "xx" input: "NAME:0" input: "NAME:-1" input_name: "NAME" src_name: "NAME" src_name: "xx:NAME:NAME"
       attr { key: "aipp_input_name" value { s: "NAME" } } }
  op { name: "y" input: "xx:0" input_name: "x" dst_name: "NAME"
       output_desc { attr { key: "ref_var_src_var_name" value { s: "NAME" } } } }
}
graph { name: "other" op { name: "z" input: "x:0" } }
attr { key: "attr_model_out_nodes_name" value { list { s: ["NAME", "NAME:1:x", "xx:0"] } } }
attr { key: "task_index_op_name" value { list { s: ["NAME", "xx"] } } }
"""


@pytest.mark.parametrize("name", ["input", "a:b", "名"])
def test_a_rename_reaches_all_that_names_the_op(name):
    file = ModelFile(parse(ModelDef, NAMED_EVERYWHERE.replace("NAME", "x")))
    file.graph().rename("x", name)
    assert file.model == parse(ModelDef, NAMED_EVERYWHERE.replace("NAME", name))
    file.graph().rename(name, "x")
    assert file.model == parse(ModelDef, NAMED_EVERYWHERE.replace("NAME", "x"))


@pytest.mark.parametrize("name", ["relu1", "", "\udc80", None])
def test_a_refused_rename_changes_nothing(model, name):
    before = printed(model)
    with pytest.raises(geattr.GeAttrError):
        ModelFile(model).graph().rename("conv1", name)
    assert printed(model) == before


NESTED = """
graph { name: "root" op { name: "if" subgraph_name: ["then", ""] } op { name: "call" subgraph_name: "kept" } }
graph { name: "inner" }
graph { name: "kept" }
graph { name: "then" op { name: "loop" subgraph_name: "inner" } }
"""


def test_a_subgraphs_new_name_reaches_its_op():
    model = parse(ModelDef, NESTED)
    geattr.set_from_text(model, 'graph["then"].name', "yes")
    assert model == parse(ModelDef, NESTED.replace("then", "yes"))
    with pytest.raises(geattr.AmbiguousNameError):
        geattr.set_from_text(model, 'graph["yes"].name', "kept")


def test_an_op_takes_its_subgraphs_with_it():
    file = ModelFile(parse(ModelDef, NESTED))
    file.graph().remove("if")
    assert [graph.name for graph in file.model.graph] == ["root", "kept"]


def test_an_op_with_one_input_is_bypassed(model):
    model.graph[0].output.append("relu1:0")
    geattr.set_model_attr_list_str(model, "attr_model_out_nodes_name", ["relu1:0"])
    file = ModelFile(model)
    file.graph().remove("relu1")
    assert file.op("output").input == model.graph[0].output == ["conv1:0"]
    assert geattr.get_model_attr_list_str(model, "attr_model_out_nodes_name") == ["conv1:0"]
    assert geattr.check(file) == []


def test_removing_keeps_positions_and_order():
    graph = graph_of(a=[], b=[], c=[], gone=["a:0", "b:0", "c:-1"], d=["gone:0", "a:0"], e=["gone:-1", "a:0"])  # fmt: skip
    graph.graph_def.output.extend(["gone:0", "d:0"])
    graph.op("d").attr["_src_out_peer_index_for_ge_txt_load"].list.i.extend([0, 1])
    graph.remove("gone")
    assert inputs_of(graph) == {"a": [], "b": [], "c": [], "d": ["", "a:0", "c:-1"], "e": ["a:0", "b:-1", "c:-1"]}  # fmt: skip
    assert (graph.graph_def.output, len(graph.op("d").attr)) == (["d:0"], 0)


def test_inputs_stay_numbered_from_zero():
    graph = Graph()
    for name in "xyz":
        graph.input(name, geattr.DataType.FLOAT, [1])
    graph.remove("y")
    graph.input("w", geattr.DataType.FLOAT, [1])
    assert {op.name: op.attr["index"].i for op in graph} == {"x": 0, "z": 1, "w": 2}
    assert graph.graph_def.input == ["x:0", "z:0", "w:0"]


def test_n_is_the_size_of_a_dynamic_input():
    graph = Graph()
    x = graph.input("x", geattr.DataType.FLOAT, [1])
    assert graph.add("two", geattr.ops.ConcatD(concat_dim=0), x=[x, x]).N == 2
    with pytest.raises(geattr.RangeError, match="expected 2, the size of input 'x', found 5"):
        graph.add("five", geattr.ops.AddN(N=5), x=[x, x])
    assert "five" not in graph


def test_ops_around_and_between():
    graph = graph_of(a=[], b=["a:0"], side=["a:0"], c=["b:0", "late:-1"], d=["c:0", "a:0"], late=["d:0"])  # fmt: skip

    def names(ops):
        return " ".join(op.name for op in ops)

    assert [names(graph.around("b", hops)) for hops in (0, 1, 2, 10**9)] == ["b", "a b c", "a b side c d", "a b side c d late"]  # fmt: skip
    assert names(graph.between("a", "d")) == "a b c d"
    with pytest.raises(geattr.MissingError, match="no data flows"):
        graph.between("late", "c")
    with pytest.raises(geattr.RangeError):
        graph.around("a", -1)


def test_renaming_every_op_of_a_real_file_keeps_its_edges(corpus):
    file = geattr.load(corpus / "cann5.0.4_310_tf_vae.om")
    graph, kernels = file.graph(), [len(kernel.ops) for kernel in file.kernels()]
    expected = {f"new/{op.name}": [text and f"new/{text}" for text in op.input] for op in graph}
    for op in graph:
        graph.rename(op, f"new/{op.name}")
    assert inputs_of(graph) == expected
    assert [len(kernel.ops) for kernel in file.kernels()] == kernels


def test_a_renamed_op_holds_its_name_in_a_large_graph():
    graph = graph_of(**{f"op{n}": [] for n in range(MAX_SCANNED_OPS + 1)})
    graph.input("x", geattr.DataType.FLOAT, [1])
    graph.rename("op5", "taken")
    with pytest.raises(geattr.AmbiguousNameError):
        graph.input("taken", geattr.DataType.FLOAT, [1])


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))]
)
def test_a_copy_of_a_graph_keeps_its_subgraphs(duplicate):
    model = ModelDef(graph=[{"op": [{"name": "if", "subgraph_name": ["then"]}]}, {"name": "then"}])
    graph = duplicate(ModelFile(model).graph())
    assert [each.name for each in ModelFile(graph).graphs()] == ["", "then"]
    graph.remove("if")
    assert graph.model == ModelDef(graph=[{}])
    assert len(model.graph) == 2


def test_the_graph_of_an_op():
    file = ModelFile(
        ModelDef(graph=[{"op": [{"name": "a"}]}, {"name": "g", "op": [{"name": "b"}]}])
    )
    assert file.graph_of("b").graph_def is file.model.graph[1]
    assert [op.name for op in geattr.extract(file, [file.op("b")]).ops()] == ["b"]
    with pytest.raises(geattr.MissingError, match="not one of this file's ops"):
        file.graph_of(geattr.OpDef(name="b"))
    with pytest.raises(geattr.KindError, match="an op's name or an OpDef"):
        file.graph_of(1)


def test_an_odd_index_is_read_as_ge_reads_it():
    graph = graph_of(a=[], b=["a:-7", "a:", "a:2x", "a"])
    assert ends(graph.producers("b")) == [("a", -1, "b", -1), ("a", 0, "b", 0), ("a", 2, "b", 1)]


def test_a_large_graphs_index_never_gives_another_op():
    count = MAX_SCANNED_OPS + 10
    graph = Graph(GraphDef(op=[{"name": f"op{n}", "id": n} for n in range(count)]))
    ops = graph.graph_def.op
    assert graph.op("op1").id == 1
    ops[1].name, ops[2].name = "op2", "op1"
    assert graph.op("op1").id == 2
    assert graph.op(f"op{count - 1}").id == count - 1
    del ops[0]
    assert graph.op(f"op{count - 1}").id == count - 1


def test_removing_clears_the_compilers_stale_lists(model):
    _, _, conv, _, output = model.graph[0].op
    conv.dst_name[:], output.src_name[:], output.src_index[:] = ["relu1"], ["relu1"], [0]
    ModelFile(model).graph().remove("relu1")
    assert (conv.dst_name, output.src_name, output.src_index) == ([], [], [])
