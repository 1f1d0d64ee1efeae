"""`geattr check`, and the findings that it prints."""

import pytest

import geattr
from support import parse, wire

CONV = 'op["conv1"]'


@pytest.mark.parametrize(
    ("fields", "severity", "problem"),
    [
        ("attr { key: 'k' value { list { i: 1 } } }", "fault", "no tag, so GE drops it"),
        ("attr { key: 'k' value { list {} } }", "fault", "no tag"),
        ("attr { key: 'k' value {} }", "fault", "no value"),
        ("attr { key: '_k' value {} }", "warning", "no value"),
        ("attr { key: 'k' value { list { val_type: 77 } } }", "fault", "tag, 77, is unknown"),
        ("attr { key: 'k' value { list { f: 1 val_type: 2 } } }", "fault", "drops its elements in 'f'"),
        ("attr { key: 'k' value { expression: '' } }", "fault", "expression"),
        ("attr { key: 'k' value { func { attr { key: '_opt_input' value {} } } } }", "fault", "fails the load"),
        ("attr { key: 'k' value { g { op { input: 'conv1:0' } } } }", "fault", "no op 'conv1'"),
        ("attr { key: 'k' value { t { desc { dtype: DT_INT32 } data: 'abc' } } }", "fault", "4 bytes, not 3"),
        ("output_desc { attr { key: 'k' value { list { b: true } } } }", "fault", "no tag"),
        ("input: 'conv:0'", "fault", "no op 'conv'; did you mean 'conv1'"),
        ("input: 'conv1:1'", "fault", "no output 1"),
        ("input: 'conv1'", "fault", "name:index"),
        ("subgraph_name: 'body'", "fault", "no graph 'body'"),
        ("name: 'conv1'", "fault", "2 ops have this name"),
        ("type: 'Const' attr { key: 'value' value { t { desc { dtype: DT_INT8 } } } }", "fault", "not in this file"),
        ("input: ['', 'conv1:-1'] subgraph_name: '' attr { key: '_input_name_key' value { list { s: 'x' } } }", None, None),
    ],
)  # fmt: skip
def test_check(run, model, written, fields, severity, problem):
    model.graph[0].op.append(parse(geattr.OpDef, fields))
    path, status = written(wire(model)), int(severity == "fault")
    findings = run("check", path, "--json", status=status)
    assert [finding["severity"] for finding in findings] == [severity] * bool(severity)
    assert (problem or "Faults: 0") in run("check", path, status=status)
