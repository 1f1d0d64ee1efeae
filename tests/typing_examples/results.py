"""The result types, written by hand so that a wrong table row cannot approve itself."""

from dataclasses import dataclass

import numpy as np
from typing_extensions import assert_type

import geattr
from geattr import DataType, GraphDef, NamedAttrs, OpDef, TensorDef, TensorDescriptor, domi, tile


def scalars(op: OpDef) -> None:
    assert_type(geattr.get_op_attr_str(op, "k"), str)
    assert_type(geattr.get_op_attr_bytes(op, "k"), bytes)
    assert_type(geattr.get_op_attr_bool(op, "k"), bool)
    assert_type(geattr.get_op_attr_int(op, "k"), int)
    assert_type(geattr.get_op_attr_int32(op, "k"), int)
    assert_type(geattr.get_op_attr_uint32(op, "k"), int)
    assert_type(geattr.get_op_attr_float(op, "k"), float)
    assert_type(geattr.get_op_attr_data_type(op, "k"), DataType)
    assert_type(geattr.get_op_attr_named_attrs(op, "k"), NamedAttrs)
    assert_type(geattr.get_op_attr_tensor_desc(op, "k"), TensorDescriptor)
    assert_type(geattr.get_op_attr_tensor(op, "k"), TensorDef)
    assert_type(geattr.get_op_attr_graph(op, "k"), GraphDef)
    assert_type(geattr.get_op_attr_list_list_int(op, "k"), list[list[int]])
    assert_type(geattr.get_op_attr_list_list_float(op, "k"), list[list[float]])


def lists(op: OpDef) -> None:
    assert_type(geattr.get_op_attr_list_int(op, "k"), list[int])
    assert_type(geattr.get_op_attr_list_str(op, "k"), list[str])
    assert_type(geattr.get_op_attr_list_data_type(op, "k"), list[DataType])
    assert_type(geattr.get_op_attr_list_tensor(op, "k"), list[TensorDef])
    assert_type(geattr.get_op_attr_list_item_float(op, "k", 0), float)
    assert_type(geattr.get_op_attr_list_size_bytes(op, "k"), int)


def defaults(op: OpDef) -> None:
    assert_type(geattr.get_op_attr_int(op, "k", 1), int)
    assert_type(geattr.get_op_attr_int(op, "k", default=None), int | None)
    assert_type(geattr.get_op_attr_list_int(op, "k", []), list[int])
    assert_type(geattr.get_op_attr_list_int(op, "k", None), list[int] | None)
    assert_type(geattr.get_op_attr_list_list_int(op, "k", []), list[list[int]])


def targets(model: geattr.ModelDef, old: domi.OpDef) -> None:
    assert_type(geattr.get_model_attr_str(model, "k"), str)
    assert_type(geattr.get_attr_bool(model.graph[0].attr, "k"), bool)
    assert_type(geattr.has_model_attr(model, "k"), bool)
    assert_type(geattr.add_model_attr_def(model, "k", geattr.AttrDef()), bool)
    assert_type(domi.get_op_attr_list_uint32(old, "k"), list[int])
    assert_type(domi.get_op_attr_named_attrs(old, "k"), domi.NamedAttrs)


def accepted_values(op: OpDef) -> None:
    geattr.add_op_attr_float(op, "k", 1)
    geattr.add_op_attr_int(op, "k", np.int64(1))
    geattr.add_op_attr_bool(op, "k", np.True_)
    geattr.set_op_attr_list_int(op, "k", (1, 2))
    geattr.set_op_attr_list_int(op, "k", range(3))
    geattr.set_op_attr_list_int(op, "k", np.arange(3))
    geattr.set_op_attr_list_str(op, "k", (name for name in ["a"]))
    geattr.add_op_attr_list_list_int(op, "k", [[1], []])


@dataclass
class Conv:
    strides: list[int]


def upper_layers(op: OpDef, value: geattr.AttrValue, holder: tile.AttrHolder) -> None:
    assert_type(value.get_list_float(), list[float])
    assert_type(value.value_type, geattr.ValueType)
    assert_type(geattr.AttrHolder(op).value("k").get_tensor(), TensorDef)
    assert_type(geattr.read_attrs(op, Conv), Conv)
    assert_type(geattr.from_named_attrs(NamedAttrs(), Conv), Conv)
    assert_type(holder.get_as("k", list[int]), list[int])
    assert_type(holder.get_as("k", float, None), float | None)
    assert_type(1 + tile.SymbolicScalar("a") * 2, tile.SymbolicScalar)
    assert_type(geattr.data_type_of(op.output_desc[0]), DataType)


def files() -> None:
    file = geattr.load("model.om")
    assert_type(file.op("conv1"), OpDef)
    assert_type(file.models, list[geattr.ModelDef])
    assert_type(geattr.diff(file, file), list[geattr.Change])
    assert_type(geattr.check(file), list[geattr.Finding])
    assert_type(geattr.summarize(file).chip, str | None)
