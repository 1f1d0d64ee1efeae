"""Every shape of schema: what each kind stores, written here as protobuf text, and the rules."""

import pickle
from typing import NamedTuple

import numpy as np
import onnx
import pytest
from google.protobuf import duration_pb2, text_format
from opentelemetry.proto.trace.v1.trace_pb2 import Span
from tensorboard.compat.proto.node_def_pb2 import NodeDef

import geattr
from geattr import AmbiguousNameError, KindError, MissingError, RangeError
from support import parse, printed, run_python, wire


class Ir(NamedTuple):
    target: str
    holder: object  # a class, or its name in the package
    entry: str  # the text of the attribute "k", around that of its value
    kinds: dict  # for each suffix, a value and its text; a message is given as its class and text


class Text(NamedTuple):
    cls: str
    text: str


def named(field):
    return field + ' {{ name: "k" {} }}'


def keyed(field):
    return field + ' {{ key: "k" value {{ {} }} }}'


DIMS = "dims: 2"
IRS = {
    "onnx": Ir("node", onnx.NodeProto, named("attribute"), {
        "int": (0, "type: INT i: 0"),
        "float": (0.5, "type: FLOAT f: 0.5"),
        "str": ("é", 'type: STRING s: "é"'),
        "bytes": (b"\xff", r'type: STRING s: "\377"'),
        "tensor": (Text("TensorProto", DIMS), "type: TENSOR t { dims: 2 }"),
        "sparse_tensor": (Text("SparseTensorProto", DIMS), "type: SPARSE_TENSOR sparse_tensor { dims: 2 }"),
        "graph": (Text("GraphProto", ""), "type: GRAPH g {}"),
        "type_proto": (Text("TypeProto", ""), "type: TYPE_PROTO tp {}"),
        "list_int": ([1, -2], "type: INTS ints: [1, -2]"),
        "list_float": ([], "type: FLOATS"),
        "list_str": (["a"], 'type: STRINGS strings: "a"'),
        "list_bytes": ([b""], 'type: STRINGS strings: ""'),
        "list_tensor": ([Text("TensorProto", DIMS)], "type: TENSORS tensors { dims: 2 }"),
        "list_sparse_tensor": ([Text("SparseTensorProto", "")], "type: SPARSE_TENSORS sparse_tensors {}"),
        "list_graph": ([Text("GraphProto", "")], "type: GRAPHS graphs {}"),
        "list_type_proto": ([Text("TypeProto", "")], "type: TYPE_PROTOS type_protos {}"),
    }),
    "tensorflow": Ir("node", NodeDef, keyed("attr"), {
        "str": ("", 's: ""'),
        "bytes": (b"a", 's: "a"'),
        "int": (0, "i: 0"),
        "float": (0.5, "f: 0.5"),
        "bool": (False, "b: false"),
        "type": (1, "type: DT_FLOAT"),
        "shape": (Text("TensorShapeProto", ""), "shape {}"),
        "tensor": (Text("TensorProto", "int_val: 1"), "tensor { int_val: 1 }"),
        "func": (Text("NameAttrList", ""), "func {}"),
        "placeholder": ("T", 'placeholder: "T"'),
        "list_str": (["a"], 'list { s: "a" }'),
        "list_bytes": ([b"b"], 'list { s: "b" }'),
        "list_int": ([1], "list { i: 1 }"),
        "list_float": ([0.5], "list { f: 0.5 }"),
        "list_bool": ([True], "list { b: true }"),
        "list_type": ([3], "list { type: DT_INT32 }"),
        "list_shape": ([Text("TensorShapeProto", "")], "list { shape {} }"),
        "list_tensor": ([Text("TensorProto", "")], "list { tensor {} }"),
        "list_func": ([Text("NameAttrList", "")], "list { func {} }"),
    }),
    "opentelemetry": Ir("span", Span, keyed("attributes"), {
        "str": ("", 'string_value: ""'),
        "bool": (False, "bool_value: false"),
        "int": (-1, "int_value: -1"),
        "float": (0.1, "double_value: 0.1"),
        "bytes": (b"a", 'bytes_value: "a"'),
        "array_value": (Text("ArrayValue", "values { int_value: 1 }"), "array_value { values { int_value: 1 } }"),
        "key_value_list": (Text("KeyValueList", ""), "kvlist_value {}"),
    }),
    "paddle": Ir("step", "Step", named("attrs"), {
        "int": (0, "type: INT i: 0"),
        "int64": (2**40, "type: LONG l: 1099511627776"),
        "float": (0.5, "type: FLOAT f: 0.5"),
        "double": (0.1, "type: FLOAT64 float64: 0.1"),
        "str": ("a", 'type: STRING s: "a"'),
        "bool": (True, "type: BOOLEAN b: true"),
        "int32": (0, "type: BLOCK block_idx: 0"),
        "list_int": ([1], "type: INTS ints: 1"),
        "list_int64": ([2], "type: LONGS longs: 2"),
        "list_float": ([0.5], "type: FLOATS floats: 0.5"),
        "list_str": ([], "type: STRINGS"),
        "list_bool": ([False], "type: BOOLEANS bools: false"),
        "list_int32": ([3], "type: BLOCKS blocks_idx: 3"),
    }),
    "mindspore": Ir("node_primal_attr", "Node", named("primal_attr"), {
        "int": (0, "type: INT64"),
        "float": (0.1, "type: DOUBLE d: 0.1"),
        "str": ("a", 'type: STRING s: "a"'),
        "tensor": (Text("Tensor", DIMS), "type: TENSOR t { dims: 2 }"),
        "list_int": ([1], "type: INT64S ints: 1"),
        "list_tensor": ([Text("Tensor", "")], "type: TENSORS tensors {}"),
    }),
    "caffe2": Ir("operator", "Operator", named("arg"), {
        "int": (0, "i: 0"),
        "float": (0.0, "f: 0"),
        "str": ("", 's: ""'),
        "net": (Text("Net", ""), "n {}"),
        "list_int": ([0], "ints: 0"),
        "list_float": ([0.5, 2.0], "floats: [0.5, 2]"),
        "list_str": (["a"], 'strings: "a"'),
        "list_net": ([Text("Net", "")], "nets {}"),
    }),
    "oneflow": Ir("user_op", "UserOp", keyed("attr"), {
        "int": (0, "at_int64: 0"),
        "sint32": (0, "at_sint: 0"),
        "str": ("é", 'at_string: "é"'),
        "element": (2, "at_element: SINGLE"),
        "shape": (Text("Shape", "dim: 1"), "at_shape { dim: 1 }"),
        "duration": (Text("Duration", "seconds: 3"), "at_duration { seconds: 3 }"),
        "list_int": ([], "at_list_int64 {}"),
        "list_sint32": ([-1], "at_list_sint { val: -1 }"),
        "list_str": (["a"], 'at_list_string { val: "a" }'),
        "list_element": ([1], "at_list_element { val: HALF }"),
        "list_shape": ([Text("Shape", "")], "at_list_shape { val {} }"),
    }),
    "features": Ir("row", "Row", keyed("feature"), {
        "list_bytes": ([b"a"], 'bytes_list { value: "a" }'),
        "list_float": ([], "float_list {}"),
        "list_int": ([1, 2], "int64_list { value: [1, 2] }"),
    }),
    "optional": Ir("job", "Job", keyed("properties"), {
        "int": (0, "count: 0"),
        "float": (0.1, "real: 0.1"),
        "str": ("", 'text: ""'),
        "list_int": ([1], "counts: 1"),
    }),
}  # fmt: skip
REPEATED = ["onnx", "opentelemetry", "paddle", "mindspore", "caffe2", "optional"]
SAME_FIELD = [{"str", "bytes"}, {"list_str", "list_bytes"}]


class Api:
    """One IR's accessors on one holder, by family."""

    def __init__(self, package, ir):
        self.package, self.ir = package, ir
        self.cls = getattr(package, ir.holder) if isinstance(ir.holder, str) else ir.holder
        self.holder = self.cls()

    def __call__(self, family, suffix, *arguments):
        name = "_".join(filter(None, [family, self.ir.target, "attr", suffix]))
        return getattr(self.package, name)(self.holder, *arguments)

    def value(self, suffix):
        def made(value):
            if isinstance(value, Text):
                return parse(getattr(self.package, value.cls), value.text)
            return list(map(made, value)) if isinstance(value, list) else value

        return made(self.ir.kinds[suffix][0])

    def write(self, suffix, key="k"):
        self("set" if suffix.startswith("list_") else "add", suffix, key, self.value(suffix))

    def expected(self, suffix):
        return parse(self.cls, self.ir.entry.format(self.ir.kinds[suffix][1]))


@pytest.fixture(params=IRS)
def api(request, packages):
    return Api(packages[request.param], IRS[request.param])


def test_each_kind_replaces_each_other_with_the_expected_text(api):
    for old in api.ir.kinds:
        for new in api.ir.kinds:
            api.holder = api.expected(old)
            api.write(new)
            assert printed(api.holder) == printed(api.expected(new)), (old, new)


def test_each_kind_is_read_as_itself_and_as_no_other(api):
    for stored in api.ir.kinds:
        api.holder = api.expected(stored)
        assert api("get", stored, "k") == api.value(stored)
        for other in api.ir.kinds:
            if other != stored and {other, stored} not in SAME_FIELD:
                with pytest.raises(KindError, match="attribute 'k': expected"):
                    api("get", other, "k", None)
        assert printed(api.holder) == printed(api.expected(stored))


def test_lists_grow_one_element_at_a_time(api):
    for suffix in (suffix for suffix in api.ir.kinds if suffix.startswith("list_")):
        api.holder, values, element = api.cls(), api.value(suffix), suffix.removeprefix("list_")
        for value in values:
            api("add", suffix, "k", value)
        assert api("get", f"list_size_{element}", "k") == len(values)
        if values:
            assert printed(api.holder) == printed(api.expected(suffix))
            assert api("get", f"list_item_{element}", "k", -1) == values[-1]


def test_a_miss_or_a_refusal_changes_nothing(api):
    api.write(next(iter(api.ir.kinds)), key="neighbour")
    before = printed(api.holder)
    for suffix in api.ir.kinds:
        assert api("get", suffix, "k", "default") == "default"
        with pytest.raises(MissingError):
            api("get", suffix, "k")
        with pytest.raises(KindError, match="str key"):
            api("get", suffix, 3, None)
        with pytest.raises(RangeError, match="UTF-8"):
            api.write(suffix, key="\ud800")
        with pytest.raises(KindError):
            api("add", suffix, "k", object())
        assert printed(api.holder) == before


def test_a_value_is_the_same_alone_as_under_a_name(api):
    field = api.ir.entry.split()[0]
    container = geattr.runtime.container_of(api.cls, field)
    for suffix in api.ir.kinds:
        alone = api.package.AttrValue()
        getattr(alone, f"set_{suffix}")(api.value(suffix))
        api.holder = api.cls()
        assert api("add", "def", "k", alone.attr_def)
        assert printed(api.holder) == printed(api.expected(suffix))
        view = api.package.AttrValue.view(container.open(api.holder)["k"])
        assert view == alone == pickle.loads(pickle.dumps(view))
        assert api("has", "", "k")
        api("del", "", "k")
        assert not api("has", "", "k")


@pytest.mark.parametrize("api", REPEATED, indirect=True)
def test_a_repeated_container_keeps_its_order_and_refuses_a_duplicate(api):
    first, second, *_ = api.ir.kinds
    for key in "cab":
        api.write(first, key)
    api.write(second, "c")
    entries = getattr(api.holder, api.ir.entry.split()[0])
    assert [getattr(entry, "name", None) or entry.key for entry in entries] == ["c", "a", "b"]
    assert getattr(api.package, f"get_attr_{second}")(entries, "c") == api.value(second)

    entries.add().CopyFrom(entries[1])
    before = printed(api.holder)
    for call in (("get", first, "a", None), ("add", first, "a", api.value(first)), ("has", "", "a"), ("del", "", "a")):  # fmt: skip
        with pytest.raises(AmbiguousNameError, match="attribute 'a': several attributes"):
            api(*call)
    assert api("get", first, "b") == api.value(first)
    assert printed(api.holder) == before


def test_every_package_passes_mypy_and_needs_no_cast(packages):
    program = """
import onnx
from google.protobuf import duration_pb2
from typing_extensions import assert_type

import onnx_attrs, oneflow_attrs

node = onnx.NodeProto()
onnx_attrs.add_node_attr_int(node, "axis", 1)
assert_type(onnx_attrs.get_node_attr_int(node, "axis"), int)
assert_type(onnx_attrs.get_node_attr_list_int(node, "pads", None), list[int] | None)
assert_type(onnx_attrs.get_attr_tensor(node.attribute, "value"), onnx.TensorProto)
onnx_attrs.add_node_attr_int(node, "axis", "1")  # type: ignore[arg-type]
onnx_attrs.get_node_attr_int(onnx.GraphProto(), "axis")  # type: ignore[call-overload]

op = oneflow_attrs.UserOp()
oneflow_attrs.add_user_op_attr_duration(op, "wait", duration_pb2.Duration())
assert_type(op.attr["k"].at_shape, oneflow_attrs.Shape)
"""
    (packages.folder / "use.py").write_text(program)
    names = [packages[name].__name__ for name in packages.names]
    result = run_python("-m", "mypy", "--strict", "use.py", *names, cwd=packages.folder)
    assert result.returncode == 0, result.stdout


def test_a_well_known_type_is_taken_from_protobufs_own_module(packages):
    oneflow = packages["oneflow"]
    op = oneflow.UserOp()
    oneflow.add_user_op_attr_duration(op, "wait", duration_pb2.Duration(seconds=3))
    found = oneflow.get_user_op_attr_duration(op, "wait")
    assert (type(found), found.ToSeconds()) == (oneflow.Duration, 3)


def test_a_closed_enum_refuses_other_numbers_before_it_changes(packages):
    api = Api(packages["oneflow"], IRS["oneflow"])
    api.write("list_element")
    for call in (("add", "element", "k", 9), ("set", "list_element", "k", [2, 9])):
        with pytest.raises(RangeError, match="found 9"):
            api(*call)
    assert api("get", "list_element", "k") == [1]


def test_an_array_reaches_a_zigzag_field_unchanged(packages):
    api = Api(packages["oneflow"], IRS["oneflow"])
    api("set", "list_sint32", "k", np.arange(-200, 200))
    assert api.holder.attr["k"].at_list_sint.val[:] == list(range(-200, 200))


@pytest.mark.parametrize(
    ("name", "stored", "found"),
    [
        ("onnx", 'type: INT ref_attr_name: "axis"', "a reference to 'axis'"),
        ("onnx", "i: 3", "a value with no known type"),
        ("paddle", "i: 3", "a value with no known type"),
        ("paddle", "", "no value"),
        ("mindspore", "type: INT8 i: 3", "a value of type INT8"),
        ("caffe2", "i: 3 f: 0.5", "i and f"),
        ("caffe2", "", "empty list"),
    ],
)
def test_a_value_of_no_single_known_kind_is_never_read_as_one(packages, name, stored, found):
    api = Api(packages[name], IRS[name])
    text_format.Parse(api.ir.entry.format(stored), api.holder)
    with pytest.raises(KindError, match=f"expected int, found {found}$"):
        api("get", "int", "k")
    api.write("int")
    assert printed(api.holder) == printed(api.expected("int"))


def test_by_presence_no_value_is_an_empty_list_of_any_kind(packages):
    api = Api(packages["caffe2"], IRS["caffe2"])
    api.write("int")
    api("set", "list_int", "k", [])
    assert printed(api.holder) == 'arg {\n  name: "k"\n}\n'
    assert api("get", "list_float", "k") == []


def test_a_write_keeps_the_notes_beside_the_value(packages):
    node = parse(onnx.NodeProto, 'attribute { name: "k" doc_string: "why" type: INT i: 1 }')
    packages["onnx"].set_node_attr_list_str(node, "k", ["a"])
    assert node.attribute[0] == onnx.helper.make_attribute("k", ["a"], doc_string="why")


def test_a_kind_from_a_newer_onnx_does_not_outlive_its_replacement(packages):
    node = onnx.NodeProto()
    node.attribute.add(name="k").MergeFromString(bytes.fromhex("a0 01 63"))  # type: 99
    with pytest.raises(KindError):
        packages["onnx"].get_node_attr_int(node, "k")
    packages["onnx"].add_node_attr_int(node, "k", 1)
    assert wire(node.attribute[0]) == wire(onnx.helper.make_attribute("k", 1))


@pytest.mark.parametrize("name", ["caffe2", "oneflow", "opentelemetry"])
def test_a_value_in_an_unknown_field_does_not_outlive_its_replacement(packages, name):
    api = Api(packages[name], IRS[name])
    for kind in api.ir.kinds:
        api.holder.Clear()
        api("add", "def", "k", packages[name].AttrValue().attr_def.FromString(b"\xf8\x07\x01"))
        api.write(kind)
        assert api.holder == api.expected(kind), kind


def test_a_copied_value_leaves_its_name_behind(packages):
    value = packages["onnx"].AttrValue(onnx.helper.make_attribute("k", 1))
    assert value.attr_def == parse(onnx.AttributeProto, "type: INT i: 1")


def test_a_new_value_says_its_type(packages):
    assert packages["onnx"].AttrValue(3).attr_def == onnx.AttributeProto(type="INT", i=3)
