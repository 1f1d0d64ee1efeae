"""Weights and kernels of `.om` files"""

from collections.abc import Iterator
from pathlib import Path

import geattr
from benchmarks.timing import Row, best
from om_builder import kernel_store, write_sparse


def _om(path: Path, count: int, weights_size: int) -> Path:
    """Write a model with so many constants, and so many ops that each have a kernel."""
    model = geattr.ModelDef()
    graph = model.graph.add()
    for number in range(count):
        desc = graph.op.add(name=f"w{number}", type="Const").attr["value"].t.desc
        desc.data_offset, desc.weight_size = 512 * (number + 1), 500
        graph.op.add(name=f"op{number}", type="Relu").attr["_kernelname"].s = b"te_%d" % number
    store = kernel_store(*((b"te_%d" % number, bytes(2000)) for number in range(count)))
    return write_sparse(path, [(0, model.SerializeToString()), (3, store)], weights_size)


def run(folder: Path) -> Iterator[Row]:
    light = geattr.load(_om(folder / "light.om", 1000, 10**7))
    heavy = geattr.load(_om(folder / "heavy.om", 1000, 4 * 10**9))
    large = geattr.load(_om(folder / "large.om", 10_000, 10**7))
    one, with_weights, ten = best(light.kernels, heavy.kernels, large.kernels)
    work = "list 1,000 kernels beside 4 GB of weights"
    yield Row(work, with_weights, "beside 10 MB", one, at_most=1.2)
    yield Row("list 10,000 kernels", ten, "1,000", one, at_most=13)

    out = folder / "out.air"
    one, ten = best(lambda: light.save(out), lambda: large.save(out))
    yield Row("convert an `.om` with 10,000 constants", ten, "1,000", one, at_most=13)
