"""Any one raw change to a model is reported, unless the manual says that it is no difference."""

import random
from functools import partial

import pytest

import geattr
from support import wire

UNKNOWN_FIELD = bytes.fromhex("f8 07 01")


def is_map(field):
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def messages_in(message):
    yield message
    for field, value in message.ListFields():
        if is_map(field):
            value = [value[key] for key in sorted(value) if hasattr(value[key], "ListFields")]
        if field.message_type:
            for child in [value] if hasattr(value, "ListFields") else value:
                yield from messages_in(child)


def other_than(value, dice):
    if isinstance(value, bool):
        return not value
    if isinstance(value, float):
        return dice.choice([-value, value + 1])
    if isinstance(value, int):
        return value + dice.randint(1, 9)
    return value + (b"\xff" if isinstance(value, bytes) else dice.choice("x1:"))


def edits_of(message, dice):
    """Yield ways to change one field, each with its description."""
    yield "unknown field", partial(message.MergeFromString, UNKNOWN_FIELD)
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.name in ("id", "val_type") and field.containing_type.name in (
            "OpDef",
            "ListValue",
        ):
            continue
        if is_map(field):
            key = "new" if field.message_type.fields[0].type == field.TYPE_STRING else 99
            yield f"add to {field.name}", partial(value.__getitem__, key)
            for key in sorted(value):
                yield f"delete {field.name}[{key}]", partial(value.__delitem__, key)
        elif hasattr(value, "extend"):
            zero = {field.TYPE_STRING: "", field.TYPE_BYTES: b"", field.TYPE_BOOL: False}
            append = (
                value.add if field.message_type else partial(value.append, zero.get(field.type, 0))
            )
            yield f"append to {field.name}", append
            for index, item in enumerate(value):
                yield f"delete {field.name}[{index}]", partial(value.__delitem__, index)
                if not field.message_type:
                    edit = partial(value.__setitem__, index, other_than(item, dice))
                    yield f"set {field.name}[{index}]", edit
        elif not field.message_type:
            yield (
                f"set {field.name}",
                partial(setattr, message, field.name, other_than(value, dice)),
            )
        if field.containing_oneof and message.HasField(field.name):
            yield f"clear {field.name}", partial(message.ClearField, field.name)


def assert_reported(model, message_number, edit_number, seed):
    mutant = geattr.ModelDef.FromString(wire(model))
    message = list(messages_in(mutant))[message_number]
    description, edit = list(edits_of(message, random.Random(seed)))[edit_number]
    edit()
    if mutant.graph:
        changes = geattr.diff(geattr.ModelFile(model), geattr.ModelFile(mutant))
        assert changes, f"{message.DESCRIPTOR.name} {message_number}: {description}"


def every_edit(model):
    return [
        (message_number, edit_number)
        for message_number, message in enumerate(messages_in(model))
        for edit_number, _ in enumerate(edits_of(message, random.Random(0)))
    ]


def test_every_edit_of_a_model_with_every_kind():
    tensor = {"desc": {"shape": {"dim": [1]}}, "data": b"1"}
    graph = {
        "name": "held",
        "op": [{"name": "c", "type": "Const", "attr": {"value": geattr.AttrDef(t=tensor)}}],
    }
    named = {"attr": {"f": geattr.AttrDef(f=0.0)}}
    values = [
        {"s": b"s"}, {"i": 0}, {"b": False}, {"bt": b""}, {"dt": 1}, {"expression": b"e"}, {},
        {"t": tensor}, {"td": {}}, {"g": graph}, {"func": named}, {"list": {}},
        {"list": {"f": [0.0]}}, {"list": {"s": [b"a"], "val_type": 1}},
        {"list": {"g": [{"name": "listed"}], "val_type": 8}}, {"list": {"na": [named]}},
        {"list_list_int": {"list_list_i": [{"list_i": [1]}]}},
        {"list_list_float": {"list_list_f": [{"list_f": [0.0]}]}},
    ]  # fmt: skip
    shapes = {
        "symbol_to_value": {"s0": 0},
        "value_to_symbol": {1: geattr.SymbolInfoDef(symbols=["s0"])},
    }
    groups = {
        "other_group_def": {"attr": {"k": geattr.AttributeDef(i=0)}},
        "attr_group_def": [{"shape_env_attr_group": shapes}, {"tensor_attr_group": {}}],
    }
    ops = [
        {"name": "dynamic_const_0", "type": "Const"},
        {"name": "a", "input": ["dynamic_const_0:0", "", "dynamic_const_0:-1"], "attr_groups": groups},
        {"name": "b", "attr": {str(number): geattr.AttrDef(**value) for number, value in enumerate(values)}},
    ]  # fmt: skip
    model = geattr.ModelDef(graph=[{"op": ops, "output": ["a:0"]}, {"name": "sub"}])
    for seed, edit in enumerate(every_edit(model)):
        assert_reported(model, *edit, seed)


@pytest.mark.parametrize("name", ["ge_dump_origin_mirrorpad.txt", "hiai_ir_relu.om"])
def test_random_edits_of_real_models(corpus, name):
    model = geattr.load(corpus / name).model
    for seed, edit in enumerate(random.Random(0).sample(every_edit(model), 150)):
        assert_reported(model, *edit, seed)
