"""Well-known keys, and what prototypes and keys say about an attribute."""

import copy
import inspect
import pickle

import pytest

import geattr
from geattr import DataType, KindError, MissingError, ModelDef, OpDef, ValueType, domi, keys, ops
from geattr._prototypes import attribute_value, known_value_type, prototype_of
from support import op_with, read_tsv


def test_a_key_is_a_str_with_a_kind():
    key = keys.DATADUMP_ORIGINAL_OP_NAMES
    op = OpDef()
    geattr.set_op_attr_list_str(op, key, ["a"])
    assert list(op.attr) == ["_datadump_original_op_names"]
    for twin in (key, copy.deepcopy(key), pickle.loads(pickle.dumps(key))):
        assert (twin, twin.value_type, twin.holders) == (key, ValueType.LIST_STRING, ("OpDef",))
        assert twin.kind is key.kind


def test_every_key_of_the_fact_sheet(shared):
    source = inspect.getsource(inspect.getmodule(geattr._generated.keys))
    for row in read_tsv(shared / "facts" / "known_keys.tsv"):
        key = keys.BY_TEXT[row["key"]]
        assert key.kind.suffix == row["kind"]
        assert set(row["holders"].split(",")) <= set(key.holders)
        for constant in filter(None, row["ge_constant"].split(",")):
            assert f"`{constant}`" in source


@pytest.mark.parametrize(
    ("holder", "key", "expected"),
    [
        (OpDef(type="Conv2D"), "strides", ValueType.LIST_INT),
        (OpDef(type="Cast"), "dst_type", ValueType.INT),
        (OpDef(type="Unheard"), "_kernelname", ValueType.STRING),
        (OpDef(type="AscendQuant"), "offset", ValueType.FLOAT),
        (OpDef(type="Unheard"), "offset", None),
        (OpDef(type="MatMul"), "has_bias", ValueType.BOOL),
        (ModelDef(), "soc_version", ValueType.STRING),
        (OpDef(), "soc_version", None),
        (domi.OpDef(type="Conv2D"), "strides", None),
        (domi.OpDef(), "_kernelname", None),
    ],
)
def test_the_kind_of_a_new_attribute(holder, key, expected):
    assert known_value_type(holder, key) is expected


def test_only_a_declared_int_is_read_as_a_data_type():
    op = op_with(geattr, dst_type={"i": 0}, other={"i": 0})
    assert type(attribute_value(op, "dst_type")) is int
    op.type = "Cast"
    assert attribute_value(op, "dst_type") is DataType.FLOAT
    assert type(attribute_value(op, "other")) is int
    op.attr["dst_type"].s = b"half"
    assert attribute_value(op, "dst_type") == "half"
    with pytest.raises(MissingError):
        attribute_value(op, "absent")
    assert "absent" not in op.attr


def test_a_package_must_be_one_of_ops():
    assert prototype_of("Relu", ops).type == "Relu"
    assert prototype_of("Unheard") is None
    with pytest.raises(KindError, match="generate --ops`, found pickle"):
        prototype_of("Relu", pickle)
