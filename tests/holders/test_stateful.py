"""Random edits of one op through every interface, against a plain dict.

The holder is made once, before any edit, so it must follow whatever happens to the op.
"""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import geattr
from geattr import AttrHolder, KindError, OpDef, TensorDef, delattr_, getattr_, hasattr_, setattr_

KEYS = ["a", "b", "c"]

# For each element kind: the accessors' suffix, its field in AttrDef, its list tag, and its values.
KINDS = {
    int: ("int", "i", 2, st.integers(-3, 3)),
    str: ("str", "s", 1, st.sampled_from(["", "x", "é"])),
    TensorDef: ("tensor", "t", 7, st.binary(max_size=2).map(lambda data: TensorDef(data=data))),
}

keys = st.sampled_from(KEYS)
scalars = st.one_of([kind[-1] for kind in KINDS.values()])
values = scalars | st.one_of(
    [st.lists(kind[-1], min_size=2, max_size=3) for kind in KINDS.values()]
)
dicts = st.dictionaries(keys, values, min_size=1)


def element_type(value):
    return type(value[0] if isinstance(value, list) else value)


def same_kind(one, other):
    return (type(one), element_type(one)) == (type(other), element_type(other))


def as_attr_def(value):
    """Encode a value with protobuf alone."""
    _, field, tag, _ = KINDS[element_type(value)]
    items = value if isinstance(value, list) else [value]
    items = [item.encode() if isinstance(item, str) else item for item in items]
    if isinstance(value, list):
        return geattr.AttrDef(list={field: items, "val_type": tag})
    return geattr.AttrDef(**{field: items[0]})


def as_op(attrs):
    return OpDef(attr={key: as_attr_def(value) for key, value in attrs.items()})


def accessor(verb, value):
    suffix = KINDS[element_type(value)][0]
    return getattr(geattr, f"{verb}_op_attr_{'list_' * isinstance(value, list)}{suffix}")


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.op, self.expected = OpDef(), {}
        self.holder = AttrHolder(self.op)
        self.tensors_taken = []

    def lists(self):
        return sorted(key for key, value in self.expected.items() if isinstance(value, list))

    def write_keeping_kinds(self, attrs, write):
        if all(same_kind(value, self.expected.get(key, value)) for key, value in attrs.items()):
            write()
            self.expected |= attrs
        else:
            with pytest.raises(KindError):
                write()

    @rule(key=keys, value=values, raw=st.booleans())
    def replace_one(self, key, value, raw):
        if raw:
            self.op.attr[key].CopyFrom(as_attr_def(value))
        else:
            accessor("set" if isinstance(value, list) else "add", value)(self.op, key, value)
        self.expected[key] = value

    @rule(key=keys, value=values)
    def set_by_holder(self, key, value):
        self.write_keeping_kinds({key: value}, lambda: self.holder.__setitem__(key, value))

    @rule(key=keys, value=values)
    def set_by_path(self, key, value):
        self.write_keeping_kinds({key: value}, lambda: setattr_(self.op, f'attr["{key}"]', value))

    @rule(attrs=dicts, from_holder=st.booleans())
    def update(self, attrs, from_holder):
        source = AttrHolder(as_op(attrs)) if from_holder else attrs
        self.write_keeping_kinds(attrs, lambda: self.holder.update(source))

    @rule(attrs=dicts, how=st.sampled_from(["holder", "CopyFrom", "ParseFromString"]))
    def replace_all(self, attrs, how):
        if how == "holder":
            self.holder.replace_with(attrs)
        elif how == "CopyFrom":
            self.op.CopyFrom(as_op(attrs))
        else:
            self.op.ParseFromString(as_op(attrs).SerializeToString())
        self.expected = dict(attrs)

    @rule(how=st.sampled_from(["holder", "path", "Clear"]))
    def clear(self, how):
        if how == "holder":
            self.holder.clear()
        elif how == "path":
            delattr_(self.op, "attr")
        else:
            self.op.Clear()
        self.expected = {}

    @rule(key=keys, how=st.sampled_from(["holder", "path", "accessor"]))
    def delete(self, key, how):
        delete = {
            "holder": lambda: self.holder.pop(key),
            "path": lambda: delattr_(self.op, f'attr["{key}"]'),
            "accessor": lambda: geattr.del_op_attr(self.op, key),
        }[how]
        if self.expected.pop(key, None) is None:
            with pytest.raises(geattr.MissingError):
                delete()
        else:
            delete()

    @rule(one=keys, other=keys)
    def swap_attributes(self, one, other):
        holder, expected = self.holder, self.expected
        if one in expected and other in expected and same_kind(expected[one], expected[other]):
            holder[one], holder[other] = holder[other], holder[one]
            expected[one], expected[other] = expected[other], expected[one]

    @precondition(lists)
    @rule(data=st.data(), how=st.sampled_from(["swap", "append", "delete"]))
    def edit_elements(self, data, how):
        key = data.draw(st.sampled_from(self.lists()))
        items = self.expected[key] = list(self.expected[key])
        first, last = f'attr["{key}"][0]', f'attr["{key}"][-1]'
        if how == "swap":
            old_first, old_last = getattr_(self.op, first), getattr_(self.op, last)
            setattr_(self.op, first, old_last)
            setattr_(self.op, last, old_first)
            items[0], items[-1] = items[-1], items[0]
        elif how == "append":
            accessor("add", items)(self.op, key, getattr_(self.op, first))
            items.append(items[0])
        elif len(items) > 1:
            delattr_(self.op, first)
            del items[0]

    @invariant()
    def every_interface_agrees(self):
        stored = OpDef.FromString(self.op.SerializeToString())
        assert dict(stored.attr) == dict(as_op(self.expected).attr)
        assert self.holder.to_dict() == dict(self.holder) == self.expected
        for key in KEYS:
            assert (
                hasattr_(self.op, f'attr["{key}"]')
                == (key in self.holder)
                == (key in self.expected)
            )
        for key, value in self.expected.items():
            assert (
                getattr_(self.op, f'attr["{key}"]') == accessor("get", value)(self.op, key) == value
            )

    @invariant()
    def a_message_that_was_read_stays_whole(self):
        assert all(tensor.data == data for tensor, data in self.tensors_taken)
        for value in self.holder.values():
            items = value if isinstance(value, list) else [value]
            self.tensors_taken += [
                (each, each.data) for each in items if isinstance(each, TensorDef)
            ]


TestEdits = Edits.TestCase
TestEdits.settings = settings(max_examples=25, stateful_step_count=30)
