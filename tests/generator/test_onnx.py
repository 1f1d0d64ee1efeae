"""The shipped table for ONNX, against onnx's own helpers and checker."""

from pathlib import Path

import onnx
import pytest
from onnx import AttributeProto, TensorProto, helper

MODELS = sorted(Path(onnx.__file__).parent.rglob("*.onnx"))
SUFFIXES = {"STRING": "bytes", "STRINGS": "list_bytes", "INTS": "list_int", "FLOATS": "list_float"}


def nodes_in(nodes):
    for node in nodes:
        yield node
        for attr in node.attribute:
            for graph in (attr.g, *attr.graphs):
                yield from nodes_in(graph.node)


def test_every_attribute_in_the_wheel_reads_as_onnx_reads_it(packages):
    compared = 0
    for path in MODELS:
        for node in nodes_in(onnx.load(path, load_external_data=False).graph.node):
            for attr in node.attribute:
                kind = AttributeProto.AttributeType.Name(attr.type)
                get = getattr(packages["onnx"], f"get_node_attr_{SUFFIXES.get(kind, kind.lower())}")
                assert get(node, attr.name) == helper.get_attribute_value(attr)
                compared += 1
    assert compared > 1000


def test_an_edited_model_passes_the_checker(packages):
    attrs = packages["onnx"]
    pool = helper.make_node("MaxPool", ["x"], ["y"], kernel_shape=[3, 3], ceil_mode=1)
    x, y = (helper.make_tensor_value_info(n, TensorProto.FLOAT, [1, 1, None, None]) for n in "xy")
    model = helper.make_model(helper.make_graph([pool], "pool", [x], [y]))
    [node] = model.graph.node

    attrs.add_node_attr_str(node, "strides", "of the wrong kind")
    with pytest.raises(onnx.checker.ValidationError):
        onnx.checker.check_model(model)
    attrs.set_node_attr_list_int(node, "strides", [2])
    attrs.add_node_attr_list_int(node, "strides", 2)
    attrs.add_node_attr_int(node, "ceil_mode", 0)
    attrs.add_node_attr_str(node, "auto_pad", "VALID")
    onnx.checker.check_model(model, full_check=True)
    assert helper.get_node_attr_value(node, "strides") == [2, 2]
