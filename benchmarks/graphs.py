"""Graphs: walking, selecting and finding ops"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import geattr
from benchmarks import inputs
from benchmarks.timing import Row, best


def run(_: Path) -> Iterator[Row]:
    file = geattr.load(inputs.corpus(inputs.RESNET))
    root, graph = file.model.graph[0], file.graph()
    last = root.op[-1].name

    ours, theirs = best("for op in file.ops(): pass", "for op in root.op: pass", **locals())
    yield Row("`file.ops()`, ResNet-50", ours, "a bare loop over the root", theirs, at_most=30)
    ours, theirs = best(
        lambda: geattr.select_ops(file, type="Conv2D"),
        lambda: [op for op in root.op if op.type == "Conv2D"],
    )
    yield Row("`select_ops(type=...)`", ours, "a bare loop over the root", theirs, at_most=30)

    def find(name: str, scope: geattr.GraphDef | None = None) -> None:
        with suppress(KeyError):
            file.op(name, scope)

    scan, hit, miss, whole_miss = best(
        lambda: [op for op in root.op if op.name == "absent"],
        lambda: find(last),
        lambda: find("absent", root),
        lambda: find("absent"),
    )
    yield Row("find an op by name", hit, "a bare scan of the names", scan)
    yield Row("miss a name in one graph", miss, "a bare scan of the names", scan, at_most=2)
    yield Row("miss a name in the whole file", whole_miss, "a bare scan of the names", scan, at_most=2)  # fmt: skip

    def by_hand() -> object:
        ops = {op.name: op for op in root.op}
        ports = ((op, text.rpartition(":")) for op in root.op for text in op.input if text)
        return [(ops[name], int(output), op) for op, (name, _, output) in ports]

    ours, theirs = best(graph.edges, by_hand)
    yield Row("`graph.edges()`", ours, "unchecked parsing by hand", theirs)

    ops = [{"name": f"op{number}"} for number in range(50)] + [{"name": "Node_Output"}]
    many = geattr.ModelFile(geattr.ModelDef(graph=[{"op": ops}] * 1000))
    graphs = many.model.graph[:]
    ours, theirs = best(
        lambda: [many.op("Node_Output", each) for each in graphs],
        lambda: [[op for op in each.op if op.name == "Node_Output"] for each in graphs],
    )
    yield Row("find an op in each of 1,000 subgraphs", ours, "a bare scan of each", theirs, at_most=2)  # fmt: skip
