"""The reader of torchair's .pbtxt."""

import pytest

import geattr
from geattr import FormatError
from newer_schema import NEWER_SCHEMA
from support import printed
from view_builder import torchair_pbtxt


def ops_as_torchair_keeps_them(graph):
    kept = {"name", "type", "input", "attr", "input_desc", "output_desc"}
    for op in graph.op:
        for field, _ in op.ListFields():
            if field.name not in kept:
                op.ClearField(field.name)
    return list(map(printed, graph.op))


def test_it_gives_the_ops_of_the_air_file(shared):
    view, air = (geattr.load(shared / f"samples/es_fusion_sample.{end}") for end in ("pbtxt", "air"))  # fmt: skip
    assert list(map(printed, view.ops())) == ops_as_torchair_keeps_them(air.model.graph[0])
    assert view.const_data("Const_0") == air.const_data("Const_0")


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff# Mine.\r\n", "\r\n")])
def test_edges_attributes_and_descriptors(written, model, start, newline):
    graph = model.graph[0]
    graph.op[3].input.extend(["", "image:-1"])
    graph.op[3].attr["text"].bt = bytes(range(256))
    file = geattr.load(written(start + torchair_pbtxt(graph).replace("\n", newline)))
    assert file.format == "torchair"
    assert list(map(printed, file.ops())) == ops_as_torchair_keeps_them(graph)


def test_what_it_leaves_out_is_missing_and_not_empty(written, model, tmp_path):
    path = written(torchair_pbtxt(model.graph[0]), "dynamo.pbtxt")
    file = geattr.load(path)
    assert {"ModelDef.attr", "GraphDef.name", "GraphDef.output", "OpDef.subgraph_name"} <= file.omissions.fields  # fmt: skip
    assert not {"GraphDef.op", "OpDef.attr", "OpDef.input_desc", "TensorDef.data"} & file.omissions.fields  # fmt: skip
    assert file.omissions.subgraphs
    with pytest.raises(FormatError, match="torchair's"):
        file.save(tmp_path / "copy.air")
    with pytest.raises(FormatError, match="cannot be written"):
        file.save(path, drop_unknown=True)


def test_descriptors_that_tensorflow_sorted_go_back_in_order(written):
    graph = geattr.GraphDef()
    op = graph.op.add(name="conv", input_desc=[{"name": n} for n in ("x", "filter", "bias")])
    with pytest.raises(FormatError, match="node 'conv': the file does not say in which order"):
        geattr.load(written(torchair_pbtxt(graph, by_tensorflow=True)))
    op.attr["_input_name_key"].list.s.extend([b"bias", b"x", b"filter"])
    op.attr["_input_name_value"].list.i.extend([2, 0, 1])
    loaded = geattr.load(written(torchair_pbtxt(graph, by_tensorflow=True))).op("conv")
    assert [desc.name for desc in loaded.input_desc] == ["x", "filter", "bias"]


def test_an_unknown_name_is_reported_at_each_use(written, model):
    text = torchair_pbtxt(model.graph[0])
    file = geattr.load(written(text.replace("DT_FLOAT", "DT_NEW")))
    assert len(file.unknowns) == text.count("DT_FLOAT")
    assert {(u.name, u.line) for u in file.unknowns} == {("DT_NEW", None)}
    assert ("relu1", "output_desc[0].dtype") in [(u.op, u.local_path) for u in file.unknowns]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("s: 'i: 0", "s: 'i: zero", "node 'image', attribute 'index': syntax error: 'i': expected an integer"),
        ('op: "Data"', 'device: "cpu"', "line 3: torchair's .pbtxt has no field 'device'"),
        ('op: "Data"', "op: Data", "line 3: syntax error"),
    ],
)  # fmt: skip
def test_damage_is_refused_with_its_place(written, model, old, new, message):
    with pytest.raises(FormatError, match=message):
        geattr.load(written(torchair_pbtxt(model.graph[0]).replace(old, new, 1)))


@pytest.mark.parametrize("start", ["", "versions { producer: 27 }\n"])
def test_tensorflows_own_graph_is_refused_by_name(written, start):
    text = 'node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }'
    with pytest.raises(FormatError, match="this is a TensorFlow graph"):
        geattr.load(written(start + text))


def test_a_newer_schema(written, model):
    file = geattr.load(written(torchair_pbtxt(model.graph[0])), schema=NEWER_SCHEMA)
    assert isinstance(file.model, NEWER_SCHEMA.ModelDef)
    assert "OpDef.doubles" in file.omissions.fields
