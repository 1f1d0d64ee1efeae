"""Holders, JSON, paths and records on the packages generated for other IRs."""

import pickle
from dataclasses import make_dataclass

import onnx
import pytest

import geattr
from geattr import AttrHolder, delattr_, getattr_, hasattr_, read_attrs, setattr_, write_attrs
from geattr._literals import to_text

LISTS = {"z": [1, 2], "a": [0]}
SCALARS = {"y": 0, "b": "é"}

# For each IR: the message that has attributes, their field, and values that it has kinds for.
SHAPES = {
    "onnx": ("NodeProto", "attribute", LISTS | SCALARS),
    "tensorflow": ("NodeDef", "attr", LISTS | SCALARS),
    "caffe2": ("Operator", "arg", LISTS | SCALARS),
    "paddle": ("Step", "attrs", LISTS | SCALARS),
    "mindspore": ("Node", "primal_attr", LISTS | SCALARS),
    "oneflow": ("UserOp", "attr", LISTS | SCALARS),
    "features": ("Row", "feature", LISTS),
    "opentelemetry": ("Span", "attributes", SCALARS),
}
MAPS = {"tensorflow", "oneflow", "features"}


@pytest.fixture(params=SHAPES)
def shape(request, packages):
    name, field, values = SHAPES[request.param]
    holder = AttrHolder(getattr(packages[request.param], name)(), field)
    holder.update(values)
    order = sorted(values) if request.param in MAPS else list(values)
    return holder, {key: values[key] for key in order}


def fresh(holder):
    return AttrHolder(type(holder.message)(), holder.field)


def test_a_holder_keeps_values_kinds_and_order(shape):
    holder, values = shape
    saved = fresh(holder)
    saved.message.ParseFromString(holder.message.SerializePartialToString())
    assert repr(saved.to_dict()) == repr(dict(saved)) == repr(values)
    for key, value in values.items():
        holder[key] = value
        with pytest.raises(geattr.KindError):
            holder[key] = True
    assert holder.message == saved.message


def test_copies_and_json_lose_nothing(shape):
    holder, values = shape
    copied, loaded, in_ge = fresh(holder), fresh(holder), AttrHolder()
    copied.replace_with(holder)
    loaded.load_json(holder.dump_json())
    in_ge.copy_from(holder)
    assert copied.message == loaded.message == holder.message
    assert in_ge.to_dict() == holder.to_json() == values


def test_paths_reach_attributes_by_name(shape):
    holder, values = shape
    message = holder.message
    for key, value in values.items():
        path = f'{holder.field}["{key}"]'
        assert getattr_(message, path) == getattr_(holder, f'["{key}"]') == value
        if isinstance(value, list):
            setattr_(message, f"{path}[-1]", 7)
            assert holder[key] == [*value[:-1], 7]
        delattr_(message, path)
        assert not hasattr_(message, path)
    assert len(getattr(message, holder.field)) == 0
    setattr_(message, path, value)
    assert holder.to_dict() == {key: value}


def test_records_read_and_write(shape):
    holder, values = shape
    hints = [(k, list[type(v[0])] if isinstance(v, list) else type(v)) for k, v in values.items()]
    record, written = make_dataclass("Record", hints), fresh(holder)
    assert read_attrs(holder.message, record, holder.field) == record(**values)
    write_attrs(written.message, record(**values), holder.field)
    assert written.message == holder.message


def test_a_record_needs_a_kind_that_can_stand_alone(packages):
    with pytest.raises(geattr.RecordError, match="only in lists"):
        read_attrs(packages["features"].Row(), make_dataclass("Record", [("k", int)]))


def test_several_containers_stay_apart(packages):
    node = packages["mindspore"].Node()
    AttrHolder(node)["k"] = 1
    AttrHolder(node, "node_attr")["k"] = "text"
    assert (node.attribute[0].i, node.node_attr[0].s, len(node.primal_attr)) == (1, b"text", 0)
    assert dict(pickle.loads(pickle.dumps(AttrHolder(node, "node_attr")))) == {"k": "text"}
    with pytest.raises(geattr.KindError, match="did you mean 'node_attr'"):
        AttrHolder(node, "node_attrs")


def test_a_duplicate_name_raises_and_nothing_changes(packages):
    node = packages["onnx"].NodeProto()
    node.attribute.extend(onnx.helper.make_attribute(key, 1) for key in ("k", "other", "k"))
    holder, before = AttrHolder(node), node.SerializeToString()
    record = make_dataclass("Record", [("other", int), ("k", int | None)])
    for use in (
        holder.to_dict,
        holder.dump_json,
        lambda: holder.get("k"),
        lambda: holder.__setitem__("k", 2),
        lambda: holder.update(other=2, k=2),
        lambda: hasattr_(node, 'attribute["k"]'),
        lambda: delattr_(node, 'attribute["k"]', ignore=True),
        lambda: write_attrs(node, record(2, None)),
    ):
        with pytest.raises(geattr.GeAttrError, match="several attributes"):
            use()
    assert (holder["other"], holder.pop("absent", None)) == (1, None)
    assert getattr_(node, "attribute[2].name") == "k"
    assert node.SerializeToString() == before


def test_a_double_prints_in_full_and_a_float_in_short(packages):
    node, span = packages["onnx"].NodeProto(), packages["opentelemetry"].Span()
    AttrHolder(node)["k"] = 0.1
    AttrHolder(span)["k"] = node.attribute[0].f
    assert to_text(node) == "{attribute: {k: 0.1}}"
    assert to_text(span) == "{attributes: {k: 0.10000000149011612}}"
