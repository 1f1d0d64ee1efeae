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
from view_builder import atc_json, torchair_pbtxt

# Either side's modules are imported before the clock starts, and either side reads the file.
_IMPORTS = """
import json, geattr._formats.text.reader
from geattr import ModelDef, load
from google.protobuf import text_format
"""

_MERGE = "`text_format.Merge`"
"""Protobuf's quickest way. `Parse` also looks for a field that is given twice, as we do."""


def _load(path: Path) -> tuple[str, str]:
    return _IMPORTS, f"load({str(path)!r})"


def _merge(path: Path) -> tuple[str, str]:
    return _IMPORTS, f"text_format.Merge(open({str(path)!r}).read(), ModelDef())"


def _megabytes(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.1f} MB"


def run(folder: Path) -> Iterator[Row]:
    yield from _dumps(folder)
    yield from _odd_layouts(folder)
    yield from _large_dumps(folder)
    yield from _views(folder)
    yield from _containers(folder)


def _dumps(folder: Path) -> Iterator[Row]:
    vae = folder / "vae.txt"
    geattr.load(inputs.corpus("cann5.0.4_310_tf_vae.om")).save(vae)
    for name, path, target in [
        ("ResNet-50", inputs.corpus(inputs.RESNET), 18),
        ("quantised ResNet", inputs.corpus("ge_proto_00015_resnet_quant.txt"), 18),
        ("with AIPP", inputs.sample("ge_proto_00026_afterUBMatch_aipp.txt"), 18),
        ("little repetition", inputs.saved(inputs.varied(5000), folder / "varied.txt"), 10),
        ("an `.om` with its kernels and weights", vae, 0),
        ("random weights", inputs.saved(inputs.with_weights(50, 20_000), folder / "w.txt"), 0),
    ]:
        work = f"a {_megabytes(path)} dump, {name}"
        (ours, _), (theirs, _) = best_fresh(_load(path), _merge(path), rounds=7)
        yield Row(f"read {work}", ours, _MERGE, theirs, faster=target)
        ours, theirs = best(
            "file.save(out)",
            "out.write_text(text_format.MessageToString(file.model))",
            file=geattr.load(path),
            out=folder / "out.txt",
            text_format=text_format,
        )
        yield Row(f"write {work}", ours, "`MessageToString`", theirs, faster=3)


def _odd_layouts(folder: Path) -> Iterator[Row]:
    clean, odd = inputs.saved(inputs.repeated_resnet(10), folder / "14.txt"), folder / "odd.txt"
    odd.write_bytes(clean.read_bytes().replace(b"graph {", b"graph{ # Edited by hand.", 1))
    (seconds, peak), (clean_seconds, clean_peak) = best_fresh(_load(odd), _load(clean), rounds=7)
    work = f"read a {_megabytes(odd)} dump with one odd line"
    yield Row(work, seconds, "the clean dump", clean_seconds, at_most=1.1)
    yield Row(
        "the same: peak memory", peak, "the clean dump", clean_peak, at_most=1.1, unit="bytes"
    )

    odd.write_bytes(inputs.corpus(inputs.RESNET).read_bytes().replace(b"\n", b" "))
    (ours, _), (theirs, _) = best_fresh(_load(odd), _merge(odd), rounds=5)
    yield Row(f"read a {_megabytes(odd)} dump that is all on one line", ours, _MERGE, theirs)


def _large_dumps(folder: Path) -> Iterator[Row]:
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'codegen/schemas'}"]
    protoc += ["--encode=ge.proto.ModelDef", "ge.proto"]
    models = {"little repetition": inputs.varied(48_000), "like layers": inputs.repeated_resnet(20)}
    for name, model in models.items():
        path = inputs.saved(model, folder / "30.txt")
        load = [sys.executable, "-c", f"import geattr; geattr.load({str(path)!r})"]
        ours, theirs = best_processes(load, protoc, rounds=3, stdin=path)
        work = f"read a {_megabytes(path)} dump, {name}, whole process"
        yield Row(work, ours, "`protoc --encode`", theirs, faster=1)

    large = inputs.saved(inputs.repeated_resnet(200), folder / "300.txt")
    (seconds, peak), (tenth, _) = best_fresh(_load(large), _load(path), rounds=3)
    work, size = f"read a {_megabytes(large)} dump", large.stat().st_size
    yield Row(work, seconds, "a tenth of it", tenth, at_most=13)
    yield Row(f"{work}: peak memory", peak, "the file", size, at_most=4, unit="bytes")
    large.unlink()


def _views(folder: Path) -> Iterator[Row]:
    resnet, varied = folder / "resnet.json", folder / "varied.json"
    resnet.write_text(atc_json(inputs.repeated_resnet(1)))
    varied.write_text(atc_json(inputs.varied(5000)))
    for name, path in {
        "from atc": inputs.sample("atc_mode1_model.json"),
        "ResNet-50": resnet,
        "little repetition": varied,
    }.items():
        bare = f"json.loads(open({str(path)!r}, 'rb').read())"
        (ours, _), (theirs, _) = best_fresh(_load(path), (_IMPORTS, bare))
        work = f"read {_megabytes(path)} of atc's JSON, {name}"
        yield Row(work, ours, "`json.loads`", theirs, at_most=4)

    small, large = folder / "small.pbtxt", folder / "large.pbtxt"
    small.write_text(torchair_pbtxt(inputs.repeated_resnet(1).graph[0]))
    large.write_text(torchair_pbtxt(inputs.repeated_resnet(10).graph[0]))
    (seconds, _), (tenth, _) = best_fresh(_load(large), _load(small), rounds=5)
    work = f"read {_megabytes(large)} of torchair's `.pbtxt`"
    yield Row(work, seconds, "a tenth of it", tenth, at_most=13)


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
        parse = f"ModelDef.FromString(open({str(light)!r}, 'rb').read()[-{len(wire)}:])"
        (ours, _), (bare, _) = best_fresh(_load(light), (_IMPORTS, parse))
        work = f"open a compressed {_megabytes(light)} `.om`, {name}"
        yield Row(work, ours, "the bare binary parse", bare, at_most=12)
