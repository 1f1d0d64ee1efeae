"""Files, each load in a fresh process"""

import sys
from collections.abc import Iterator
from pathlib import Path

from google.protobuf import text_format

import geattr
from benchmarks import inputs
from benchmarks.timing import Row, best, best_fresh, best_processes
from om_builder import compressed, container
from support import ROOT

# Either side's modules are imported before the clock starts.
_IMPORTS = "from google.protobuf import text_format; from geattr import ModelDef, load"


def _load(path: Path) -> tuple[str, str]:
    return _IMPORTS, f"load({str(path)!r})"


def _as_dump(name: str, path: Path) -> Path:
    geattr.load(inputs.corpus(name)).save(path)
    return path


def run(folder: Path) -> Iterator[Row]:
    dumps = {
        "ResNet-50": inputs.corpus(inputs.RESNET),
        "little repetition": inputs.saved(inputs.varied(5000), folder / "varied.txt"),
        "real kernels and weights": _as_dump("cann5.0.4_310_tf_vae.om", folder / "vae.txt"),
        "random weights": inputs.saved(inputs.with_weights(50, 20_000), folder / "weights.txt"),
    }
    for name, path in dumps.items():
        work = f"a {path.stat().st_size / 1e6:.1f} MB dump, {name}"
        parse = f"text_format.Parse(open({str(path)!r}).read(), ModelDef())"
        (ours, _), (theirs, _) = best_fresh(_load(path), (_IMPORTS, parse))
        yield Row(f"read {work}", ours, "`text_format.Parse`", theirs, faster=12)
        file, out = geattr.load(path), folder / "out.txt"
        ours, theirs = best(
            "file.save(out)",
            "out.write_text(text_format.MessageToString(file.model))",
            file=file,
            out=out,
            text_format=text_format,
        )
        yield Row(f"write {work}", ours, "`MessageToString`", theirs, faster=3)
    yield from _large_dumps(folder)
    yield from _containers(folder)


def _large_dumps(folder: Path) -> Iterator[Row]:
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'codegen/schemas'}"]
    protoc += ["--encode=ge.proto.ModelDef", "ge.proto"]
    models = {"little repetition": inputs.varied(48_000), "like layers": inputs.repeated_resnet(20)}
    for name, model in models.items():
        path = inputs.saved(model, folder / "30.txt")
        load = [sys.executable, "-c", f"import geattr; geattr.load({str(path)!r})"]
        ours, theirs = best_processes(load, protoc, rounds=3, stdin=path)
        work = f"read a {path.stat().st_size / 1e6:.0f} MB dump, {name}, whole process"
        yield Row(work, ours, "`protoc --encode`", theirs, faster=2)

    large = inputs.saved(inputs.repeated_resnet(200), folder / "300.txt")
    (seconds, peak), (tenth, _) = best_fresh(_load(large), _load(path), rounds=3)
    work = f"read a {large.stat().st_size / 1e6:.0f} MB dump"
    yield Row(work, seconds, "a tenth of it", tenth, at_most=13)
    yield Row(
        f"{work}: peak memory", peak, "the file", large.stat().st_size, at_most=4, unit="bytes"
    )


def _containers(folder: Path) -> Iterator[Row]:
    wire = geattr.load(inputs.corpus(inputs.RESNET)).model.SerializeToString()
    light, heavy = folder / "light.om", folder / "heavy.om"
    light.write_bytes(container([(0, wire)]))
    with heavy.open("wb") as sparse:
        sparse.write(container([(0, wire), (1, 4 * 10**9)], extra_size=4 * 10**9))
        sparse.truncate(sparse.tell() + 4 * 10**9)
    (seconds, peak), (without, _) = best_fresh(_load(heavy), _load(light))
    yield Row("open an `.om` with 4 GB of weights", seconds, "one with none", without, at_most=1.1)
    yield Row("the same: peak memory", peak, "the limit", 150e6, at_most=1, unit="bytes")

    for name, model in {
        "like layers": inputs.repeated_resnet(10),
        "little repetition": inputs.varied(20_000),
    }.items():
        wire = compressed(model).SerializeToString()
        light.write_bytes(container([(0, wire)]))
        read = f"{_IMPORTS}; wire = open({str(light)!r}, 'rb').read()[-{len(wire)}:]"
        (ours, _), (bare, _) = best_fresh(_load(light), (read, "ModelDef.FromString(wire)"))
        work = f"open a compressed {len(wire) / 1e6:.1f} MB `.om`, {name}"
        yield Row(work, ours, "the bare binary parse", bare, at_most=12)
