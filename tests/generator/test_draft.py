"""`--draft`. The tests of each shape use drafted tables too."""

import pytest
import tomli

from codegen.__main__ import main
from support import ROOT

TABLES = ROOT / "codegen" / "tables"


def places(table):
    """Return where each row keeps its values, whatever the row is called."""
    keys = ("field", "tag", "list_field", "list_tag")
    return {tuple(row.get(key) for key in keys) for row in table["kind"]}


@pytest.mark.parametrize(
    ("schema", "shipped"),
    [
        ("onnx", "onnx"),
        ("tensorboard.compat.proto.node_def_pb2", "tensorflow"),
        (str(ROOT / "codegen" / "schemas" / "ge.proto"), "ge"),
    ],
)
def test_a_draft_agrees_with_the_shipped_table(capsys, schema, shipped):
    assert main(["--draft", schema]) == 0
    text = capsys.readouterr().out
    draft, table = tomli.loads(text), tomli.loads((TABLES / f"{shipped}.toml").read_text())
    assert places(draft) - {("expression", None, None, None)} == places(table)
    for key in ("name_field", "type_field", "reference_field", "notes", "list_field", "tag_field"):
        assert draft["schema"].get(key) == table["schema"].get(key)
    assert '# Guess: s holds text. If it holds binary data, use python = "bytes".' in text


def test_a_schema_with_no_attributes_needs_its_value_named(tmp_path, capsys):
    proto = tmp_path / "s.proto"
    proto.write_text(
        'syntax = "proto3"; '
        "message Plain { optional int32 i = 1; } message Job { map<string, Plain> a = 1; }"
    )
    assert main(["--draft", str(proto)]) == 2
    assert "give the value message with --value" in capsys.readouterr().err
    assert main(["--draft", str(proto), "--value", "Plain"]) == 0
    assert tomli.loads(capsys.readouterr().out)["targets"] == {"job": "Job"}


def test_a_field_that_can_have_no_row_is_omitted_with_its_reason(tmp_path, capsys):
    proto = tmp_path / "s.proto"
    proto.write_text(
        'syntax = "proto3"; message Job { map<string, Value> a = 1; }'
        "message Value { optional int32 i = 1; optional bool from = 2; float f = 3; }"
    )
    assert main(["--draft", str(proto)]) == 0
    text = capsys.readouterr().out
    assert '"from",  # Guess: no row, since Python or protobuf reserves its name.' in text
    assert '"f",  # Guess: no row, since it is not optional' in text


def test_a_tag_of_zero_in_proto3_is_omitted_with_its_reason(tmp_path, capsys):
    proto = tmp_path / "s.proto"
    proto.write_text(
        'syntax = "proto3"; message Job { map<string, Value> a = 1; }'
        "enum Type { INT = 0; FLOAT = 1; BOOL = 2; }"
        "message Value { Type type = 1; int32 i = 2; float f = 3; bool b = 4; }"
    )
    assert main(["--draft", str(proto)]) == 0
    text = capsys.readouterr().out
    assert tomli.loads(text)["schema"]["omit"] == ["i"]
    assert "0, which reads the same as no value" in text
