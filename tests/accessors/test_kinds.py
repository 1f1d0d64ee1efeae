"""Every kind, through every family and target, on both schemas."""

from typing import NamedTuple

import pytest

import geattr
from geattr import DataType, domi
from support import parse, wire


class Case(NamedTuple):
    api: object
    suffix: str
    values: list
    stored: list  # the values as protobuf text
    field: str
    list_field: str = ""
    tag: int = 0  # from section 4 of the format sheet


def named(cls, field, list_field, tag, suffix, api=geattr):
    return Case(api, suffix, [cls(name="a"), cls()], ['{name: "a"}', "{}"], field, list_field, tag)


def common(api, tags):
    return [
        Case(api, "str", ["卷积", ""], ['"卷积"', '""'], "s", "s", tags and 1),
        Case(api, "bytes", [b"\xff\0", b""], [r'"\377\000"', '""'], "bt", "bt", tags and 5),
        Case(api, "bool", [True, False], ["true", "false"], "b", "b", tags and 4),
        Case(api, "int", [-(2**63), 0], ["-9223372036854775808", "0"], "i", "i", tags and 2),
        Case(api, "int32", [-(2**31), 0], ["-2147483648", "0"], "i", "i", tags and 2),
        Case(api, "float", [-1.5, 0.0], ["-1.5", "0"], "f", "f", tags and 3),
    ]


CASES = [
    *common(geattr, tags=1),
    Case(geattr, "uint32", [2**32 - 1, 0], ["4294967295", "0"], "i", "i", 2),
    Case(geattr, "data_type", [DataType.INT32, DataType.FLOAT], ["3", "0"], "dt", "dt", 10),
    named(geattr.NamedAttrs, "func", "na", 9, "named_attrs"),
    named(geattr.TensorDescriptor, "td", "td", 6, "tensor_desc"),
    named(geattr.GraphDef, "g", "g", 8, "graph"),
    Case(
        geattr, "tensor", [geattr.TensorDef(data=b"x"), geattr.TensorDef()],
        ['{data: "x"}', "{}"], "t", "t", 7,
    ),
    Case(
        geattr, "list_list_int", [[[1, 2], []], []],
        ["{list_list_i {list_i: [1, 2]} list_list_i {}}", "{}"], "list_list_int",
    ),
    Case(
        geattr, "list_list_float", [[[0.5], []], []],
        ["{list_list_f {list_f: 0.5} list_list_f {}}", "{}"], "list_list_float",
    ),
    *common(domi, tags=0),
    Case(domi, "uint32", [2**32 - 1, 0], ["4294967295", "0"], "u", "u"),
    named(domi.NamedAttrs, "func", "", 0, "named_attrs", api=domi),
]  # fmt: skip


def cases(selected):
    return pytest.mark.parametrize("case", selected, ids=lambda c: f"{c.api.__name__}-{c.suffix}")


every_kind = cases(CASES)
every_list_kind = cases([case for case in CASES if case.list_field])


class Target:
    """One holder, with its accessors by family."""

    def __init__(self, case, infix):
        self.case, self.infix = case, infix
        self.message = case.api.ModelDef() if infix == "model_attr" else case.api.OpDef()
        self.holder = self.message.attr if infix == "attr" else self.message

    def __call__(self, family, *arguments, **keywords):
        name = family.format(t=self.infix, k=self.case.suffix)
        return getattr(self.case.api, name)(self.holder, *arguments, **keywords)

    def put(self, key, text):
        self.message.attr[key].CopyFrom(parse(self.case.api.AttrDef, text))

    def holds(self, key, text):
        return wire(self.message.attr[key]) == wire(parse(self.case.api.AttrDef, text))


@pytest.fixture(params=["op_attr", "model_attr", "attr"])
def target(request, case):
    return Target(case, request.param)


def list_text(case, stored, tagged=True):
    tag = f"val_type: {case.tag}" if case.tag and tagged else ""
    return f"list {{ {' '.join(f'{case.list_field}: {item}' for item in stored)} {tag} }}"


def test_the_cases_cover_every_kind():
    for api in (geattr, domi):
        setters = {name for name in api.__all__ if name.startswith("set_attr_def_")}
        expected = {f"set_attr_def_{c.suffix}" for c in CASES if c.api is api}
        expected |= {
            f"set_attr_def_list_{c.suffix}" for c in CASES if c.api is api and c.list_field
        }
        assert setters == expected


@every_kind
def test_add_replaces_any_kind(case, target):
    for value, stored in zip(case.values, case.stored, strict=True):
        target.put("k", "list { i: 1 s: 'x' }")
        target("add_{t}_{k}", "k", value)
        assert target.holds("k", f"{case.field}: {stored}")


@every_kind
def test_get_finds_even_a_zero_value(case, target):
    for value, stored in zip(case.values, case.stored, strict=True):
        target.put("k", f"{case.field}: {stored}")
        for found in (target("get_{t}_{k}", "k"), target("get_{t}_{k}", "k", default=None)):
            assert found == value
            assert type(found) is type(value)


@every_kind
def test_a_missing_key_is_not_inserted(case, target):
    assert target("get_{t}_{k}", "k", default=None) is None
    assert not target("has_{t}", "k")
    with pytest.raises(geattr.MissingError):
        target("get_{t}_{k}", "k")
    assert wire(target.message) == b""


@every_kind
def test_every_other_kind_raises_even_with_a_default(case, target):
    others = [other for other in CASES if other.api is case.api and other.field != case.field]
    for text in ["", "list {}", *(f"{o.field}: {item}" for o in others for item in o.stored)]:
        target.put("k", text)
        with pytest.raises(geattr.KindError):
            target("get_{t}_{k}", "k", default=None)
        assert target.holds("k", text)


@every_list_kind
def test_set_list_replaces_any_kind_and_tags(case, target):
    for old in ("i: 1", "list { i: 1 s: 'x' f: 2 }", list_text(case, case.stored)):
        for count in (2, 0):
            target.put("k", old)
            target("set_{t}_list_{k}", "k", iter(case.values[:count]))
            assert target.holds("k", list_text(case, case.stored[:count]))


@every_list_kind
def test_append_starts_and_extends_a_list(case, target):
    for value in case.values:
        target("add_{t}_list_{k}", "k", value)
    assert target.holds("k", list_text(case, case.stored))


@every_list_kind
@pytest.mark.parametrize("count", [0, 1])
def test_append_tags_an_untagged_list(case, target, count):
    target.put("k", list_text(case, case.stored[:count], tagged=False))
    target("add_{t}_list_{k}", "k", case.values[count])
    assert target.holds("k", list_text(case, case.stored[: count + 1]))


@every_list_kind
@pytest.mark.parametrize("tagged", [True, False])
@pytest.mark.parametrize("count", [0, 2])
def test_list_reads(case, target, tagged, count):
    text = list_text(case, case.stored[:count], tagged)
    target.put("k", text)
    found = target("get_{t}_list_{k}", "k")
    assert type(found) is list
    assert found == case.values[:count]
    assert [type(item) for item in found] == [type(item) for item in case.values[:count]]
    assert target("get_{t}_list_size_{k}", "k") == count
    for index in range(-count, count):
        assert target("get_{t}_list_item_{k}", "k", index) == case.values[index]
    for index in (count, -count - 1):
        with pytest.raises(geattr.ItemIndexError):
            target("get_{t}_list_item_{k}", "k", index)
    assert target.holds("k", text)


@every_list_kind
def test_a_missing_list(case, target):
    assert target("get_{t}_list_size_{k}", "k") == 0
    assert target("get_{t}_list_{k}", "k", None) is None
    with pytest.raises(geattr.MissingError):
        target("get_{t}_list_{k}", "k")
    with pytest.raises(geattr.MissingError):
        target("get_{t}_list_item_{k}", "k", 0)
    assert wire(target.message) == b""


@every_list_kind
def test_a_list_of_another_kind_is_neither_read_nor_appended_to(case, target):
    others = [o for o in CASES if o.api is case.api and o.list_field not in ("", case.list_field)]
    texts = [f"{case.field}: {case.stored[0]}"]
    texts += [list_text(o, o.stored, tagged) for o in others for tagged in (True, False)]
    texts += [list_text(other, []) for other in others if other.tag]
    calls = [
        ("get_{t}_list_{k}", "k", None),
        ("get_{t}_list_size_{k}", "k"),
        ("get_{t}_list_item_{k}", "k", 0),
        ("add_{t}_list_{k}", "k", case.values[0]),
    ]
    for text in texts:
        target.put("k", text)
        for call in calls:
            with pytest.raises(geattr.KindError):
                target(*call)
        assert target.holds("k", text)


@every_list_kind
def test_appending_a_list_names_the_setter(case, target):
    with pytest.raises(geattr.KindError, match=f"set_{target.infix}_list_{case.suffix} stores"):
        target("add_{t}_list_{k}", "k", case.values)
    assert wire(target.message) == b""


@every_kind
def test_a_value_just_read_can_be_stored_under_the_same_key(case, target):
    target("add_{t}_{k}", "k", case.values[0])
    target("add_{t}_{k}", "k", target("get_{t}_{k}", "k"))
    assert target.holds("k", f"{case.field}: {case.stored[0]}")
    if case.list_field:
        target("set_{t}_list_{k}", "k", [target("get_{t}_{k}", "k"), case.values[1]])
        target("set_{t}_list_{k}", "k", target("get_{t}_list_{k}", "k")[::-1])
        target("add_{t}_list_{k}", "k", target("get_{t}_list_item_{k}", "k", 1))
        assert target.holds("k", list_text(case, [*case.stored[::-1], case.stored[0]]))
        target("add_{t}_{k}", "k", target("get_{t}_list_item_{k}", "k", 1))
        assert target.holds("k", f"{case.field}: {case.stored[0]}")


@every_kind
def test_two_values_can_be_swapped(case, target):
    target("add_{t}_{k}", "a", case.values[0])
    target("add_{t}_{k}", "b", case.values[1])
    first, second = target("get_{t}_{k}", "a"), target("get_{t}_{k}", "b")
    target("add_{t}_{k}", "a", second)
    target("add_{t}_{k}", "b", first)
    assert target.holds("a", f"{case.field}: {case.stored[1]}")
    assert target.holds("b", f"{case.field}: {case.stored[0]}")


@every_kind
def test_whole_attributes(case, target):
    text = f"{case.field}: {case.stored[0]}"
    assert target("add_{t}_def", "k", parse(case.api.AttrDef, text)) is True
    assert target("add_{t}_def", "k", parse(case.api.AttrDef, "list {}")) is False
    assert target("has_{t}", "k")
    assert target.holds("k", text)
    target("del_{t}", "k")
    with pytest.raises(geattr.MissingError):
        target("del_{t}", "k")
    assert wire(target.message) == b""


@every_kind
def test_one_attr_def(case):
    attr = case.api.AttrDef()
    getattr(case.api, f"set_attr_def_{case.suffix}")(attr, case.values[0])
    assert attr == parse(case.api.AttrDef, f"{case.field}: {case.stored[0]}")
    if case.list_field:
        getattr(case.api, f"set_attr_def_list_{case.suffix}")(attr, case.values[:1])
        getattr(case.api, f"add_attr_def_list_{case.suffix}")(attr, case.values[1])
        assert attr == parse(case.api.AttrDef, list_text(case, case.stored))


@every_kind
def test_attr_value_methods(case):
    value = case.api.AttrValue()
    getattr(value, f"set_{case.suffix}")(case.values[0])
    assert value.attr_def == parse(case.api.AttrDef, f"{case.field}: {case.stored[0]}")
    assert getattr(value, f"get_{case.suffix}")() == value.get() == case.values[0]
    if case.list_field:
        with pytest.raises(geattr.KindError):
            getattr(value, f"set_list_{case.suffix}")(case.values)
        values = case.api.AttrValue()
        getattr(values, f"set_list_{case.suffix}")(case.values)
        assert values.attr_def == parse(case.api.AttrDef, list_text(case, case.stored))
        assert getattr(values, f"get_list_{case.suffix}")() == values.get() == case.values
