"""Checking a model"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import geattr
from benchmarks.inputs import repeated_resnet, varied
from benchmarks.timing import Row, best


def _read_every_attribute(model: geattr.ModelDef) -> None:
    """The least that any check does."""
    for op in model.graph[0].op:
        for holder in (op, *op.input_desc, *op.output_desc):
            attrs = holder.attr
            for key in attrs:
                attrs[key].WhichOneof("value")


def _ring(op_count: int) -> geattr.ModelDef:
    model = varied(op_count)
    model.graph[0].op[0].input.append(f"layer{op_count - 1}/op:-1")
    return model


def _checking(model: geattr.ModelDef) -> partial[object]:
    for op in model.graph[0].op:
        if op.input and not op.input_desc:
            op.input_desc.extend(op.output_desc)
    return partial(geattr.check, geattr.ModelFile(model))


def run(_: Path) -> Iterator[Row]:
    for name, model in (("ResNet-50", repeated_resnet(1)), ("100,000 ops", varied(100_000))):
        ours, bare = best(_checking(model), partial(_read_every_attribute, model))
        yield Row(f"check {name}", ours, "a bare loop over the attributes", bare)
    ours, tenth = best(_checking(_ring(100_000)), _checking(_ring(10_000)))
    yield Row("check a cycle of 100,000 ops", ours, "10,000 ops", tenth, at_most=15)
