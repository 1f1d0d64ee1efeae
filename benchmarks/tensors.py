"""Arrays, un-tiling, and how `info`, `show` and `weights` grow with a model"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from onnx import numpy_helper

import geattr
from benchmarks.timing import Row, best
from geattr.tensors import from_array, to_array


def run(folder: Path) -> Iterator[Row]:
    yield from _arrays()
    yield _untiling()
    yield from _growth()


def _arrays() -> Iterator[Row]:
    array = np.ones((2, 2), np.float32)
    ours, theirs = from_array(array), numpy_helper.from_array(array)
    times = best(lambda: from_array(array), lambda: numpy_helper.from_array(array))
    yield Row("`from_array`, 2 by 2", times[0], "`onnx.numpy_helper`", times[1], faster=1)
    times = best(lambda: to_array(ours), lambda: numpy_helper.to_array(theirs))
    yield Row("`to_array`, 2 by 2", times[0], "`onnx.numpy_helper`", times[1], faster=1)


def _untiling() -> Row:
    stored = np.ones((32 * 9, 32, 16, 16), np.float16)
    tensor = from_array(stored)
    geattr.set_format(tensor.desc, "FRACTAL_Z")
    geattr.AttrHolder(tensor.desc).update(origin_shape=[512, 512, 3, 3], origin_format="NCHW")
    data = tensor.data
    ours, theirs = best(
        lambda: to_array(tensor, data, original=True),
        lambda: stored.reshape(32, 9, 512, 16).transpose(2, 0, 3, 1).copy(),
    )
    return Row("Undo FRACTAL_Z, 4.7 MB", ours, "one NumPy transpose", theirs)


def _chain(layers: int) -> geattr.ModelFile:
    """Return a chain of ops that each read a constant of their own."""
    graph = geattr.GraphDef(name="chain", op=[{"name": "op0", "type": "Data"}])
    weight = from_array(np.ones((2, 2), np.float32))
    for n in range(1, layers):
        graph.op.add(name=f"w{n}", type="Const").attr["value"].t.CopyFrom(weight)
        graph.op.add(name=f"op{n}", type="MatMul", input=[f"op{n - 1}:0", f"w{n}:0"])
    return geattr.ModelFile(geattr.ModelDef(graph=[graph]))


def _growth() -> Iterator[Row]:
    jobs = {
        "`info`": "geattr.summarize({file})",
        "`show`": "geattr.describe_op({file}.op('op5'), {file})",
        "`weights`": "geattr.list_weights({file})",
    }
    files = {"small": _chain(500), "large": _chain(5000)}
    for work, job in jobs.items():
        small, large = best(*(job.format(file=name) for name in files), geattr=geattr, **files)
        yield Row(f"{work}, 10,000 ops", large, "1,000 ops", small, at_most=15)
