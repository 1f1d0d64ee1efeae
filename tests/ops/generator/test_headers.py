"""Reading `REG_OP` headers, and the packages that come of them."""

import csv
import json
import re
from collections import defaultdict
from pathlib import Path

import pytest

import geattr
from codegen.errors import GenerationError
from codegen.ops import headers
from codegen.ops.headers import read_headers
from codegen.ops.tables import mark_data_type_ints, own_definitions, read_rows
from geattr import DataType, OpDef
from geattr._prototypes import prototype_of
from geattr.runtime.ops import ATTRIBUTE_TYPES, fields
from support import run_python

SAMPLE = Path(__file__).with_name("sample_ops.h")
SAMPLE_ROWS = {
    "Blend": (
        ("INPUT", "x"),
        ("OPTIONAL_INPUT", "mask"),
        ("DYNAMIC_INPUT", "extra"),
        ("OUTPUT", "x"),
        ("DYNAMIC_OUTPUT", "parts"),
        ("GRAPH", "body"),
        ("REQUIRED_ATTR", "window", "ListInt"),
        ("ATTR", "from", "Float", 1e-5),
        ("ATTR", "op", "String", 'a"""b // c'),
        ("ATTR", "ratios", "ListFloat", (0.25, 2.0)),
        ("ATTR", "rows", "ListListInt", ((), (1, -2))),
        ("ATTR", "shape", "ListInt", (-2,)),
        ("ATTR", "exact", "Bool", False),
        ("ATTR", "out_type", "TypeAsInt", 3),
        ("ATTR", "dtype", "Type", 27),
        ("ATTR", "table", "Tensor"),
    ),
    "Bare": (),
}


def rows_in(*paths):
    return {each.type: each.rows for each in read_headers(paths).definitions}


def block(body, name="A"):
    return f"REG_OP({name})\n{body}\n.OP_END_FACTORY_REG({name})\n"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("gbk"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("    .", "\t. ").replace("(", " ( ").encode(),
    ],
)
def test_the_sample_however_it_is_saved(written, save):
    path = written(save(SAMPLE.read_text(encoding="utf-8")), "ops.h")
    assert repr(rows_in(path)) == repr(SAMPLE_ROWS)


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        ("Int, 010", ("Int", 8)),
        ("int, -1'000LL", ("Int", -1000)),
        ("Int", ("Int",)),
        ("Int, static_cast<int64_t>(ge::DT_UNDEFINED)", ("TypeAsInt", 28)),
        ("ListInt, {DT_INT8,}", ("ListTypeAsInt", (2,))),
        ("ListInt, UNKNOWN_SHAPE", ("ListInt", (-1,))),
        ("Float, -7 / 2", ("Float", -3.0)),
        ("Float, -.5E+1", ("Float", -5.0)),
        ("Bool, true", ("Bool", True)),
        (r'AscendString, "a\\" "\n"', ("String", "a\\\n")),
        ("ListType, {::ge::DataType::DT_BOOL}", ("ListType", (12,))),
        ("Bytes, {0, 255}", ("Bytes", b"\0\xff")),
        ("ListNamedAttrs, {}", ("ListNamedAttrs", ())),
    ],
)
def test_defaults_read_as_in_cpp(written, declared, expected):
    [row] = rows_in(written(block(f".ATTR(a, {declared})")))["A"]
    assert repr(row[2:]) == repr(expected)


def test_what_if_0_switches_off(written):
    text = f"#if 0 // old\n#ifdef X\n{block('', 'B')}#else\n#endif\n{block('', 'C')}#else\n{block('')}#endif"
    assert list(rows_in(written(text))) == ["A"]


@pytest.mark.parametrize(
    ("first", "second", "read"),
    [("1", "X", "A"), ("(true)", "1", "A"), ("0", "1", "B"), ("0", "0", "C"), ("X", "0", "AC"), ("X", "1", "AB"), ("X", "Y", "ABC")],
)  # fmt: skip
def test_a_branch_is_read_unless_a_constant_rules_it_out(written, first, second, read):
    a, b, c = (block("", name) for name in "ABC")
    text = f"#if {first}\n{a}#elif {second}\n{b}#else\n{c}#endif\n{block('', 'D')}"
    assert list(rows_in(written(text))) == [*read, "D"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (block('.ATTR(a, Int, __import__("os").getpid())'), "2: A: expected a number, found '__import__'"),
        (block(".ATTR(a, Int, 1 + 1)"), "2: A: expected ')', found '+'"),
        (block(".ATTR(a, Int, 0.5)"), "2: A: expected an int, found '0.5'"),
        (block(".ATTR(a, Int, 9223372036854775808)"), "2: A: the default of a: expected int from"),
        (block(".ATTR(a, Float, 1e39)"), "2: A: the default of a: expected a number that fits"),
        (block(".ATTR(a, ListFloat, {1e999})"), "2: A: expected a number, found '1e999'"),
        (block(".ATTR(a, Float, 1.0 / 0)"), "2: A: this default divides by zero"),
        (block(".ATTR(a, Int, -1U)"), "2: A: C++ wraps -1U around"),
        (block(".ATTR(a, Bool, 2)"), "2: A: expected true or false"),
        (block(".ATTR(a, ListInt, 3)"), "2: A: expected '{', found '3'"),
        (block(".ATTR(a, Type, DT_FLAOT)"), "2: A: expected a data type"),
        (block(r'.ATTR(a, String, "\x41")'), "2: A: cannot read the escape"),
        (block(".ATTR(a, Double, 1)"), "2: A: expected one of the types"),
        (block(".ATTR(from, Int, 1)\n.ATTR(from_, Int, 1)"), "3: A: an earlier ATTR has the name 'from_'"),
        (block(".ATTR(__class__, Int, 1)"), "2: A: '__class__' cannot be"),
        (block(".INPUT(x, T({1})\n.OUTPUT(y, T))"), "3: A: expected ')', found '.'"),
        (block(".IMPUT(x, T)"), "2: A: expected a macro, such as INPUT or ATTR, found 'IMPUT'"),
        (block("#ifdef NEW\n.INPUT(x, T)\n#endif"), "2: A: expected another macro, or .OP_END_FACTORY_REG(A), found '#ifdef NEW'"),
        (block("", "None"), "1: None: 'None' cannot be the name of a class"),
        (block("", "PROTOTYPES"), "1: PROTOTYPES: 'PROTOTYPES' cannot be"),
        ("\nREG_OP(A).INPUT(x, T)\n" + block("", "B"), "2: A: expected another macro"),
        ("REG_OP(A).OP_END_FACTORY_REG(B)", "1: A: expected 'A', found 'B'"),
        ("\n/* open\n" + block(""), "2: this comment is never closed"),
        ("#if 0\n" + block(""), "an #if is never closed"),
        (block("").encode("utf-16"), "1: expected UTF-8 text"),
    ],
)  # fmt: skip
def test_a_refusal_names_the_file_and_the_line(written, text, message):
    path = written(text, "bad.h")
    with pytest.raises(GenerationError, match=rf"^{re.escape(str(path))}:.*{re.escape(message)}"):
        read_headers([path])


def test_no_header_no_op_and_too_much_text(written, tmp_path, monkeypatch):
    with pytest.raises(GenerationError, match=r"absent\.h: No such file"):
        read_headers([tmp_path / "absent.h"])
    with pytest.raises(GenerationError, match="found no REG_OP in"):
        read_headers([tmp_path])
    monkeypatch.setattr(headers, "MAX_HEADER_CHARACTERS", 20)
    with pytest.raises(GenerationError, match="at most 20 characters"):
        read_headers([written(block(""))])


def test_the_last_definition_wins_and_a_note_says_so(written, tmp_path):
    broken = written(block(".ATTR(a, Int, kOne)"), "inc/a.h")
    older = written(block(".ATTR(a, Int, 1)"), "inc/b/deep.HPP")
    written(block(".ATTR(a, Int, 2)"), "inc/c.h")
    written("REG_OP(", "inc/notes.txt")
    newer = written("\n" + block(".ATTR(a, Int, 0x2)"), "mine.cc")
    [definition], notes = read_headers([tmp_path / "inc", newer])
    assert definition.rows == (("ATTR", "a", "Int", 2),)
    assert notes == [
        f"A has differing definitions: {newer}:2 wins over {loser}:1" for loser in (broken, older)
    ]


def test_a_generated_package(generate, tmp_path):
    package = generate(SAMPLE.read_text(encoding="utf-8") + block(".REQUIRED_ATTR(dst_type, Int)", "Cast"))  # fmt: skip
    blend = package.Blend(window=[3], op_="max")
    assert (blend.op.attr["op"].s, blend.op.attr["out_type"].i) == (b"max", 3)
    assert (blend.rows, blend.out_type, blend.dtype) == ([[], [1, -2]], 3, DataType.BF16)
    assert package.Blend(window=[]).op_ == 'a"""b // c'
    assert package.__all__ == ["PROTOTYPES", "Bare", "Blend", "Cast"]
    assert package.Cast(dst_type=DataType.INT8).dst_type is DataType.INT8
    assert prototype_of("Blend", package) is blend.prototype
    assert prototype_of("Cast", package) is not prototype_of("Cast")
    assert prototype_of("Relu", package) is prototype_of("Relu")

    op = OpDef(type="Blend")
    geattr.set_from_text(op, 'attr["ratios"]', "[1]", ops=package)
    assert op.attr["ratios"].list.f == [1.0]

    for path in (tmp_path / "my_ops").rglob("*.py"):
        assert not re.search(r"geattr[\w.]*\._", path.read_text(encoding="utf-8"))
    program = "import my_ops\nmy_ops.Blend(window=[1], from_=2.0).op_.upper()\nmy_ops.Blend()\n"
    (tmp_path / "program.py").write_text(program, encoding="utf-8")
    report = run_python("-m", "mypy", "--strict", "program.py", cwd=tmp_path).stdout
    assert re.findall(r"(\S+): error", report) == ["program.py:3"]


def test_an_op_type_may_have_the_name_of_a_builtin(generate):
    names = ["globals", "list", "str", "A"]
    package = generate("".join(block("", name) for name in names))
    assert [getattr(package, name)().op.type for name in names] == names


def test_a_package_for_another_runtime_says_so(generate, monkeypatch):
    monkeypatch.setattr("geattr.runtime._version.VERSION", -1)
    with pytest.raises(ImportError, match="regenerate it with: COMMAND"):
        generate(block(""))


def test_the_command_says_which_definition_won(written, tmp_path):
    written(block(".INPUT(x, T)") + block(""), "twice.h")
    command = ["-m", "geattr", "generate", "--ops", "twice.h", "--out", "made"]
    done = run_python(*command, cwd=tmp_path)
    assert done.returncode == 0
    assert "twice.h:4 wins over twice.h:1" in done.stderr
    written(block("", "Other"), "twice.h")
    assert run_python(*command, "--check", cwd=tmp_path).returncode == 1
    assert run_python(*command, cwd=tmp_path).returncode == 0
    assert not (tmp_path / "made" / "_declarations" / "a.py").exists()


def test_each_type_has_a_field_for_type_checkers():
    assert set(ATTRIBUTE_TYPES) <= set(vars(fields))


def test_each_listed_data_type_int_is_declared_as_listed():
    marked = {
        (each.type, member.name)
        for each in own_definitions()
        for member in each.members
        if member.type.endswith("AsInt")
    }
    assert marked == {(row["op"], row["attribute"]) for row in read_rows("data_type_ints.tsv")}


def test_headers_written_from_the_fact_sheet_give_our_own_ops(shared, written):
    lines = defaultdict(list)
    for name in ("op_ports.tsv", "op_attrs.tsv"):
        with (shared / "facts" / name).open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
                lines[row["op"]].append(as_cpp(row))
    del lines["MoeUpdateExpert"]  # Its source lists one output twice, which C++ would refuse.
    read = read_headers(
        [written("".join(block("\n".join(each), op) for op, each in lines.items()))]
    )
    ours = [each for each in own_definitions() if each.type in lines]
    assert sorted(map(mark_data_type_ints, read.definitions)) == sorted(ours)


def as_cpp(row):
    if "direction" in row:
        macro = f"{row['arity']}_{row['direction']}".upper().removeprefix("REQUIRED_")
        return f".{macro}({row['name']}, T)"
    if not row["attribute"]:
        return ""
    if row["required"] == "true":
        return f".REQUIRED_ATTR({row['attribute']}, {row['type']})"
    default = json.loads(row["default"]) if row["type"] == "Type" else row["default"]
    if row["type"].startswith("List"):
        default = default.replace("[", "{").replace("]", "}")
    return f".ATTR({row['attribute']}, {row['type']}, {default})".replace(", null)", ")")
