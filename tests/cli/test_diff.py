"""`geattr diff`, and the changes that it prints."""

import random

from google.protobuf import text_format

import geattr
from geattr._cli.main import main
from support import EXAMPLE, wire

CONV = 'op["conv1"]'


def test_diff_is_blind_to_order_format_and_tags(run, model, written):
    model.graph[0].op[4].input.extend(["image:-1", "conv1:-1"])
    original = written(text_format.MessageToString(model), "original")
    ops = [geattr.OpDef.FromString(wire(op)) for op in model.graph[0].op]
    ops[4].input[1:] = ["conv1:-1", "image:-1"]
    ops[2].attr["pads"].list.val_type = 0
    random.Random(1).shuffle(ops)
    del model.graph[0].op[:]
    for number, op in enumerate(ops):
        op.id = number
        model.graph[0].op.append(op)
    assert run("diff", original, written(wire(model))) == ""


def test_diff_names_what_it_cannot_compare(written, capsys):
    newer = written(EXAMPLE.read_text().replace('type: "Data"', 'type: "Data" tier: 3'))
    main(["diff", str(EXAMPLE), str(newer)])
    assert "Not compared, since our schema lacks them: OpDef.tier" in capsys.readouterr().err


def test_diff(run, model, written):
    _, weights, conv, relu, output = model.graph[0].op
    weights.attr["value"].t.data = bytes(24)
    conv.attr["groups"].f = 1
    conv.attr["_new"].b = True
    conv.input[0] = "other:0"
    conv.output_desc[0].shape.dim[0] = 8
    del relu.attr["T"]
    relu.MergeFromString(bytes.fromhex("f8 07 01"))
    output.name = "result"
    model.attr["soc_version"].s = b"Ascend910B"
    model.graph.add(name="sub")
    path = written(wire(model))
    changes = [tuple(each.values()) for each in run("diff", EXAMPLE, path, "--json", status=1)]
    assert changes.pop(0)[:4] == ("changed", "main", "conv1_weights", 'attr["value"].data')
    assert changes == [
        ("changed", "main", "conv1", "input", ["image:0", "conv1_weights:0"], ["other:0", "conv1_weights:0"]),
        ("added", "main", "conv1", 'attr["_new"]', None, True),
        ("changed", "main", "conv1", 'attr["groups"]', 1, 1.0),
        ("changed", "main", "conv1", "output_desc[0].shape.dim", [1, 2, 4, 4], [8, 2, 4, 4]),
        ("removed", "main", "relu1", 'attr["T"]', "FLOAT", None),
        ("changed", "main", "relu1", "<unknown fields>", {"$bytes": ""}, {"$bytes": "+AcB"}),
        ("removed", "main", "output", "", "NetOutput", None),
        ("added", "main", "result", "", None, "NetOutput"),
        ("added", "sub", None, "", None, 0),
        ("changed", None, None, 'attr["soc_version"]', "Ascend310P3", "Ascend910B"),
    ]  # fmt: skip
    text = run("diff", EXAMPLE, path, "--ignore", "_*", "--ignore", "relu?", status=1)
    assert '    ~ attr["groups"]: 1 -> 1.0\n' in text
    assert text.endswith("Ops: 1 added, 1 removed, 2 changed\n")
    assert "_new" not in text
