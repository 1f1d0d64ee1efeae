"""Typed ops"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from onnx import helper

import geattr
from benchmarks.timing import Row, best, best_fresh, best_processes
from geattr import ops

_REQUIRED = "strides=[1, 2, 2, 1], pads=[0, 0, 0, 0]"
_OPTIONAL = "dilations=[1, 1, 1, 1], groups=2, data_format='NCHW', offset_x=0"
_GETS = {
    "groups": "op.attr['groups'].i",
    "data_format": "op.attr['data_format'].s.decode()",
    "strides": "op.attr['strides'].list.i[:]",
}
_PROGRAM = "import geattr\n\nop = geattr.load('model.om').op('conv1')\n"


def run(folder: Path) -> Iterator[Row]:
    yield from _views()
    yield from _start()
    yield _type_checking(folder)
    yield _building()


def _views() -> Iterator[Row]:
    conv = ops.Conv2D(strides=[1, 2, 2, 1], pads=[0, 0, 0, 0])
    for name, unchecked in _GETS.items():
        ours, theirs = best(f"conv.{name}", unchecked, conv=conv, op=conv.op)
        yield Row(f"View: get `{name}`", ours, "unchecked protobuf", theirs, at_most=1.7)
    for work, given in (("two attributes", _REQUIRED), ("all six", f"{_REQUIRED}, {_OPTIONAL}")):
        statements = f"ops.Conv2D({given})", f"helper.make_node('Conv', [], [], {given})"
        ours, theirs = best(*statements, ops=ops, helper=helper)
        yield Row(f"Make a Conv2D, giving {work}", ours, "onnx `make_node`", theirs, faster=1.5)


def _start() -> Iterator[Row]:
    first_use = "from geattr import ops; ops.Conv2D(strides=[1], pads=[0])"
    (ours, _), (theirs, _) = best_fresh(("import geattr", first_use), ("", "import geattr"))
    yield Row("First use of an op", ours, "`import geattr`", theirs, at_most=0.1)


def _type_checking(folder: Path) -> Row:
    with_ops, without = folder / "with_ops.py", folder / "without_ops.py"
    with_ops.write_text(f"from geattr import ops\n{_PROGRAM}ops.Conv2D.of(op).groups\n")
    without.write_text(f"{_PROGRAM}geattr.get_op_attr_int(op, 'groups')\n")
    mypy = [sys.executable, "-m", "mypy", "--config-file=", f"--cache-dir={os.devnull}"]
    ours, theirs = best_processes([*mypy, with_ops], [*mypy, without], rounds=3)
    return Row("Cold mypy run with `ops`", ours, "one without", theirs, at_most=1.5)


def _building() -> Row:
    def chain(length: int) -> None:
        graph = geattr.Graph()
        last = graph.input("x", geattr.DataType.FLOAT, [1])
        for number in range(length):
            last = graph.add(f"relu{number}", ops.Relu(), x=last)

    ours, theirs = best(lambda: chain(10_000), lambda: chain(1_000))
    return Row("Add 10,000 ops to a graph", ours, "adding 1,000", theirs, at_most=12)
