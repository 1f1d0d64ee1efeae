"""Our parsers on damaged copies of our own fixtures.

A parser may refuse an input, with one of our own errors. What it accepts must then work: it can be
summed up, checked, compared, saved and loaded again. `GEATTR_FUZZ_INPUTS` sets how many inputs each
parser gets.
"""

import os
import random
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest
from google import protobuf
from google.protobuf import text_format

import geattr
from geattr import FormatError, GeAttrError, tile
from om_builder import VERSION_1, compressed, container, field
from support import EXAMPLE, ROOT, assert_agrees_with_protobuf, parse, printed, wire
from view_builder import atc_json, torchair_pbtxt

MODEL = parse(geattr.ModelDef, EXAMPLE.read_bytes())
SMALL = parse(
    geattr.ModelDef,
    r"""
    name: "small"
    graph {
      name: "g"
      op {
        name: "w" type: "Const"
        attr { key: "value" value { t { desc { dtype: DT_INT8 shape { dim: 2 } } data: "\001\"" } } }
        output_desc { name: "y" dtype: DT_INT8 }
      }
      op {
        name: "a" type: "Relu" input: "w:0" input: "w:-1" id: 1
        attr { key: "f" value { f: 0.5 } }
        attr { key: "l" value { list { s: "x" s: "\\y" val_type: VT_LIST_STRING } } }
        input_desc { name: "x" attr { key: "b" value { b: true } } }
      }
    }
    """,
)
MERGED = wire(parse(geattr.ModelDef, "graph { name: 'g' op { name: 'a' type: 'Const' attr { key: 'value' value { t { desc { data_offset: 1 weight_size: 2 } } } } } }"))  # fmt: skip


def use_file(path, data):
    path.write_bytes(data)
    try:
        file = geattr.load(path)
    except FormatError:
        return False
    geattr.summarize(file)
    geattr.check(file)
    assert all(change.kind == "unknown" for change in geattr.diff(file, geattr.load(path)))
    if file.model.graph[0].op:  # Without one, it may be taken for another program's protobuf.
        copy = path.with_suffix(".air")
        file.save(copy, model=0, weights=False, drop_unknown=True)
        assert printed(geattr.load(copy).model) == printed(file.model)
    return True


def use_compressed(path, data):
    return use_file(path, container([(0, data)]))


def use_text(path, data):
    assert_agrees_with_protobuf(path, data)
    return use_file(path, data)


def use_path(_, data):
    path = data.decode("utf-8", "surrogateescape")
    model = geattr.ModelDef.FromString(wire(MODEL))
    try:
        found = geattr.hasattr_(model, path)
    except GeAttrError:
        found = False
    if found:
        geattr.getattr_(model, path)
    assert model == MODEL
    try:
        geattr.set_from_text(model, path, "1")
    except GeAttrError:
        assert model == MODEL
        return False
    assert geattr.hasattr_(model, path)
    return True


def use_holder_json(_, data):
    accepted = False
    for cls in (geattr.AttrHolder, tile.AttrHolder):
        try:
            holder = cls.from_json(data)
        except GeAttrError:
            continue
        accepted = True
        holder.dump_text()
        text = holder.dump_json()
        assert cls.from_json(text).dump_json() == text
    return accepted


class Target(NamedTuple):
    use: Callable[[Path, bytes], bool]
    """Puts one input through a parser, and returns whether it was accepted."""
    samples: list[bytes]


TARGETS = {
    "container": Target(
        use_file,
        [
            container([(1, b"abc"), (0, MERGED)], [(0, MERGED)]),
            container([(0, MERGED)], version=VERSION_1, wide=False, model_type=3),
            container([(0, MERGED), (7, field(3, container([(0, MERGED)])))], model_type=3),
        ],
    ),
    "expansion": Target(use_compressed, [wire(compressed(MODEL)), wire(compressed(SMALL))]),
    "text": Target(
        use_text,
        [
            printed(SMALL).encode(),
            printed(SMALL.graph[0]).encode(),
            text_format.MessageToString(SMALL, pointy_brackets=True, use_short_repeated_primitives=True).encode(),
            b'graph: [{ op: [{ name: "a" "b"\n"c", input: ["x", \'y\']; }, < id: 0x1 >] }] # end\n',
        ],
    ),
    "path": Target(use_path, [rb'graph[0].op["conv\x31"].attr["strides"][-1]', b"graph[0].op[1].attr['value'].desc.size"]),
    "holder_json": Target(use_holder_json, [(ROOT / "tests/stored" / name).read_bytes() for name in ("holder.json", "tile.json")]),
    "atc_json": Target(use_file, [atc_json(SMALL, indent=None).encode()]),
    "torchair": Target(use_file, [torchair_pbtxt(SMALL.graph[0]).encode()]),
}  # fmt: skip

PIECES = [bytes([byte]) for byte in b"\0\1\x7f\x80\xff\n \"'\\#:,;.-[]{}<>19"]
PIECES += [b"", b"\xff" * 8, b"9" * 20, b"null", b"true", b"[]", b"{}", b"\\ud800"]


def damaged(sample, dice):
    """Return a sample in which a few stretches are overwritten, replaced or copied."""
    data = bytearray(sample)
    for _ in range(dice.choice([1, 1, 2, 4])):
        start, source = dice.randint(0, len(data)), dice.randint(0, len(data))
        copied = data[source : source + dice.randint(1, 30)]
        new = dice.choice([dice.choice(PIECES), dice.randbytes(dice.randint(1, 2)), copied])
        data[start : start + dice.choice([len(new), 0, dice.randint(1, 4)])] = new
    return bytes(data)


@pytest.mark.filterwarnings("ignore:.*invalid.*escape")  # Protobuf's way with `\q`, and so ours.
@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_is_refused_or_works(tmp_path, name):
    if name in ("container", "expansion") and protobuf.__version__.startswith("4.21."):
        pytest.skip("protobuf 4.21 itself crashes on some damaged map entries")
    use, samples = TARGETS[name]
    path, dice = tmp_path / "input", random.Random(name)
    assert all(use(path, sample) for sample in samples)
    outcomes = set()
    for _ in range(int(os.environ.get("GEATTR_FUZZ_INPUTS", 300))):
        data = damaged(dice.choice(samples), dice)
        try:
            outcomes.add(use(path, data))
        except Exception as error:
            raise AssertionError(f"failed on {data!r}") from error
    assert outcomes == {True, False}
