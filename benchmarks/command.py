"""Imports and the command, as whole processes"""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import inputs
from benchmarks.timing import Row, best_processes
from om_builder import compressed, container

PYTHON = [sys.executable, "-c"]
GEATTR = shutil.which("geattr", path=Path(sys.executable).parent)


def run(folder: Path) -> Iterator[Row]:
    ours, theirs = best_processes(
        [*PYTHON, "import geattr"],
        [*PYTHON, "from google.protobuf import descriptor_pb2, message_factory"],
        rounds=30,
    )
    yield Row("`import geattr`", ours, "importing protobuf's two modules", theirs, at_most=1.25)

    all_graph = folder / "graph.om"
    all_graph.write_bytes(
        container([(0, compressed(inputs.repeated_resnet(4)).SerializeToString())])
    )
    paths = {"real": inputs.corpus("cann5.0.4_310_tf_vae.om"), "all compressed graph": all_graph}
    for name, path in paths.items():
        ours, theirs = best_processes(
            [GEATTR, "info", path], [*PYTHON, "import google.protobuf.descriptor_pb2"], rounds=20
        )
        work = f"`info`, {path.stat().st_size / 1e6:.1f} MB `.om`, {name}"
        yield Row(work, ours, "importing `descriptor_pb2`", theirs, at_most=2.5)

    def commands(count: int) -> dict[str, list[object]]:
        old, new = (
            inputs.saved(inputs.varied(count, seed), folder / f"{count}_{seed}.air")
            for seed in (0, 1)
        )
        path, out = f'op["layer{count - 1}/op"].attr["axis"]', folder / "out.txt"
        return {
            "info": ["info", old],
            "ops": ["ops", old, "--attr", "scale"],
            "ops --json": ["ops", old, "--json"],
            "show": ["show", old, f"layer{count - 1}/op"],
            "diff": ["diff", old, new],
            "check": ["check", old],
            "get": ["get", old, path],
            "set": ["set", old, path, 1, "-o", folder / "out.air"],
            "del": ["del", old, path, "-o", folder / "out.air"],
            "extract": [
                "extract",
                old,
                "--around",
                "layer5/op",
                "--hops",
                count // 2,
                "-o",
                folder / "out.air",
            ],
            "convert": ["convert", old, out],
        }

    small, large = commands(10_000), commands(100_000)
    for name in small:
        # These files differ, and lack descriptors that GE needs.
        status = int(name in ("diff", "check"))
        both = [GEATTR, *large[name]], [GEATTR, *small[name]]
        ours, tenth = best_processes(*both, rounds=2, status=status)
        yield Row(f"`{name}`, 100,000 ops", ours, "10,000 ops", tenth, at_most=13)
