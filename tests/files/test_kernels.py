"""Listing and extracting kernels."""

import os
import re
from pathlib import Path

import pytest

import geattr
from geattr import FormatError, ModelDef
from om_builder import container, kernel_store, write_sparse
from support import EXAMPLE, parse, wire, words


def model_of(**ops):
    model = ModelDef()
    graph = model.graph.add(name="main")
    for name, attrs in ops.items():
        geattr.AttrHolder(graph.op.add(name=name)).update(attrs)
    return model


def bytes_read():
    return int(re.search(r"rchar: (\d+)", Path("/proc/self/io").read_text())[1])


def listed(file):
    return [(k.name, [op.name for op in k.ops], k.data) for k in file.kernels()]


@pytest.mark.parametrize(
    "name",
    [
        "corpus/atc_1.75_vanillacnn.om",
        "corpus/cann5.0.4_310_tf_vae.om",
        "corpus/cann7.0_910b_singleop_gemm.om",
        "samples/modelbox_2d_2048.om",
    ],
)
def test_each_real_kernel_defines_the_function_that_its_ops_name(shared, name):
    file = geattr.load(shared / name)
    kernels = file.kernels()
    for kernel in kernels:
        assert kernel.data.startswith(b"\x7fELF")
        assert b"\0%b\0" % kernel.name.encode() in kernel.data
    records = len(re.findall(rb"\xfd\x6e\x77\x5d", (shared / name).read_bytes()))
    assert sum(len(kernel.ops) for kernel in kernels) == records


def test_the_op_of_a_kernel_in_an_error_log(corpus, run):
    [row] = run("kernels", corpus / "cann5.0.4_310_tf_vae.om", "te_cast_15bf*", "--json")
    assert (row["ops"], row["size"], row["file"]) == (["trans_Cast_35"], 1728, None)


def test_every_way_to_name_a_kernel(written):
    model = model_of(
        old={"old_kernelname": "f"},
        same={"same_kernelname": "f"},
        differs={"differs_kernelname": "f"},
        new={"_kernelname": "g", "_atomic_kernelname": "clear", "_atomic_tbe_kernel_name": "c"},
        loaded={"_kernelname": "g2", "_tbe_kernel_name_for_load": "key"},
        mixed={"_kernel_names_prefix": ["_aic"], "_aic_tbe_kernel_name": "cube"},
        threads={"_thread_kernelname": ["t", "t"], "_thread_tbe_kernel_name": ["t0", "t0"]},
        cpu1={"kernelSo": "lib.so"},
        cpu2={"kernelSo": "lib.so"},
        absent={"_kernelname": "nowhere"},
    )
    binaries = {"old": "1", "same": "1", "differs": "2", "g": "3", "c": "4", "key": "5"}
    binaries |= {"cube": "6", "t0": "7", "unused": "8"}
    store = kernel_store(*((k.encode(), v.encode()) for k, v in binaries.items()), (b"g", b"late"))
    partitions = [(0, wire(model)), (3, store), (4, kernel_store((b"cpu2", b"9")))]
    assert listed(geattr.load(written(container(partitions)))) == [
        ("f", ["old", "same"], b"1"),
        ("f", ["differs"], b"2"),
        ("g", ["new"], b"3"),
        ("clear", ["new"], b"4"),
        ("g2", ["loaded"], b"5"),
        ("cube", ["mixed"], b"6"),
        ("t", ["threads"], b"7"),
        ("lib.so", ["cpu1", "cpu2"], b"9"),
        ("unused", [], b"8"),
    ]
    names = [geattr.kernel_names(op) for op in model.graph[0].op]
    assert (names[3], names[6], names[9]) == (["g", "clear"], ["t"], ["nowhere"])


def test_a_dynamic_model_has_its_kernels_in_its_parts(written):
    part = model_of(a={"_kernelname": "f"})
    root = parse(ModelDef, "graph { name: 'root' }")
    root.graph.extend(part.graph)
    tables = [[(0, wire(m)), (3, kernel_store((b"f", b)))] for m, b in ((root, b"R"), (part, b"P"))]
    file = geattr.load(written(container(*tables)))
    assert listed(file) == [("f", ["a"], b"P"), ("f", [], b"R")]
    assert file.kernels()[0].ops[0] is file.op("a")


def test_a_dump_holds_kernels_in_its_ops(tmp_path, run):
    model = model_of(a={"a_kernelname": "f", "_tbe_kernel_name": "a", "_tbe_kernel_buffer": b"elf"})
    geattr.ModelFile(model).save(tmp_path / "dump.txt")
    assert words(run("kernels", tmp_path / "dump.txt")) == ["KERNEL BYTES OPS", "f 3 a"]
    assert run("kernels", EXAMPLE, "--json") == []
    run("kernels", tmp_path / "dump.txt", "g*", status=1, error="kernel 'g*': not found")


def test_a_4_gb_model_is_listed_without_reading_its_weights(tmp_path):
    partitions = [(0, wire(model_of(a={"_kernelname": "f"}))), (3, kernel_store((b"f", b"elf")))]
    path = write_sparse(tmp_path / "big.om", partitions, 4 * 10**9)
    before = bytes_read()
    assert listed(geattr.load(path)) == [("f", ["a"], b"elf")]
    assert bytes_read() - before < 10**7


@pytest.mark.parametrize("damage", [lambda s: s[:-1], lambda s: s + s[:4], lambda s: b"x" + s[1:]])
def test_a_damaged_store_is_named(model, written, damage):
    file = geattr.load(
        written(container([(0, wire(model)), (3, damage(kernel_store((b"f", b"1"))))]))
    )
    with pytest.raises(FormatError, match="no whole kernel at byte"):
        file.kernels()


def test_extracted_files_stay_in_the_folder_and_apart(model, written, tmp_path, run):
    names = [
        b"../up",
        b"/abs",
        b"..",
        b"",
        b"a\0b",
        b"A/b",
        b"a_b.2",
        b"\xff",
        b"x" * 999,
        b"C:\\x",
    ]
    store = kernel_store(*((name, bytes([n])) for n, name in enumerate(names)))
    path, folder = written(container([(0, wire(model)), (3, store)])), tmp_path / "out"
    for _ in range(2):
        rows = run("kernels", path, "-o", folder, "--json")
    files = [folder / os.path.relpath(row["file"], folder) for row in rows]
    assert sorted(tmp_path.rglob("*")) == sorted([path, folder, *files])
    assert [file.read_bytes() for file in files] == [bytes([n]) for n in range(len(names))]
    assert len({file.name.lower() for file in folder.iterdir()}) == len(names)


@pytest.mark.parametrize("link", [False, True])
def test_extraction_replaces_nothing_and_follows_no_link(model, written, tmp_path, link):
    store = kernel_store((b"f", b"1"), (b"g", b"2"))
    kernels = geattr.load(written(container([(0, wire(model)), (3, store)]))).kernels()
    mine = written(b"mine", "out/g.o")
    if link:
        mine.unlink()
        mine.symlink_to(tmp_path / "elsewhere")
    with pytest.raises(FormatError, match="already there"):
        geattr.save_kernels(kernels, tmp_path / "out")
    assert list((tmp_path / "out").iterdir()) == [mine]
