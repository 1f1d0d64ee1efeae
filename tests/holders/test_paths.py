"""Attribute paths, on plain objects and on IR messages."""

from types import SimpleNamespace

import pytest
from google.protobuf.descriptor_pb2 import FieldDescriptorProto

import geattr
from geattr import DataType, KindError, PathSyntaxError, delattr_, getattr_, hasattr_, setattr_
from geattr._literals import to_text
from support import parse, wire


@pytest.fixture
def obj():
    layers = [SimpleNamespace(attn=1), SimpleNamespace(attn=None)]
    keyed = {"a.b": 1, 0: 2, "q\"]\\'": 3, "\n": 4}
    return SimpleNamespace(layers=layers, a=[[0, 1], [2, 3]], d=keyed, t=(1,), **{"0": 5})


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("layers[0].attn", 1),
        ("layers[-1].attn", None),
        ("layers[01].attn", None),
        ("a[1][1]", 3),
        ("a[0][1]", 1),
        ('d["a.b"]', 1),
        ("d['a.b']", 1),
        ("d[0]", 2),
        (r"""d["q\"]\\'"]""", 3),
        (r'd["\n"]', 4),
        (r'd["\x0a"]', 4),
        ("0", 5),
    ],
)
def test_get_has_and_set(obj, path, expected):
    assert (getattr_(obj, path), hasattr_(obj, path)) == (expected, True)
    setattr_(obj, path, "new")
    assert getattr_(obj, path) == "new"
    assert repr(obj).count("'new'") == 1


@pytest.mark.parametrize(
    ("path", "builtin", "message"),
    [
        ("layers[0].atn", AttributeError, "step 'atn': SimpleNamespace has no attribute 'atn'; did you mean 'attn'?"),
        ("layers[2].attn", IndexError, "step '[2]': index 2 is outside a list of 2"),
        ('d["a.c"].x', KeyError, """step '["a.c"]': not found; did you mean 'a.b'?"""),
        ("layers[0].attn[0].x", TypeError, "step '[0]': 'int' object is not subscriptable"),
    ],
)  # fmt: skip
def test_a_path_that_leads_nowhere(obj, path, builtin, message):
    with pytest.raises(builtin) as caught:
        getattr_(obj, path)
    assert isinstance(caught.value, geattr.GeAttrError)
    assert str(caught.value) == f"path {path!r}, {message}"
    assert not hasattr_(obj, path)
    assert (getattr_(obj, path, ignore=True), getattr_(obj, path, default=7)) == (None, 7)
    before = repr(obj)
    setattr_(obj, f"{path}.y", 1, ignore=True)
    assert repr(obj) == before


def test_the_last_step_of_a_write(obj):
    setattr_(obj, "new", 1)
    setattr_(obj, "a[5]", 1, ignore=True)
    delattr_(obj, "a[0]")
    delattr_(obj, "absent", ignore=True)
    assert (obj.new, obj.a) == (1, [[2, 3]])
    with pytest.raises(IndexError):
        setattr_(obj, "a[5]", 1)
    with pytest.raises(KindError, match="tuple"):
        setattr_(obj, "t[0]", 1, ignore=True)


@pytest.mark.parametrize(
    "path",
    ["", ".", "a.", ".a", "a..b", "a[", "a[]", "a[1:2]", "a[x]", "a.[0]", "[0]a", 'a["x]', r'a["\d"]', "a[__import__('os')]", "a\0", "a\udc80", "a" * 10_001],
    ids=lambda path: ascii(path[:20]),
)  # fmt: skip
def test_a_malformed_path_is_an_error_even_with_ignore(obj, path):
    with pytest.raises(PathSyntaxError):
        getattr_(obj, path, ignore=True)
    with pytest.raises(PathSyntaxError):
        hasattr_(obj, path)
    with pytest.raises(PathSyntaxError):
        setattr_(obj, path, 1, ignore=True)


class Faulty:
    @property
    def buggy(self):
        return self.misspelt

    @property
    def not_ready(self):
        raise AttributeError("not fitted yet")

    def __getitem__(self, key):
        return len(key)


def test_a_fault_in_the_objects_own_code_is_not_a_missing_value():
    with pytest.raises(AttributeError, match="misspelt"):
        hasattr_(Faulty(), "buggy")
    with pytest.raises(TypeError, match="no len"):
        hasattr_(Faulty(), "[0]")
    with pytest.raises(AttributeError):
        setattr_(Faulty(), "not_ready", 1, ignore=True)
    assert not hasattr_(Faulty(), "not_ready")


@pytest.fixture
def model(model):
    op = model.graph[0].op[2]
    op.name = "/a.0/Conv"
    op.attr["rows"].list_list_int.list_list_i.add(list_i=[1, 2])
    op.attr["untagged"].list.i.append(1)
    op.attr["named"].list.na.add(name="first").attr["k"].i = 1
    model.graph[0].attr_groups.attr_group_def.add().shape_env_attr_group.SetInParent()
    return model


CONV = 'graph[0].op["/a.0/Conv"]'
SYMBOLS = "graph[0].attr_groups.attr_group_def[0].shape_env_attr_group"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ('attr["strides"][-1]', 2, 3),
        ('attr["strides"]', [1, 1, 2, 2], []),
        ('attr["data_format"]', "NCHW", "NHWC"),
        ('attr["_datadump_original_op_names"][1]', "bn_conv1", "é"),
        ('attr["rows"][0][1]', 2, 5),
        ('attr["rows"][0]', [1, 2], [7]),
        ('attr["named"]["first"].attr["k"]', 1, 2),
        ("type", "Conv2D", "Conv3D"),
        ("input[0]", "image:0", "other:0"),
        ("output_desc[0].shape.dim", [1, 2, 4, 4], [-1]),
        ("output_desc[0].shape", geattr.ShapeDef(dim=[1, 2, 4, 4]), geattr.ShapeDef(dim=[3])),
        ("output_desc[0].layout", "NCHW", "NHWC"),
    ],
)
def test_messages_are_decoded_and_written_through(model, path, old, new):
    assert getattr_(model, f"{CONV}.{path}") == old
    setattr_(model, f"{CONV}.{path}", new)
    assert getattr_(geattr.ModelDef.FromString(wire(model)), f"{CONV}.{path}") == new


@pytest.mark.parametrize(
    "path",
    ['attr["absent"]', 'attr["groups"][0]', 'attr["strides"][4]', "attr[0]", 'input["x"]', "attr_groups.other_group_def.attr['k']"],
)  # fmt: skip
def test_a_read_inserts_nothing(model, path):
    before = wire(model)
    assert not hasattr_(model, f"{CONV}.{path}")
    assert wire(model) == before


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ('attr["strides"][0]', 1.5),
        ('attr["strides"]', ["a"]),
        ('attr["groups"]', True),
        ('attr["new"]', []),
        ('attr["new"][0]', 1),
        ('attr["rows"][0]', [1, "a"]),
        ("attr", {}),
        ("id", 2**63),
        ("id", True),
        ("input", "text"),
        ("input[0]", 1),
        ("output_desc[0]", geattr.ShapeDef()),
        ("output_desc[0].shape.dim", [1, None]),
        ("output_desc[0].shape.dim[0]", 2**63),
        ("output_desc[0].layout", "NHCW"),
        ("nope", 1),
    ],
)
def test_a_refused_write_changes_nothing(model, path, value):
    before = wire(model)
    with pytest.raises(geattr.GeAttrError, match="step"):
        setattr_(model, f"{CONV}.{path}", value)
    assert wire(model) == before


def test_a_list_that_is_written_to_is_tagged(model):
    setattr_(model, f'{CONV}.attr["untagged"][0]', 2)
    assert model.graph[0].op[2].attr["untagged"].list.val_type == 2


def test_a_descriptors_overrides_follow_its_fields():
    desc = geattr.TensorDescriptor()
    desc.attr["__tensor_desc_data_type__"].i = 13
    desc.attr["size"].i = desc.attr["format_for_int"].i = 1
    for name, value in {"dtype": DataType.INT32, "size": 8, "layout": "ND"}.items():
        setattr_(desc, name, value)
    assert desc == parse(
        geattr.TensorDescriptor,
        'dtype: DT_INT32 size: 8 layout: "ND" attr { key: "format_for_int" value { i: 2 } }',
    )


def test_a_holder_is_written_through():
    holder = geattr.AttrHolder()
    setattr_(holder, '["k"]', [1, 2, 3])
    setattr_(holder, '["k"][0]', 5)
    delattr_(holder, '["k"][1]')
    assert holder["k"] == [5, 3]


def test_names_are_found_after_the_list_changes():
    graph = geattr.GraphDef(op=[{"name": f"op{n}", "id": n} for n in range(50)])
    assert getattr_(graph, 'op["op30"].id') == 30
    graph.op[30].name, graph.op[31].name = "op31", "op30"
    assert getattr_(graph, 'op["op30"].id') == 31
    graph.op.add(name="op30")
    with pytest.raises(geattr.AmbiguousNameError):
        hasattr_(graph, 'op["op30"]')
    with pytest.raises(KeyError, match="did you mean 'op49'"):
        getattr_(graph, 'op["Op49"]')


def test_a_duplicate_name_raises_whatever_was_looked_up_before():
    sound, broken = (geattr.GraphDef(op=[{"name": f"op{n}"} for n in range(20)]) for _ in range(2))
    broken.op[19].name = "op3"
    assert hasattr_(sound, 'op["op3"]')
    with pytest.raises(geattr.AmbiguousNameError, match="2 elements"):
        delattr_(broken, 'op["op3"]', ignore=True)
    assert len(broken.op) == 20


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("graph[0].op[0]", "graph[0].op[-1]"),
        (f'{CONV}.attr["named"][0]', f'{CONV}.attr["named"][1]'),
        (f"{CONV}.input_desc[0].shape", f"{CONV}.input_desc[1].shape"),
        (f"{CONV}.input_desc[0].shape.dim", f"{CONV}.input_desc[1].shape.dim"),
        (f"{CONV}.input_desc", f"{CONV}.output_desc"),
        (f'{CONV}.attr["odd"]', f'{CONV}.attr["odder"]'),
        (f"{SYMBOLS}.value_to_symbol[1]", f"{SYMBOLS}.value_to_symbol[2]"),
    ],
)
def test_two_values_can_be_swapped(model, one, other):
    op = model.graph[0].op[2]
    op.attr["named"].list.na.add(name="second")
    op.attr["odd"].expression, op.attr["odder"].expression = b"a", b"b"
    symbols = getattr_(model, SYMBOLS).value_to_symbol
    symbols[1].symbols[:], symbols[2].symbols[:] = ["s1"], ["s2"]
    before = [to_text(getattr_(model, path)) for path in (one, other)]
    assert before[0] != before[1]

    first, second = getattr_(model, one), getattr_(model, other)
    setattr_(model, one, second)
    setattr_(model, other, first)
    saved = geattr.ModelDef.FromString(wire(model))
    assert [to_text(getattr_(saved, path)) for path in (other, one)] == before


def test_an_assigned_element_is_a_copy_in_the_same_place():
    graph = geattr.GraphDef(op=[{"name": "a"}, {"name": "b", "id": 1}, {"name": "c"}])
    last, new = graph.op[2], geattr.OpDef(name="x")
    setattr_(graph, 'op["b"]', new)
    new.name, last.name = "later", "still live"
    assert graph == geattr.GraphDef(op=[{"name": "a"}, {"name": "x"}, {"name": "still live"}])


@pytest.mark.parametrize("name", ["type", "id", "input", "output_desc", "attr"])
def test_deleting_a_field_resets_it(name):
    fields = {
        "type": "Relu",
        "id": 3,
        "input": ["a:0"],
        "output_desc": [{}],
        "attr": {"k": geattr.AttrDef(i=1)},
    }
    op = geattr.OpDef(**fields)
    delattr_(op, name)
    del fields[name]
    assert op == geattr.OpDef(**fields)


def test_a_descriptor_reads_as_ge_reads_it():
    desc = parse(geattr.TensorDescriptor, 'dtype: DT_INT32 size: 8 layout: "NCHW" cmps_tab: "a"')
    names = ["dtype", "size", "layout", "cmps_tab"]
    assert getattr_(desc, "dtype") is DataType.INT32
    assert [getattr_(desc, name) for name in names] == [DataType.INT32, 8, "NCHW", "a"]
    desc.attr["__tensor_desc_data_type__"].i = 13
    desc.attr["size"].i, desc.attr["format_for_int"].i, desc.attr["cmps_tab"].s = 0, 1, b"b"
    assert [getattr_(desc, name) for name in names] == [DataType.DUAL, 0, "NHWC", "b"]
    for name in names:
        delattr_(desc, name)
    assert desc == geattr.TensorDescriptor()


@pytest.mark.parametrize("given", [DataType.INT32, "DT_INT32", "INT32", "int32", 7])
def test_a_data_type_is_set_by_member_name_or_the_protos_number(given):
    desc = geattr.TensorDescriptor(attr={"__tensor_desc_data_type__": geattr.AttrDef(i=13)})
    setattr_(desc, "dtype", given)
    assert desc == parse(geattr.TensorDescriptor, "dtype: DT_INT32")


def test_an_enum_field_is_read_and_set_by_name():
    attr = geattr.AttrDef()
    setattr_(attr, "list.val_type", "VT_LIST_FLOAT")
    value = getattr_(attr, "list.val_type")
    assert (attr.list.val_type, value, str(value), value.name) == (3, 3, *["VT_LIST_FLOAT"] * 2)
    with pytest.raises(geattr.RangeError, match="did you mean 'VT_LIST_BOOL'"):
        setattr_(attr, "list.val_type", "VT_LIST_BOOLS")
    of_another_enum = getattr_(FieldDescriptorProto(type="TYPE_DOUBLE"), "type")
    for wrong in (77, True, DataType.FLOAT16, of_another_enum):
        with pytest.raises(geattr.GeAttrError):
            setattr_(attr, "list.val_type", wrong)
    assert attr.list.val_type == 3


def test_other_maps_are_checked_too(model):
    setattr_(model, f'{SYMBOLS}.symbol_to_value["s0"]', 4)
    assert dict(getattr_(model, f"{SYMBOLS}.symbol_to_value")) == {"s0": 4}
    before = wire(model)
    for step, value in [("", {"s1": 1}), ('["s1"]', True), ('["s1"]', 2**63), ("[1]", 1)]:
        with pytest.raises(geattr.GeAttrError, match="step"):
            setattr_(model, f"{SYMBOLS}.symbol_to_value{step}", value)
    assert not hasattr_(model, f"{SYMBOLS}.symbol_to_value[1]")
    assert not hasattr_(model, f"{SYMBOLS}.value_to_symbol[1]")
    assert wire(model) == before
    delattr_(model, f'{SYMBOLS}.symbol_to_value["s0"]')
    assert not getattr_(model, f"{SYMBOLS}.symbol_to_value")


def test_a_path_may_start_at_a_map_or_a_list(model):
    ops, op = model.graph[0].op, model.graph[0].op[2]
    assert getattr_(ops, '["/a.0/Conv"].attr["strides"][2]') == 2
    setattr_(op.attr, '["groups"]', 3)
    setattr_(op.input, "[0]", "other:0")
    assert (op.attr["groups"].i, op.input[0], hasattr_(op.attr, '["x"]')) == (3, "other:0", False)
    for wrong in (True, 2**63):
        with pytest.raises(geattr.GeAttrError):
            setattr_(op.output_desc[0].shape.dim, "[0]", wrong)
    assert "x" not in op.attr


def test_deleting_from_a_list_attribute(model):
    op = model.graph[0].op[2]
    delattr_(op, 'attr["untagged"][0]')
    delattr_(op, 'attr["rows"][0]')
    assert op.attr["untagged"] == geattr.AttrDef(list={"val_type": 2})
    assert op.attr["rows"] == geattr.AttrDef(list_list_int={})
    with pytest.raises(geattr.MissingError, match="did you mean 'strides'"):
        delattr_(op, 'attr["stride"]')
    with pytest.raises(geattr.MissingError):
        delattr_(op, "attr[0]")


def test_an_empty_list_with_no_tag_has_no_element():
    op = geattr.OpDef(attr={"k": geattr.AttrDef(list={})})
    with pytest.raises(geattr.ItemIndexError, match="a list of 0"):
        getattr_(op, 'attr["k"][0]')
