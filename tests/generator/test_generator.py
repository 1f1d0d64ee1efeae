"""The generator, end to end, in temporary folders."""

import os
import re
import shutil
import sys
import textwrap
from enum import IntEnum
from pathlib import Path
from types import SimpleNamespace

import pytest
import tomli

from codegen.__main__ import main
from codegen.plan import load_schema, make_plan
from codegen.table import read_table
from codegen.tools import VERSIONS
from geattr.runtime import VERSION
from support import EXAMPLE, ROOT, run_python

NEW_FIELD = ("    bytes expression = 17;", "    bytes expression = 17;\n    double d = 18;")
NEW_LIST_FIELD = ("repeated int64 dt = 12;", "repeated int64 dt = 12;\n    repeated double d = 13;")
NEW_TAG = ("VT_LIST_DATA_TYPE = 10;", "VT_LIST_DATA_TYPE = 10;\n      VT_LIST_DOUBLE = 11;")
NEW_ROW = """
[[kind]]
suffix = "double"
python = "float"
field = "d"
proto_type = "double"
list_field = "d"
list_tag = "VT_LIST_DOUBLE"
"""


def edit(path, *replacements):
    text = path.read_text(encoding="utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new, 1)
    path.write_text(text, encoding="utf-8")


class Project:
    """A copy of our ge table and schema, generated as a user's own."""

    def __init__(self, root):
        shutil.copytree(ROOT / "codegen" / "tables", root / "tables")
        shutil.copytree(ROOT / "codegen" / "schemas", root / "schemas")
        self.table, self.proto = root / "tables" / "ge.toml", root / "schemas" / "ge.proto"
        self.out = root / "mine"

    def generate(self, *options):
        return main(["--table", str(self.table), "--out", str(self.out), *options])

    def files(self):
        return {path.name: path.read_bytes() for path in self.out.glob("*.*")}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def assert_runs_and_type_checks(folder, program, *mypy_options, **options):
    (folder / "use.py").write_text(textwrap.dedent(program), encoding="utf-8")
    result = run_python("use.py", cwd=folder, **options)
    assert (result.returncode, result.stderr) == (0, "")
    result = run_python("-m", "mypy", "--strict", *mypy_options, "use.py", cwd=folder, **options)
    assert result.returncode == 0, result.stdout


def test_check_reports_drift_and_writes_nothing(project, capsys):
    assert project.generate("--check") == 1
    assert not project.out.exists()
    assert project.generate() == 0
    assert project.generate("--check") == 0

    edit(project.table, ('suffix = "uint32"', 'suffix = "count"'))
    before = project.files()
    capsys.readouterr()
    assert project.generate("--check") == 1
    printed = capsys.readouterr().out
    assert "+def add_op_attr_count(" in printed
    assert f"Run: geattr generate --table {project.table} --out {project.out}" in printed
    assert project.files() == before


def test_leftovers_go_and_other_files_stay(project):
    project.generate()
    (project.out / "notes.py").write_text("mine = True\n")
    edit(project.table, ('model = "ge.proto.ModelDef"', ""))
    assert project.generate() == 0
    assert not (project.out / "model_attr.py").exists()
    assert (project.out / "notes.py").exists()


def test_a_hand_written_file_is_never_overwritten(project, capsys):
    project.out.mkdir()
    (project.out / "__init__.py").write_text("mine = True\n")
    assert project.generate() == 2
    assert "__init__.py was not generated" in capsys.readouterr().err
    assert project.files() == {"__init__.py": b"mine = True\n"}


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("proto", NEW_FIELD, "ge.proto.AttrDef.d has no row"),
        ("proto", NEW_LIST_FIELD, "ge.proto.AttrDef.ListValue.d has no row"),
        ("proto", ("    bytes bt = 7;\n    N", "    N"), "row 'bytes': ge.proto.AttrDef has no field 'bt'"),
        ("proto", ("    float f = 4;\n", "    double f = 4;\n"), "row 'float': ge.proto.AttrDef.f is double, not float"),
        ("proto", ("repeated int64 dt", "repeated int32 dt"), "row 'data_type': ge.proto.AttrDef.ListValue.dt is int32"),
        ("proto", ("    bytes expression = 17;\n", ""), "omit names 'expression'"),
        ("proto", ("message ModelDef {", "message ModelDef"), "protoc failed"),
        ("table", ('omit = ["expression"]', ""), "ge.proto.AttrDef.expression has no row"),
        ("table", ('python = "bool"', 'python = "int"'), "row 'bool': field 'b' is bool, which cannot hold int"),
        ("table", ('suffix = "int32"', 'suffix = "int"'), "2 rows have the suffix int"),
        ("table", ('suffix = "int32"', 'suffix = "in 32"'), "a suffix is made of"),
        ("table", ("VT_LIST_BOOL", "VT_LIST_NOPE"), "row 'bool': VT_LIST_NOPE is not one of"),
        ("table", ("VT_LIST_BOOL", "VT_LIST_FLOAT"), "2 rows have the list_tag VT_LIST_FLOAT"),
        ("table", ('list_tag = "VT_LIST_BOOL"', ""), "row 'bool': list_tag goes with list_field"),
        ("table", ("[0, 4294967295]", "[9, 1]"), "row 'uint32': range must be"),
        ("table", ("value_number = 3", "value_nuber = 3"), "row 'bool': unknown key 'value_nuber'"),
        ("table", ("value_number = 3", 'value_number = "3"'), "has the wrong type"),
        ("table", ("runtime.DataType", "runtime.Nope"), "row 'data_type': geattr.runtime.Nope is no IntEnum"),
        ("table", ("ge.proto.ModelDef", "ge.proto.Nope"), "the schema has no message ge.proto.Nope"),
        ("table", ("ge.proto.ModelDef", "ge.proto.OtherGroupDef"), "attr is no map<string, AttrDef>"),
        ("table", ("[targets]", "[targets"), "line 11"),
        ("table", ('value_name = "STRING"', 'value_name = "mro"'), "'mro' cannot be the name"),
        ("table", ('suffix = "int32"', 'suffix = "def"'), "two functions would be add_op_attr_def"),
        ("table", ('field = "td"', 'field = "td.dtype"'), "nested oneofs are not supported"),
        ("table", ('tag_field = "val_type"', 'tag_field = "i"'), "ListValue.i must be an enum"),
        ("table", ("[schema]", '[schema]\nextends = "ge.toml"'), "the table extends itself"),
        ("table", ("[schema]", '[schema]\nextends = "nope"'), "the shipped tables are domi, ge, onnx"),
    ],
)  # fmt: skip
def test_a_mismatch_stops_generation(project, capsys, file, change, message):
    edit(getattr(project, file), change)
    assert project.generate() == 2
    assert message in capsys.readouterr().err
    assert not project.out.exists()


def test_a_table_saved_on_windows_gives_the_same_files(project):
    project.generate()
    text = project.table.read_text(encoding="utf-8").replace(" = ", "\t=\t").rstrip()
    project.table.write_text(f"# 表\n{text}", encoding="utf-8-sig", newline="\r\n")
    assert project.generate("--check") == 0


def test_one_field_and_one_row_extend_geattr_itself(tmp_path):
    for name in ("codegen", "templates", "src"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    edit(tmp_path / "codegen/schemas/ge.proto", NEW_FIELD, NEW_LIST_FIELD, NEW_TAG)
    with (tmp_path / "codegen/tables/ge.toml").open("a") as table:
        table.write(NEW_ROW)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
    assert run_python("-m", "codegen", cwd=tmp_path, env=environment).returncode == 0
    assert "`double`" in (tmp_path / "docs/reference.md").read_text()
    assert_runs_and_type_checks(
        tmp_path / "src",
        """
        import geattr

        op = geattr.OpDef()
        geattr.add_op_attr_double(op, "one", 1e300)
        geattr.set_op_attr_list_double(op, "all", [0.1])
        one: float = geattr.get_op_attr_double(op, "one")
        assert one == op.attr["one"].d == 1e300
        assert op.attr["all"].list.val_type == 11
        assert dict(geattr.AttrHolder(op)) == {"one": 1e300, "all": [0.1]}
        assert geattr.AttrValue(0.1, geattr.ValueType.DOUBLE).get_double() == 0.1
        """,
        "--follow-imports=silent",
    )


def test_a_newer_ge_is_one_line_and_one_row(project, tmp_path):
    edit(project.proto, NEW_FIELD, NEW_LIST_FIELD, NEW_TAG, ("  int64 id = 21;", "  int64 id = 21;\n  int64 rank = 77;"))  # fmt: skip
    project.table = tmp_path / "newer.toml"
    project.table.write_text(f'[schema]\nextends = "ge"\nproto = "schemas/ge.proto"\n{NEW_ROW}')
    assert project.generate() == 0
    shutil.copy(EXAMPLE, tmp_path)
    assert_runs_and_type_checks(
        tmp_path,
        """
        import pickle

        import geattr
        import mine

        file = geattr.load("tiny_net.txt", schema=mine)
        op: mine.OpDef = file.op("conv1")
        op.rank = 3
        mine.add_op_attr_double(op, "scale", 0.10000000149011612)
        for name in ("out.air", "out.txt"):
            file.save(name)
            op = pickle.loads(pickle.dumps(geattr.load(name, schema=mine).op("conv1")))
            assert (op.rank, mine.get_op_attr_double(op, "scale")) == (3, 0.10000000149011612)
        assert geattr.AttrHolder(op)["scale"] == geattr.getattr_(op, 'attr["scale"]')
        assert mine.get_op_attr_list_int(op, "strides")
        """,
        "--follow-imports=silent",
    )


def test_an_heir_replaces_adds_and_drops_rows(tmp_path):
    rows = '[[kind]]\nsuffix = "{}"\npython = "bytes"\nfield = "{}"\n'
    heir = '[schema]\nextends = "ge"\nwithout = ["int32", "model"]\nomit = ["list.s"]\n'
    (tmp_path / "t.toml").write_text(
        heir + rows.format("code", "expression") + rows.format("str", "s")
    )
    table = read_table(tmp_path / "t.toml")
    assert [row.suffix for row in (*table.rows[:3], table.rows[-1])] == [
        "str",
        "int",
        "uint32",
        "code",
    ]
    assert (table.rows[0].python, list(table.targets)) == ("bytes", ["op"])
    assert len(make_plan(table, load_schema(table.source)).rows) == 14


def test_a_package_that_would_not_import_is_not_written(project, monkeypatch, capsys):
    in_memory = SimpleNamespace(Sort=IntEnum("Sort", "A"))
    monkeypatch.setitem(sys.modules, "only_in_memory", in_memory)
    edit(project.table, ("geattr.runtime.DataType", "only_in_memory.Sort"))
    assert project.generate() == 2
    assert "No module named 'only_in_memory'" in capsys.readouterr().err
    assert not project.out.exists()


def test_a_table_of_the_first_release_generates(project):
    edit(project.table, ("geattr.runtime.DataType", "geattr._data_type.DataType"))
    assert project.generate() == 0
    assert b"def get_op_attr_list_data_type(" in project.files()["op_attr.py"]


def test_the_output_ignores_the_folder_and_the_users_ruff_settings(project, tmp_path, monkeypatch):
    project.generate()
    for folder in (tmp_path, project.out):
        (folder / "ruff.toml").write_text('line-length = 60\nformat.quote-style = "single"\n')
    monkeypatch.chdir(project.out)
    assert main(["--table", "../tables/ge.toml", "--out", ".", "--check"]) == 0
    imported = re.findall(r"(?m)^(?:from|import) (geattr\S*)", b"".join(project.files().values()).decode())  # fmt: skip
    assert set(imported) == {"geattr.runtime"}


def test_a_package_for_another_runtime_says_how_to_regenerate_it(project, tmp_path):
    project.generate()
    edit(project.out / "_version.py", (f"require_version({VERSION},", "require_version(0,"))
    edit(project.out / "attr_def.py", ("from .kinds import", "from geattr.runtime import Gone\nfrom .kinds import"))  # fmt: skip
    last_line = run_python("-c", "import mine", cwd=tmp_path).stderr.splitlines()[-1]
    assert last_line.startswith("ImportError: this package was generated for another version")
    assert last_line.endswith(": geattr generate --table ge.toml --out mine")
    with pytest.raises(ImportError, match="regenerate it with: geattr generate"):
        from geattr.runtime import KindTable  # noqa: F401


@pytest.mark.parametrize("source", ["raise RuntimeError('no\\ndevice')", "def (", "raise SystemExit", "x = 1"])  # fmt: skip
def test_a_module_that_fails_to_import_gives_one_line(tmp_path, capsys, source):
    name = f"broken_{abs(hash(source))}"
    (tmp_path / f"{name}.py").write_text(source)
    (tmp_path / "t.toml").write_text(f'[schema]\nextends = "onnx"\nmodules = ["{name}"]\n')
    assert main(["--table", str(tmp_path / "t.toml"), "--out", str(tmp_path / "out")]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert name in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["my-attrs", "class", "onnx", "types", "geattr"])
def test_a_folder_that_would_not_import_is_refused(tmp_path, capsys, name):
    assert main(["--table", "onnx", "--out", str(tmp_path / name)]) == 2
    assert name in capsys.readouterr().err
    assert not (tmp_path / name).exists()


def test_torchairs_module_passes_on_only_some_classes_of_one_that_was_moved(tmp_path):
    package = tmp_path / "torchair" / "_ge_concrete_graph"
    package.mkdir(parents=True)
    protoc = ["-m", "grpc_tools.protoc", f"-I{ROOT / 'codegen/schemas'}", f"--python_out={package}"]
    assert run_python(*protoc, "ge.proto").returncode == 0
    (package / "ge_ir_pb2.py").write_text(
        "from .ge_pb2 import AttrDef, GraphDef, ModelDef, OpDef\n"
    )
    generate = ["-m", "geattr", "generate", "--table", "torchair", "--out", "airattr"]
    assert run_python(*generate, cwd=tmp_path).stderr == ""
    program = """
import airattr, geattr
from torchair._ge_concrete_graph.ge_pb2 import NamedAttrs, OpDef

op = OpDef()
airattr.add_op_attr_named_attrs(op, "k", NamedAttrs(name="a"))
assert airattr.get_op_attr_named_attrs(op, "k") == NamedAttrs(name="a")
assert (airattr.OpDef, airattr.NamedAttrs) == (OpDef, NamedAttrs)
"""
    assert run_python("-c", program, cwd=tmp_path).stderr == ""
    assert b"ge_pb2" not in (tmp_path / "airattr" / "messages.py").read_bytes()


def test_a_module_with_no_stub_gives_a_package_that_passes_mypy(tmp_path):
    protoc = ["-m", "grpc_tools.protoc", f"-I{ROOT / 'codegen/schemas'}", "--python_out=."]
    assert run_python(*protoc, "domi.proto", cwd=tmp_path).returncode == 0
    new = f"# mypy: ignore-errors\n{(tmp_path / 'domi_pb2.py').read_text()}"
    # Before 3.20, protoc's modules defined each class as a variable.
    old = f"{new}_reflection = None\nAttrDef: type = globals()['AttrDef']\n"
    for name, source in {"old": old, "new": new}.items():
        (tmp_path / f"{name}_pb2.py").write_text(source)
        (tmp_path / "t.toml").write_text(f'[schema]\nextends = "domi"\nmodules = ["{name}_pb2"]\n')
        generate = ["-m", "geattr", "generate", "--table", "t.toml", "--out", name]
        assert run_python(*generate, cwd=tmp_path).stderr == ""
    result = run_python("-m", "mypy", "--strict", "old", "new", cwd=tmp_path)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("path", "status"), [("模型/属性.v1.proto", 0), (f"a{os.pathsep}b/s.proto", 2)]
)
def test_a_schema_with_an_odd_path(tmp_path, path, status):
    (tmp_path / path).parent.mkdir()
    shutil.copy(ROOT / "codegen/schemas/ge.proto", tmp_path / path)
    table = tmp_path / "t.toml"
    table.write_text(f'[schema]\nextends = "ge"\nproto = "{path}"\n', encoding="utf-8")
    assert main(["--table", str(table), "--out", str(tmp_path / "made")]) == status


def test_the_pinned_tools_are_those_that_the_extra_installs():
    project = tomli.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = "\n".join(map("\n".join, project["optional-dependencies"].values()))
    assert dict(re.findall(r"(?m)^([\w-]+).*[<=]=(.*)", extras)) == VERSIONS


def test_tensorflows_messages(tmp_path):
    table = Path(__file__).with_name("tensorflow.toml")
    assert main(["--table", str(table), "--out", str(tmp_path / "tfattr")]) == 0
    assert_runs_and_type_checks(
        tmp_path,
        """
        from tensorboard.compat.proto.node_def_pb2 import NodeDef
        from tensorboard.compat.proto.tensor_shape_pb2 import TensorShapeProto

        import geattr
        import tfattr

        node = NodeDef(name="conv")
        tfattr.set_node_attr_list_int(node, "strides", [1, 2])
        tfattr.add_node_attr_str(node, "padding", "SAME")
        tfattr.add_node_attr_type(node, "T", 1)
        tfattr.add_node_attr_list_shape(node, "shapes", TensorShapeProto(unknown_rank=True))
        assert node.attr["strides"].list.i[:] == [1, 2]
        assert (node.attr["padding"].s, node.attr["T"].type) == (b"SAME", 1)
        assert tfattr.get_node_attr_list_item_shape(node, "shapes", 0).unknown_rank
        assert geattr.AttrHolder(node)["strides"] == [1, 2]
        try:
            tfattr.get_node_attr_int(node, "strides")
        except geattr.KindError as error:
            assert str(error) == "node 'conv', attribute 'strides': expected int, found list of int"
        else:
            raise AssertionError("a list was read as an int")
        """,
        "--ignore-missing-imports",  # tensorboard ships no stubs
    )
