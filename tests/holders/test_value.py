"""`AttrValue`: one value of any kind."""

import copy
import pickle

import numpy as np
import pytest

import geattr
from geattr import AttrDef, AttrValue, DataType, KindError, NamedAttrs, TensorDef, ValueType
from support import parse


@pytest.mark.parametrize(
    ("value", "number"),
    [
        ("a", 1),
        (0.5, 2),
        (True, 3),
        (np.True_, 3),
        (3, 4),
        (np.int64(3), 4),
        (geattr.TensorDescriptor(), 5),
        (TensorDef(), 6),
        (b"a", 7),
        (geattr.GraphDef(), 8),
        (NamedAttrs(), 9),
        ([[1], []], 10),
        (DataType.INT8, 11),
        ([[1], [2.5]], 12),
        (["a"], 1001),
        ([1, 2.5], 1002),
        ([2.5, 1], 1002),
        ([False], 1003),
        ([1, 2], 1004),
        ([geattr.TensorDescriptor()], 1005),
        ([TensorDef()], 1006),
        ([b"a"], 1007),
        ([geattr.GraphDef()], 1008),
        ([NamedAttrs()], 1009),
        ([DataType.BOOL], 1011),
    ],
)
def test_the_kind_is_inferred_and_has_ges_number(value, number):
    held = AttrValue(value)
    assert (held.value_type, held.get(), held.is_empty) == (number, value, False)
    for twin in (held.copy(), copy.deepcopy(held), pickle.loads(pickle.dumps(held))):
        assert twin == held
        assert twin.attr_def is not held.attr_def


@pytest.mark.parametrize("value", [[1, "a"], [1, True], [], {"a": 1}, object(), [[[1]]]])
def test_a_value_of_no_one_kind_is_refused(value):
    with pytest.raises(KindError):
        AttrValue(value)


def test_a_kind_can_be_stated():
    assert AttrValue([], ValueType.LIST_STRING).value_type is ValueType.LIST_STRING
    assert AttrValue(1, ValueType.FLOAT).attr_def == AttrDef(f=1)
    with pytest.raises(KindError):
        AttrValue(1, DataType.UINT8)  # It has the number of ValueType.INT.


def test_a_value_keeps_its_kind():
    value = AttrValue()
    assert (value.is_empty, value.value_type, value.get()) == (True, ValueType.NONE, None)
    value.set_list_int([1])
    for change in (lambda: value.set_list_str(["a"]), lambda: value.set(1), value.get_int):
        with pytest.raises(KindError):
            change()
    assert value.get_list_int() == [1]


def test_equality_is_by_content():
    assert AttrValue([1]) == AttrValue.view(parse(AttrDef, "list { i: 1 }"))
    assert AttrValue(1) != AttrValue(1.0)
    assert AttrValue(1) != AttrValue(True)
    assert AttrValue([], ValueType.LIST_INT) != AttrValue([], ValueType.LIST_FLOAT)


def test_tensors_are_live_and_copies_are_not():
    one, several = AttrValue(TensorDef()), AttrValue([TensorDef()])
    twin = one.copy()
    one.get_tensor().data = several.get_list_tensor()[0].data = b"x"
    assert (one.attr_def.t.data, several.attr_def.list.t[0].data) == (b"x", b"x")
    assert twin.get_tensor().data == b""


def test_repr():
    assert repr(AttrValue([1, 2])) == "AttrValue([1, 2], ValueType.LIST_INT)"
    assert repr(AttrValue()) == "AttrValue()"
