"""Any legal name works, or is refused: random schemas whose names are the generator's own."""

import ast
import builtins
import importlib
import itertools
import keyword
import re

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from codegen.__main__ import main
from codegen.names import RESERVED
from support import ROOT

NUMBERS = itertools.count()
TEMPLATE_WORDS = {
    word
    for path in (ROOT / "templates").glob("*.py.j2")
    for word in re.findall(r"[A-Za-z]\w*", path.read_text(encoding="utf-8"))
}
WORDS = sorted({*RESERVED, *TEMPLATE_WORDS, *keyword.kwlist, *dir(builtins), "mro", "Clear"})
# In a .proto file these would be read as syntax.
PROTO_SYNTAX = {"bool", "bytes", "float", "enum", "map", "message", "oneof", "repeated", "optional"}
any_case = st.sampled_from([word for word in WORDS if word not in PROTO_SYNTAX])
lower_case = st.sampled_from(sorted({word.lower() for word in WORDS if word[0] != "_"}))

CONTAINERS = {
    "map": ("map<string, .p.{value}> {container} = 1;", ""),
    "named": ("repeated .p.{value} {container} = 1;", 'name_field = "the_name"'),
    "pairs": ("message ThePair {{ optional string k = 1; optional .p.{value} v = 2; }} repeated ThePair {container} = 1;", ""),
}  # fmt: skip
# For each: the value message's fields, then what the table says in [schema] and in each row.
LAYOUTS = {
    "oneof": (
        "oneof the_oneof {{ int64 {number} = 1; .p.{inner} {nested} = 2; TheList the_list = 3; }}",
        'list_field = "the_list"', 'list_field = "the_items"', "",
    ),
    "list outside the oneof": (
        "oneof the_oneof {{ int64 {number} = 1; .p.{inner} {nested} = 2; }} optional TheList the_list = 3;",
        'list_field = "the_list"', 'list_field = "the_items"', "",
    ),
    "enum": (
        "optional int64 {number} = 1; optional .p.{inner} {nested} = 2; repeated int64 the_items = 3;"
        "enum TheSort {{ ONE = 0; MANY = 1; NESTED = 2; }} optional TheSort the_sort = 4;",
        'type_field = "the_sort"', 'tag = "ONE"\nlist_field = "the_items"\nlist_tag = "MANY"', 'tag = "NESTED"',
    ),
    "presence": (
        "optional int64 {number} = 1; optional .p.{inner} {nested} = 2; optional TheList the_list = 3;",
        "", 'list_field = "the_list.the_items"', "",
    ),
}  # fmt: skip
PROTO = """syntax = "proto2";
package p;
message {inner} {{ optional int32 size = 1; }}
message {value} {{ message TheList {{ repeated int64 the_items = 1; }} optional string the_name = 9; FIELDS }}
message {holder} {{ CONTAINER }}
"""
TABLE = """[schema]
proto = "s.proto"
value = "p.{value}"
{name_field}
{layout}
[targets]
{target} = "p.{holder}"
[[kind]]
suffix = "{suffix}"
python = "int"
field = "{number}"
value_name = "{value_name}"
{first_row}
[[kind]]
suffix = "{other_suffix}"
python = "message"
field = "{nested}"
{second_row}
"""
PLAIN = {
    "inner": "Inner", "value": "Value", "holder": "Holder", "container": "settings", "number": "i",
    "nested": "n", "target": "job", "suffix": "int", "other_suffix": "inner", "value_name": "INT",
}  # fmt: skip
LOWER = ("target", "suffix", "other_suffix")
random_names = st.fixed_dictionaries(
    {key: lower_case if key in LOWER else any_case for key in PLAIN}
)


def generate(folder, names, container, layout):
    """Return the imported package, or `None` if the generator refused and wrote nothing."""
    fields, section, first_row, second_row = LAYOUTS[layout]
    declaration, name_field = CONTAINERS[container]
    proto = PROTO.replace("FIELDS", fields).replace("CONTAINER", declaration)
    (folder / "s.proto").write_text(proto.format(**names))
    name_field = name_field or 'notes = ["the_name"]'
    parts = {"layout": section, "name_field": name_field, "first_row": first_row, "second_row": second_row}  # fmt: skip
    (folder / "t.toml").write_text(TABLE.format(**names, **parts))
    out = folder / f"random_{next(NUMBERS)}"
    status = main(["--table", str(folder / "t.toml"), "--out", str(out)])
    assert (status, out.exists()) in [(0, True), (2, False)]
    importlib.invalidate_caches()
    return importlib.import_module(out.name) if status == 0 else None


def use(package, names):
    messages = importlib.import_module(f"{package.__name__}.messages")
    holder, inner = getattr(messages, names["holder"])(), getattr(messages, names["inner"])(size=2)

    def call(family, *arguments):
        name = family.format(names["target"] + "_attr", names["suffix"], names["other_suffix"])
        return getattr(package, name)(holder, *arguments)

    call("add_{0}_{1}", "a", 5)
    call("set_{0}_list_{1}", "b", [1])
    call("add_{0}_list_{1}", "b", 2)
    call("add_{0}_{2}", "c", inner)
    assert (call("get_{0}_{1}", "a"), call("get_{0}_{1}", "z", 0)) == (5, 0)
    assert (call("get_{0}_list_{1}", "b"), call("get_{0}_list_size_{1}", "b")) == ([1, 2], 2)
    assert (call("get_{0}_list_item_{1}", "b", 1), call("get_{0}_{2}", "c")) == (2, inner)
    with pytest.raises(TypeError, match="attribute 'b': expected"):
        call("get_{0}_{1}", "b")
    call("del_{0}", "a")
    assert not call("has_{0}", "a")
    assert package.AttrValue(5).value_type.name == names["value_name"]


@pytest.mark.parametrize(
    ("names", "container", "layout"),
    [
        ({"target": "attr", "inner": "Repeated", "value": "ListKind", "suffix": "refusals"}, "map", "oneof"),
        ({"target": "key", "inner": "TEXT", "suffix": "text", "holder": "type"}, "named", "enum"),
        ({"target": "value", "value": "AttrValue", "inner": "kinds"}, "pairs", "presence"),
        ({"target": "default", "holder": "default", "other_suffix": "kinds"}, "map", "list outside the oneof"),
    ],
)  # fmt: skip
def test_names_that_the_generated_code_uses_itself(tmp_path, monkeypatch, names, container, layout):
    monkeypatch.syspath_prepend(tmp_path)
    use(generate(tmp_path, PLAIN | names, container, layout), PLAIN | names)


@settings(
    max_examples=10,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(random_names, st.sampled_from(list(CONTAINERS)), st.sampled_from(list(LAYOUTS)))
def test_random_names_work_or_are_refused(tmp_path, monkeypatch, capsys, names, container, layout):
    monkeypatch.syspath_prepend(tmp_path)
    if package := generate(tmp_path, names, container, layout):
        use(package, names)
    # A refusal must come from a rule, and not from the trial import that stands behind the rules.
    assert not re.search("(importing the package|ruff) failed", capsys.readouterr().err)


def test_every_name_in_generated_code_is_reserved_or_from_the_schema(packages):
    for package in map(packages.__getitem__, ("onnx", "caffe2", "tensorflow")):
        for path in (packages.folder / package.__name__).glob("*.py"):
            names = {n.id for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.Name)}
            lower = {name for name in names if name.islower() and name[0] != "_"}
            if "messages" not in path.name:
                assert lower - RESERVED <= {"node", "operator"}, path
