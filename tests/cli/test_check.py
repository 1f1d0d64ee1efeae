"""`geattr check`: what it prints, and its exit status. `files/test_check.py` has the rules."""

import sys

import pytest

import geattr
from support import EXAMPLE, wire, words


def test_a_sound_file(run):
    assert words(run("check", EXAMPLE))[-1] == "Faults: 0. Warnings: 0."
    assert run("check", EXAMPLE, "--json") == []


def test_each_finding_has_a_line_with_its_place(run, model, written):
    model.attr["k"].list.i.append(1)
    model.graph[0].output.append("conv1:7")
    model.graph[0].op[2].input[1] = "[red]:0"
    model.graph[0].op.add(name="w", type="Const")
    assert words(run("check", written(wire(model)), status=1)) == [
        'fault: attr["k"]: the list has no tag, so GE drops it',
        "fault: graph 'main', output[0]: op 'conv1' has no output 7: it has 1 output_desc",
        "fault: graph 'main', op 'conv1', input[1]: there is no op '[red]'",
        "warning: file: this file does not have the data of 1 constant, such as 'w'",
        "",
        "Faults: 3. Warnings: 1.",
    ]


def test_json_and_the_status_of_a_warning(run, model, written):
    model.graph[0].op[2].attr["dilation"].i = 1
    assert run("check", written(wire(model)), "--json") == [
        {
            "severity": "warning",
            "graph": "main",
            "op": "conv1",
            "path": 'attr["dilation"]',
            "problem": "Conv2D does not declare it; did you mean 'dilations'?",
        }
    ]


def test_another_module_is_refused(run):
    run("check", EXAMPLE, "--ops", "json", status=2, error="generate --ops")
    with pytest.raises(geattr.KindError, match="generate --ops"):
        geattr.check(geattr.ModelFile(geattr.ModelDef()), ops=sys)
