"""The generator, end to end, in temporary folders."""

import shutil
import textwrap
from pathlib import Path

import pytest

from codegen.__main__ import main
from support import ROOT, run_python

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


def test_the_committed_files_are_up_to_date(capsys):
    assert main(["--check"]) == 0, capsys.readouterr().out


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
    assert f"Run: python -m codegen --table {project.table} --out {project.out}" in printed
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
        ("table", ("_data_type.DataType", "_data_type.Nope"), "row 'data_type': geattr._data_type.Nope is no IntEnum"),
        ("table", ("ge.proto.ModelDef", "ge.proto.Nope"), "the schema has no message ge.proto.Nope"),
        ("table", ("ge.proto.ModelDef", "ge.proto.OtherGroupDef"), "attr is no map<string, AttrDef>"),
        ("table", ("[targets]", "[targets"), "line 11"),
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
    assert run_python("-m", "codegen", cwd=tmp_path).returncode == 0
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
    )


def test_a_users_own_proto_file(project, tmp_path):
    assert project.generate() == 0
    assert_runs_and_type_checks(
        tmp_path,
        """
        import pickle
        import mine

        op = mine.OpDef()
        mine.add_op_attr_int(op, "k", 3)
        assert mine.get_op_attr_int(pickle.loads(pickle.dumps(op)), "k") == 3
        """,
    )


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
