"""One mistake on each line. An ignore that is no longer needed fails the check."""

import geattr
from geattr import DataType, ModelDef, OpDef, domi


def wrong_value(op: OpDef, value: geattr.AttrValue) -> None:
    geattr.add_op_attr_int(op, "k", "2")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    geattr.add_op_attr_int(op, "k", 2.0)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    geattr.add_op_attr_str(op, "k", b"x")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    geattr.add_op_attr_bool(op, "k", 1)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    geattr.add_op_attr_data_type(op, "k", 3)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    geattr.set_op_attr_list_int(op, "k", ["1"])  # type: ignore[list-item]  # pyright: ignore[reportArgumentType]
    value.set_int("2")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]


def list_or_element(op: OpDef) -> None:
    geattr.add_op_attr_list_int(op, "k", [1])  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    geattr.set_op_attr_list_int(op, "k", 1)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    geattr.set_op_attr_list_str(op, "k", "abc")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]


def wrong_holder(op: OpDef, model: ModelDef, old: domi.OpDef) -> None:
    geattr.add_op_attr_int(model, "k", 1)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    geattr.add_attr_int(op, "k", 1)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    geattr.add_op_attr_int(old, "k", 1)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    geattr.add_attr_int(old.attr, "k", 1)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]


def wrong_numbering(op: OpDef) -> DataType:
    dtype = op.output_desc[0].dtype
    geattr.add_op_attr_data_type(op, "T", dtype)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    return dtype  # type: ignore[return-value]  # pyright: ignore[reportReturnType]


def unchecked_none(op: OpDef) -> int:
    return geattr.get_op_attr_int(op, "k", None) + 1  # type: ignore[operator]  # pyright: ignore[reportOptionalOperand]


def no_such_name() -> object:
    return geattr.get_op_attr_integer  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue]
