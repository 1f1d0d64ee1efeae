"""The text reader and writer. Protobuf's parser is the authority, and its C++ printer the model."""

import re
import tracemalloc

import pytest
from google.protobuf import text_format
from hypothesis import given, settings

import geattr
from geattr import FormatError, ModelDef
from newer_schema import INTEGER_RANGES, NEWER_MODEL, NEWER_SCHEMA
from strategies import edited_dumps, models, relaid_dumps
from support import EXAMPLE, assert_agrees_with_protobuf, parse, printed

TEXT = EXAMPLE.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("text") / "dump.txt"


@given(relaid_dumps)
def test_any_layout_gives_protobufs_result(scratch, text):
    scratch.write_bytes(text)
    assert printed(geattr.load(scratch).model) == printed(parse(ModelDef, text))


@settings(max_examples=300)
@given(edited_dumps)
def test_what_protobuf_rejects_is_rejected(scratch, text):
    assert_agrees_with_protobuf(scratch, text)


@given(models)
def test_protobuf_reads_what_we_write(scratch, model):
    geattr.ModelFile(model).save(scratch)
    assert printed(parse(ModelDef, scratch.read_bytes())) == printed(model)


@pytest.mark.filterwarnings("ignore:.*invalid.* escape")
@pytest.mark.parametrize(
    "line",
    [
        *(f"i: {n}" for n in ["010", "0x10", "1_0", "+1", "-0", "1.0", "9223372036854775808", " 1"]),
        *(f"f: {n}" for n in ["1f", "01", "1e39", "-inf", "nan", ".5", "5.", "1e-50", "3.4028235e+38"]),
        *(f"b: {n}" for n in ["t", "1", "2", "True", "TRUE"]),
        *(f's: "{n}"' for n in [r"\400", r"\x4", r"\u00e9", r"\\\"", 'a" "b', 'a"b', "\\", r"\1é", "é", r"\a\7", r'\n" "b', r'\\"x', r'\\\\" "\\',  r"\\u0041", "{"]),
        *(f's: "{n}"' for n in [r"\U000000e9", r"\\\u00e9", r"\u005cn", r"\x41", r"\xg", r"\q", r"\8", r"\?", r"\N{DIGIT ONE}", r"\N{EM DASH}", r"\N"]),
        "s: 'a'", 's: "', "s:", "i: 1 b: true", "i: 1\n        i: 2", "i: 1,", "i: 1 # }", "list { i: [1, 2] }",
    ],
)  # fmt: skip
def test_each_spelling_of_a_value(scratch, line):
    assert_agrees_with_protobuf(scratch, TEXT.replace("i: 0", line, 1).encode())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('type: "Data"', 'type: "Data"\n    type: "Data"'),
        ('type: "Data"', 'type: "Data"\n    type: "" # again'),
        ('layout: "NCHW"', "shape {\n      }"),
        ("        i: 0\n", "        list {\n        }\n        i: 0\n"),
        ('type: "Data"', r'type: "\377"'),
        ("\nattr {", '\nname: "again"\nattr {'),
        ('key: "pads"', 'key: "groups"'),
    ],
)
def test_rules_that_span_lines(scratch, old, new):
    assert_agrees_with_protobuf(scratch, TEXT.replace(old, new, 1).encode())


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n"),
        "\ufeff" + TEXT,
        TEXT.rstrip(),
        "\ufeff" + TEXT.replace("\n", "\r\n").rstrip(),
    ],
    ids=["crlf", "bom", "no final newline", "all three"],
)
def test_an_edit_changes_only_its_own_line(written, model, saved):
    path = written(saved)
    file = geattr.load(path)
    assert file.model == model
    geattr.add_op_attr_float(file.op("relu1"), "negative_slope", 0.25)
    file.save(path)
    assert path.read_bytes() == saved.replace("f: 0.1", "f: 0.25").encode()


@pytest.mark.parametrize(
    ("number", "spelling"),
    [
        (1.0, "1"),
        (10.199205, "10.1992054"),
        (1e-5, "1e-05"),
        (1e10, "1e+10"),
        (-0.0, "-0"),
        (3.4028234e38, "3.40282347e+38"),
        (1e-45, "1.40129846e-45"),
        (float("-inf"), "-inf"),
        (float("nan"), "nan"),
    ],
)
def test_floats_print_as_in_cpp(model, scratch, number, spelling):
    model.graph[0].op[3].attr["negative_slope"].f = number
    geattr.ModelFile(model).save(scratch)
    assert scratch.read_text() == TEXT.replace("f: 0.1", f"f: {spelling}")


def test_every_byte_is_escaped_as_protobuf_does(scratch):
    model = ModelDef(graph=[{"name": "é"}])
    model.attr["k"].bt = bytes(range(256))
    geattr.ModelFile(model).save(scratch)
    assert scratch.read_text() == text_format.MessageToString(model, as_utf8=False)


def test_a_bare_graph_stays_bare(model, written):
    text = text_format.MessageToString(model.graph[0])
    path = written(text)
    file = geattr.load(path)
    assert list(file.model.graph) == list(model.graph)
    file.save(path)
    assert parse(geattr.GraphDef, path.read_text()) == model.graph[0]
    geattr.add_model_attr_int(file.model, "needs_a_model", 1)
    file.save(path)
    assert parse(ModelDef, path.read_text()) == file.model


@pytest.mark.parametrize("one_line", [False, True])
def test_a_dump_from_a_newer_ge(written, model, one_line):
    text = TEXT.replace(
        'type: "Data"', 'type: "Data"\n    tier: 3\n    plan {\n      name: "x"\n    }'
    )
    text = text.replace("DT_FLOAT", "DT_FLOAT3", 1)
    text = text.replace("\n", " ") if one_line else text
    path = written(text)
    file = geattr.load(path)
    assert list(file.unknown_names) == ["DT_FLOAT3", "OpDef.plan", "OpDef.tier"]
    assert geattr.data_type_of(file.op("image").output_desc[0]).name == "UNKNOWN_-1"
    assert file.model.graph[0].op[1:] == model.graph[0].op[1:]
    for file_format in ("text", "air"):
        with pytest.raises(FormatError, match=r"DT_FLOAT3, OpDef\.plan, OpDef\.tier"):
            file.save(path, file_format)
    assert path.read_text() == text
    file.save(path, drop_unknown=True)
    assert geattr.load(path).model == file.model


@pytest.mark.parametrize("copies", [1, 300])
def test_a_syntax_error_gives_its_line(written, copies):
    head, ops, tail = re.fullmatch(r"(?s)(.*?)(  op \{.*\n  \}\n)(\}\nattr.*)", TEXT).groups()
    sound = head + ops * copies
    line = sound.count("\n") + 2
    with pytest.raises(FormatError, match=f"line {line}: syntax error"):
        geattr.load(written(sound + "  op {\n    id: one\n  }\n" + ops + tail))
    with pytest.raises(FormatError, match=f"line {line}: syntax error.*cut short"):
        geattr.load(written(sound + "  op {\n    id: 1"))
    with pytest.raises(FormatError, match=f"line {line}: the value of 'name' is not UTF-8"):
        geattr.load(written(sound.encode() + b'  op {\n    name: "\xff"\n  }\n}'))


def test_a_long_run_of_backslashes(written):
    file = geattr.load(written("graph { name: 'é" + "\\\\" * 200_003 + "x41' }"))
    assert file.model.graph[0].name == "é" + "\\" * 200_003 + "x41"


@pytest.mark.parametrize("space", ["\x1c", "\xa0", "\u3000"])
def test_any_space_that_protobuf_takes(written, model, space):
    text = space + TEXT.replace(":", f"{space}:", 2).replace("graph {", f"graph{space}{{")
    assert geattr.load(written(text)).model == parse(ModelDef, text) == model


def test_large_blocks_are_read_like_small_ones(model, scratch):
    model.graph[0].op[1].attr["value"].t.data = bytes(range(256)) * 400
    model.graph[0].op[2].attr["pads"].list.i.extend(range(10_000))
    scratch.write_text(text_format.MessageToString(model, as_utf8=False))
    assert geattr.load(scratch).model == model


@pytest.mark.parametrize("indent", ["", "  "])
@pytest.mark.parametrize("depth", [40, 2000])
def test_deep_nesting_is_refused(written, indent, depth):
    names = ["graph", *["attr", "value", "func"] * depth]
    lines = [f"{indent * min(level, 150)}{name} {{" for level, name in enumerate(names)]
    lines += [f"{indent * min(level, 150)}}}" for level in reversed(range(len(names)))]
    with pytest.raises(FormatError, match="nest more than 100"):
        geattr.load(written("\n".join(lines)))


@pytest.mark.parametrize(
    "fields",
    [
        'name: "a"\n"b"', 'name: "a"\n\n# "x"\n  \'b\' "c"\n"d"', 'name: "\\303"\n"\\251"', 'name: ""\n"b"\nname: "c"', 'name: "\\1"\n"23"',
        'name: "a"\n,\n"b"', 'id: 1\n"b"', '"b"', 'input_desc {\n}\n"b"', 'name: "a"\n;', 'name: "a"\n;\n;', 'name: "a",\n,', ",", "input_desc {\n}\n,",
        "input_desc {\n,\n}", "id: 0\nid: 5", "id: 5\nid: 0", 'name: ""\nname: "b"', "id\n:\n5", "id 5", "id {\n}", "id: {\n}", "input_desc: 5",
        "id: [5]", "id: []", "input_i: []", "input_i []", "input_i [1]", "input_i: [1,\n2\n]", "input_i: [1,]", "input_i: [1 2]", "input_i: [{}]",
        "input_desc []", "input_desc [{\n}, <\n>]", "input_desc: [{\nshape {\n}\n}\n]", "input_desc: [{\n}\n", "input_desc: [{}, 1]", "attr_groups: [{}]",
        "input_desc <\nshape {\ndim: 1\n}\n>", "input_desc <\n}", "input_desc {\n>", "input_desc { shape {\n}\n}", "}\n}\n}",
        "input_desc {\ndtype: 2\n}", 'input_desc {\ndtype: "DT_FLOAT"\n}', "input_desc {\ndtype: 2147483648\n}", "[an.extension]: 1",
        "new: 1x", "new: 1e3", 'new: "\\x"', "new {\na: 1\n", "new {\nb <\n>\n}", "new 1", "new []", "new: []", "40: 1",
    ],
)  # fmt: skip
def test_each_way_to_lay_out_fields(scratch, fields):
    assert_agrees_with_protobuf(scratch, f"graph {{\nop {{\n{fields}\n}}\n}}\n".encode())


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("id: one", "line 3: syntax error: 'id': expected an integer, found 'one'"),
        ("id: 1\n\nid: 2", "line 5: syntax error: OpDef takes only one 'id'"),
        ("id: 1 id: 2", "line 3: syntax error: OpDef takes only one 'id'"),
        ("attr { value {\ni: 1\nb: true\n} }", "line 5: syntax error: AttrDef takes one value, and 'b' is a second"),
        ('name: "a', "line 3: syntax error: a string has no closing quote"),
        ("name: \u201ca\u201d", "line 3: syntax error: expected a value for 'name', found '\u201ca\u201d'"),
        ("\n\nid = 1", "line 5: syntax error: expected \":\" or \"{\" after 'id', found '='"),
        ("}", 'line 5: syntax error: this "}" closes nothing'),
    ],
)  # fmt: skip
def test_an_error_gives_its_line_and_its_cause(written, fields, message):
    with pytest.raises(FormatError, match=f", {re.escape(message)}$"):
        geattr.load(written(f"graph {{\nop {{\n{fields}\n}}\n}}\n"))


def test_a_comment_may_be_in_any_encoding(written, model):
    comment = "# \u5377\u79ef\u5c42\n".encode("gbk")
    assert geattr.load(written(comment + TEXT.encode().replace(b"}\n", b"} " + comment))).model == model  # fmt: skip


@pytest.mark.parametrize(
    "commented",
    ["# Mine.\n" + TEXT, TEXT + "# Mine.\n", TEXT.replace('type: "Data"', 'type: "Data" # Mine.')],
    ids=["first line", "last line", "after a field"],
)
def test_a_save_does_not_destroy_comments(written, commented):
    path = written(commented)
    file = geattr.load(path)
    line = commented[: commented.index("#")].count("\n") + 1
    with pytest.raises(FormatError, match=rf"comment.*\b{line}\b"):
        file.save(path)
    assert path.read_text() == commented
    file.save(path, drop_unknown=True)
    assert path.read_text() == TEXT


def test_a_hash_in_a_string_is_no_comment(written):
    path = written(TEXT.replace('name: "main"', "name:'#main'"))
    geattr.load(path).save(path)
    assert path.read_text() == TEXT.replace('"main"', '"#main"')


@pytest.mark.parametrize("extension", ["txt", "air"])
def test_of_duplicate_keys_only_the_last_is_saved(written, tmp_path, extension):
    entries = "".join(f'attr {{ key: "twice" value {{ i: {i} }} }}' for i in (1, 2))
    saved = tmp_path / f"saved.{extension}"
    geattr.load(written(f"graph {{ op {{ name: 'a' {entries} }} }}")).save(saved)
    assert saved.read_bytes().count(b"twice") == 1
    assert geattr.load(saved).op("a").attr["twice"].i == 2


def test_each_unknown_name_has_its_place(written):
    file = geattr.load(
        written(
            """graph { name: "first" }
            graph {
              op { name: "a" }
              op {
                inptu: 'a:0'
                output_desc { }
                output_desc { dtype: DT_FLAOT }
                attr { value { g { name: "body" plan <
                  step: [1, 2] > } } key: "then" }
                name: "b"
              }
              name: "second"
            }
            attr { key: "k" note: 1 value { i: 7 } }
            """
        )
    )
    assert [(u.kind, u.label, u.text, u.line, u.path, u.graph, u.op, u.local_path) for u in file.unknowns] == [
        ("field", "OpDef.inptu", 'inptu: "a:0"', 5, "graph[1].op[1].inptu", "second", "b", "inptu"),
        ("enum", "DT_FLAOT", "dtype: DT_FLAOT", 7, "graph[1].op[1].output_desc[1].dtype", "second", "b", "output_desc[1].dtype"),
        ("field", "GraphDef.plan", "plan { step: [] step: 1 step: 2 }", 8, 'graph[1].op[1].attr["then"].g.plan', "body", None, "plan"),
        ("field", "AttrEntry.note", "note: 1", 14, 'attr["k"].note', None, None, 'attr["k"].note'),
    ]  # fmt: skip
    assert [u.hint for u in file.unknowns[:2]] == ["; did you mean 'input'?", "; did you mean 'DT_FLOAT'?"]  # fmt: skip
    assert file.model.attr["k"].i == 7
    assert b"\xf8\xff\xff\xff\x0f" not in file.model.SerializeToString()


def test_a_string_that_looks_like_the_mark_of_an_unknown_name(written):
    mark = r"\370\377\377\377\017\000"
    file = geattr.load(written(f'graph {{ op {{ new: 1 attr {{ value {{ s: "{mark}" }} }} }} }}'))
    assert file.model.graph[0].op[0].attr[""].s == b"\xf8\xff\xff\xff\x0f\x00"
    assert len(file.unknowns) == 1


def test_memory_does_not_depend_on_the_layout(written):
    ops = "".join(f'op {{\nname: "{"op" * 40}{number}"\n}}\n' for number in range(30_000))
    path = written(f"graph {{ \n# A comment.\nname:'odd',\n{ops}}}\n")
    tracemalloc.start()
    try:
        file = geattr.load(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(file.model.graph[0].op) == 30_000
    assert peak < 5 * path.stat().st_size


def test_a_newer_schema_with_every_scalar_type(written):
    path = written(text_format.MessageToString(NEWER_MODEL))
    file = geattr.load(path, schema=NEWER_SCHEMA)
    assert (file.model, list(file.unknowns)) == (NEWER_MODEL, [])
    file.save(path)
    assert parse(NEWER_SCHEMA.ModelDef, path.read_text()) == NEWER_MODEL
    assert "doubles: 0.1\n    doubles: 0.33333333333333331\n" in path.read_text()


@pytest.mark.parametrize("name", INTEGER_RANGES)
def test_each_integer_type_has_its_range(written, name):
    low, high = INTEGER_RANGES[name]
    for number in (low - 1, high + 1):
        with pytest.raises(FormatError, match=f"expected an integer from {low} to {high}"):
            geattr.load(written(f"graph {{ op {{ {name}s: {number} }} }}"), schema=NEWER_SCHEMA)


def test_unknown_names_have_a_limit(written, monkeypatch):
    monkeypatch.setattr("geattr._formats.unknown_log.MOST_UNKNOWNS", 2)
    assert len(geattr.load(written("graph { op { a: 1 b: 2 } }")).unknowns) == 2
    with pytest.raises(FormatError, match="over 2 uses of names"):
        geattr.load(written("graph { op { a: 1 b: 2 c: 3 } }"))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_repeated_block_is_reported_each_time(written, newline):
    def three_ops(field):
        text = "graph {\n" + f"  op {{\n    {field}\n    id: 1\n  }}\n" * 3 + "}\n"
        return written(text.replace("\n", newline))

    unknowns = geattr.load(three_ops("new: 2")).unknowns
    assert [(u.line, u.path) for u in unknowns] == [(4 * n + 3, f"graph[0].op[{n}].new") for n in range(3)]  # fmt: skip
    path = three_ops("# Mine.")
    with pytest.raises(FormatError, match="3, 7, 11"):
        geattr.load(path).save(path)


@pytest.mark.parametrize("after", ["", ",", '"more"', "id: 1", "  attr_groups {\n  }"])
@pytest.mark.parametrize("indent", ["", "  "])
def test_what_follows_a_repeated_block(scratch, after, indent):
    block = f"{indent}attr_groups {{\nother_group_def {{\n}}\n{indent}}}\n"
    text = f'graph {{\nop {{\n{block}}}\nop {{\nname: "a"\n{block}{after}\n}}\n}}\n'
    assert_agrees_with_protobuf(scratch, text.encode())


def test_a_block_of_any_length(scratch):
    for size in [*range(115, 135), *range(16_370, 16_390)]:
        assert_agrees_with_protobuf(scratch, b'graph { op { name: "%b" } }' % (b"n" * size))


@pytest.mark.parametrize(
    "text", ['version: 1\nop { name: "a" }', 'op { name: "a" }\nstream_num: 1']
)
def test_a_model_of_the_older_schema_is_named(written, text):
    with pytest.raises(FormatError, match="older domi schema"):
        geattr.load(written(text))
