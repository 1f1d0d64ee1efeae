"""`check` with a package of the user's own op types."""

import geattr
from support import run_python, wire

HEADER = """
REG_OP(MyOp).REQUIRED_ATTR(gain, Float).OP_END_FACTORY_REG(MyOp)
REG_OP(LeakyRelu).ATTR(negative_slope, Int, 0).OP_END_FACTORY_REG(LeakyRelu)
"""


def test_its_types_are_known_and_come_first(generate, run, model, written):
    package = generate(HEADER)
    model.graph[0].op.add(name="mine", type="MyOp")
    model.graph[0].op.add(name="cast", type="Cast")
    path = written(wire(model))
    assert [each["op"] for each in run("check", path, "--json", status=1)] == ["cast"]
    findings = run("check", path, "--ops", "my_ops", "--json", status=1)
    assert [(each["op"], each["path"]) for each in findings] == [
        ("relu1", 'attr["negative_slope"]'),
        ("mine", 'attr["gain"]'),
        ("cast", 'attr["dst_type"]'),
    ]
    assert [each._asdict() for each in geattr.check(geattr.load(path), ops=package)] == findings
    by_folder = run_python("-m", "geattr", "check", path, "--ops", *package.__path__)
    assert 'attr["gain"]' in by_folder.stdout
