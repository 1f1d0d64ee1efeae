"""`geattr diff`, and the changes that it prints."""

import gc
import math
import random
from pathlib import Path

import pytest
from google.protobuf import text_format
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto

import geattr
from geattr.runtime import load_messages
from support import EXAMPLE, wire, words
from view_builder import atc_json, torchair_pbtxt

DATA = 'attr["value"].data'


def copy_of(model):
    return geattr.ModelDef.FromString(wire(model))


def changes_between(old, new, **options):
    """Return each change's kind, graph, op, path and values."""
    files = [geattr.load(each) if isinstance(each, Path) else geattr.ModelFile(each) for each in (old, new)]  # fmt: skip
    return [change[:6] for change in geattr.diff(*files, **options)]


def conv_with(model, **attr):
    model = copy_of(model)
    model.graph[0].op[2].attr["k"].CopyFrom(geattr.AttrDef(**attr))
    return model


def test_diff_is_blind_to_order_format_and_tags(run, model, written):
    model.graph[0].op[4].input.extend(["image:-1", "conv1:-1"])
    original = written(text_format.MessageToString(model), "original")
    ops = [geattr.OpDef.FromString(wire(op)) for op in model.graph[0].op]
    ops[4].input[1:] = ["conv1:-1", "image:-1"]
    ops[2].attr["pads"].list.val_type = 0
    random.Random(1).shuffle(ops)
    del model.graph[0].op[:]
    for number, op in enumerate(ops):
        op.id = number
        model.graph[0].op.append(op)
    assert run("diff", original, written(wire(model))) == ""


def test_diff(run, model, written):
    _, weights, conv, relu, output = model.graph[0].op
    weights.attr["value"].t.data = bytes(24)
    conv.attr["groups"].f = 1
    conv.attr["_new"].b = True
    conv.input[0] = "other:0"
    conv.output_desc[0].shape.dim[0] = 8
    del relu.attr["T"]
    relu.MergeFromString(bytes.fromhex("f8 07 01"))
    output.name = "result"
    model.attr["soc_version"].s = b"Ascend910B"
    model.graph.add(name="sub")
    path = written(wire(model))
    changes = [tuple(each.values())[:6] for each in run("diff", EXAMPLE, path, "--json", status=1)]
    assert changes.pop(0)[:4] == ("changed", "main", "conv1_weights", 'attr["value"].data')
    assert changes == [
        ("changed", "main", "conv1", "input", ["image:0", "conv1_weights:0"], ["other:0", "conv1_weights:0"]),
        ("added", "main", "conv1", 'attr["_new"]', None, True),
        ("changed", "main", "conv1", 'attr["groups"]', 1, 1.0),
        ("changed", "main", "conv1", "output_desc[0].shape.dim", [1, 2, 4, 4], [8, 2, 4, 4]),
        ("removed", "main", "relu1", 'attr["T"]', "FLOAT", None),
        ("changed", "main", "relu1", "<unknown fields>", {"$bytes": ""}, {"$bytes": "+AcB"}),
        ("removed", "main", "output", "", "NetOutput", None),
        ("added", "main", "result", "", None, "NetOutput"),
        ("added", "sub", None, "", None, 0),
        ("changed", None, None, 'attr["soc_version"]', "Ascend310P3", "Ascend910B"),
    ]  # fmt: skip
    text = run("diff", EXAMPLE, path, "--ignore", "_*", "--ignore", "relu?", status=1)
    assert '    ~ attr["groups"]: 1 -> 1.0\n' in text
    assert text.endswith("Ops: 1 added, 1 removed, 2 changed\n")
    assert "_new" not in text


def test_a_tensor_named_value_is_compared_on_any_holder(model):
    old, new = copy_of(model), copy_of(model)
    for side, data in ((old, b"a"), (new, b"b")):
        for holder in (side, side.graph[0], side.graph[0].op[2]):
            holder.attr["value"].t.data = data
    a, b = "1 bytes, sha256 ca978112ca1bbdca", "1 bytes, sha256 3e23e8160039594a"
    assert changes_between(old, new) == [
        ("changed", "main", None, DATA, a, b),
        ("changed", "main", "conv1", DATA, a, b),
        ("changed", None, None, DATA, a, b),
    ]


def test_a_graph_in_an_attribute_is_compared_as_a_graph(model):
    ops = [{"name": "a", "type": "Abs"}, {"name": "b", "type": "Neg"}]
    old = conv_with(model, g={"name": "body", "op": ops})
    assert changes_between(old, conv_with(model, g={"name": "body", "op": ops[::-1]})) == []
    assert changes_between(old, conv_with(model, g={"name": "body", "op": ops[:1]})) == [
        ("removed", "body", "b", "", "Neg", None)
    ]
    unnamed = [conv_with(model, list={"g": [{}, {"op": each}]}) for each in (ops[:1], ops)]
    assert changes_between(*unnamed) == [("added", 'conv1.attr["k"][1]', "b", "", None, "Neg")]


def test_a_list_of_messages_is_compared_element_by_element(model):
    old = conv_with(model, list={"td": [{"dtype": 1}, {"dtype": 1}]})
    new = conv_with(model, list={"td": [{"dtype": 1}, {"dtype": 2}, {"size": 3}], "val_type": 6})
    assert [change[:1] + change[3:] for change in changes_between(old, new)] == [
        ("changed", 'attr["k"][1].dtype', geattr.DataType.FLOAT, geattr.DataType.FLOAT16),
        ("added", 'attr["k"][2]', None, geattr.TensorDescriptor(size=3)),
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"f": 0.0}, {"f": -0.0}),
        ({"list": {"f": [1, 0.0]}}, {"list": {"f": [1, -0.0]}}),
        ({"list_list_float": {"list_list_f": [{"list_f": [0.0]}]}}, {"list_list_float": {"list_list_f": [{"list_f": [-0.0]}]}}),
        ({"i": 1}, {"b": True}),
        ({"i": 0}, {"dt": 0}),
        ({"s": b"a"}, {"bt": b"a"}),
        ({}, {"list": {}}),
        ({"list": {}}, {"list": {"val_type": 2}}),
        ({"list": {"val_type": 1}}, {"list": {"val_type": 2}}),
        ({"list": {"val_type": 98}}, {"list": {"val_type": 99}}),
        ({"list": {"i": [1], "f": [1]}}, {"list": {"i": [1], "f": [1], "val_type": 99}}),
        ({"list": {"i": [1], "val_type": 2}}, {"list": {"i": [1], "f": [1], "val_type": 2}}),
        ({"td": {}}, {"t": {}}),
    ],
)  # fmt: skip
def test_values_that_python_finds_equal_still_differ(model, old, new):
    assert len(changes_between(conv_with(model, **old), conv_with(model, **new))) == 1


def test_a_nan_is_a_nan_and_an_empty_message_is_an_absent_one(model):
    old, new = (conv_with(model, list={"f": [nan]}) for nan in (math.nan, -math.nan))
    new.graph[0].op[2].attr_groups.SetInParent()
    assert changes_between(old, new) == []


def test_ignore_goes_by_the_names_in_a_path(model):
    old, new = (conv_with(model, t={"desc": {"size": size}}) for size in (1, 2))
    for name in ("k", "desc", "siz?", "conv1", "attr"):
        assert changes_between(old, new, ignore=name) == []
    assert len(changes_between(old, new, ignore=["t", "i", "list"])) == 1


def test_an_int_that_means_a_data_type_is_shown_by_name(run, model, written):
    cast = model.graph[0].op.add(
        name="cast",
        type="Cast",
    )
    cast.attr["dst_type"].i = 0
    old = written(wire(model), "old")
    cast.attr["dst_type"].i = 1
    assert '~ attr["dst_type"]: FLOAT -> FLOAT16' in run(
        "diff", old, written(wire(model)), status=1
    )


def test_a_float_is_printed_in_its_fewest_digits(run, model, written):
    model.graph[0].op[3].attr["negative_slope"].f = 0.2
    path = written(wire(model))
    assert "0.1 -> 0.2\n" in run("diff", EXAMPLE, path, status=1)
    assert run("diff", EXAMPLE, path, "--json", status=1)[0]["new"] == 0.2


def test_a_change_keeps_its_values_when_the_model_is_edited(model):
    new = conv_with(model, td={"size": 1})
    [change] = changes_between(model, new)
    new.graph[0].op[2].attr["k"].td.size = 2
    assert change[5].size == 1


def test_diff_leaves_the_garbage_collector_on(model):
    changes_between(model, model)
    assert gc.isenabled()


def test_diff_takes_loaded_files(model):
    with pytest.raises(geattr.KindError, match="expected a ModelFile"):
        geattr.diff(model, model)


def test_unknown_names_are_compared_as_text(written):
    def dump(name, enum, field):
        text = EXAMPLE.read_text().replace("DT_FLOAT", enum, 1)
        return written(text.replace('type: "Conv2D"', f'type: "Conv2D" {field}'), name)

    old = dump("old", "DT_FLOAT3", "tier { n: 3 }")
    assert changes_between(old, dump("same", "DT_FLOAT3", "tier {\n n:3\n}")) == []
    new = dump("new", "DT_FLOAT5", "tier { n: 4 }")
    assert changes_between(old, new) == [
        ("changed", "main", "image", "output_desc[0].dtype", "dtype: DT_FLOAT3", "dtype: DT_FLOAT5"),
        ("changed", "main", "conv1", "tier", "tier { n: 3 }", "tier { n: 4 }"),
    ]  # fmt: skip
    assert changes_between(old, new, ignore=["tier", "image"]) == []
    renamed = written(old.read_text().replace('"main"', '"merged"'))
    assert changes_between(old, renamed) == [("changed", "merged", None, "name", "main", "merged")]
    assert changes_between(old, dump("none", "DT_FLOAT3", "")) == [
        ("removed", "main", "conv1", "tier", "tier { n: 3 }", None)
    ]


@pytest.mark.parametrize("view", [atc_json, lambda model: torchair_pbtxt(model.graph[0])])
def test_what_a_format_leaves_out_is_neither_equal_nor_changed(run, model, written, view):
    conv = model.graph[0].op[2]
    conv.attr["third"].f = 1 / 3
    conv.attr["blob"].bt = b"\x01"
    conv.attr["blobs"].list.bt.append(b"\x01")
    conv.attr["blobs"].list.val_type = 5
    conv.workspace.append(4)
    model.graph.add(name="sub")
    conv.input_desc[0].attr_groups.attr_group_def.add().tensor_attr_group.SetInParent()
    whole, partial = written(wire(model), "whole"), written(view(model), "partial")
    [(kind, _, _, path, old, new)] = changes_between(whole, partial)
    assert (kind, path, old) == ("unknown", "omitted", None)
    assert "leaves out" in new
    assert "OpDef.workspace" in new
    assert "? omitted: not compared; in both, " in run("diff", partial, partial, status=1)
    assert run("diff", whole, partial, "--ignore", "omitted") == ""

    conv.attr["third"].f = 0.33334
    [change] = changes_between(written(wire(model)), partial, ignore="omitted")
    assert change[3] == 'attr["third"]'


def test_stat(run, model, written):
    image, _, conv, relu, _ = model.graph[0].op
    for op in (conv, relu):
        op.attr[f"{op.name}_kernelname"].s = b"te"
        for desc in op.input_desc:
            desc.layout = "ND"
    image.name = "x"
    model.attr["a[0]"].i = 1
    path = written(wire(model))
    assert words(run("diff", EXAMPLE, path, "--stat", status=1)) == [
        "1 Data added",
        "1 Data removed",
        "1 Conv2D and 1 LeakyRelu changed",
        "",
        "By field and attribute",
        '+ attr["*_kernelname"] 1 Conv2D and 1 LeakyRelu',
        "~ input_desc[*].layout 1 Conv2D and 1 LeakyRelu",
        '+ attr["a[0]"] 1 outside the ops',
    ]
    stat = run("diff", EXAMPLE, path, "--stat", "--json", status=1)
    assert stat["paths"][-1] == {"kind": "added", "path": 'attr["a[0]"]', "ops": {}, "others": 1}
    assert geattr.diff_stat([]) == ({}, {}, {}, [])


def test_a_field_that_an_attribute_overrides_shows_its_own_numbers(model):
    override = {"__tensor_desc_data_type__": geattr.AttrDef(i=1)}
    old, new = (conv_with(model, td={"dtype": dtype, "attr": override}) for dtype in (1, 2))
    assert [change[4:] for change in changes_between(old, new)] == [(1, 2)]


def test_files_of_two_versions_of_the_schema(model):
    schema = FileDescriptorProto.FromString(geattr.ModelDef.DESCRIPTOR.file.serialized_pb)
    [op] = [message for message in schema.message_type if message.name == "OpDef"]
    op.field.add(name="priority", number=77, type=FieldDescriptorProto.TYPE_INT64, label=1)
    newer = load_messages(schema.SerializeToString(), __name__)["ModelDef"].FromString(wire(model))
    assert changes_between(model, newer) == []
    newer.graph[0].op[2].priority = 5
    assert changes_between(model, newer) == [("added", "main", "conv1", "priority", None, 5)]
