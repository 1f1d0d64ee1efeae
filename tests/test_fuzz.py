"""Our parsers on damaged copies of our own fixtures: only our own errors may come out.

`GEATTR_FUZZ_INPUTS` sets how many inputs each parser gets.
"""

import os
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import geattr
from geattr import GeAttrError, tile
from om_builder import VERSION_1, compressed, container, field
from support import EXAMPLE, ROOT, assert_agrees_with_protobuf, parse, wire

MODEL = parse(geattr.ModelDef, EXAMPLE.read_bytes())
SMALL = wire(parse(geattr.ModelDef, "graph { name: 'g' op { name: 'a' type: 'Const' attr { key: 'value' value { t { desc { data_offset: 1 weight_size: 2 } } } } } }"))  # fmt: skip


def use_file(path, data):
    path.write_bytes(data)
    with suppress(GeAttrError):
        file = geattr.load(path)
        assert file.model.graph
        assert geattr.diff(file, file) == []
        geattr.summarize(file)
        geattr.check(file)


def use_compressed(path, data):
    use_file(path, container([(0, data)]))


def use_path(_, data):
    path = data.decode("utf-8", "surrogateescape")
    model = geattr.ModelDef.FromString(wire(MODEL))
    with suppress(GeAttrError):
        geattr.hasattr_(model, path)
        assert model == MODEL
        geattr.set_from_text(model, path, "1")


def use_json(_, data):
    for cls in (geattr.AttrHolder, tile.AttrHolder):
        with suppress(GeAttrError):
            holder = cls.from_json(data)
            holder.dump_text()
            text = holder.dump_json()
            assert cls.from_json(text).dump_json() == text


TARGETS = {
    "container": (
        use_file,
        [
            container([(1, b"abc"), (0, SMALL)], [(0, SMALL)]),
            container([(0, SMALL)], version=VERSION_1, wide=False, model_type=3),
            container([(0, SMALL), (7, field(3, container([(0, SMALL)])))], model_type=3),
        ],
    ),
    "expansion": (use_compressed, [wire(compressed(MODEL))]),
    "text": (assert_agrees_with_protobuf, [EXAMPLE.read_bytes()]),
    "path": (use_path, [rb'graph[0].op["conv\x31"].attr["strides"][-1]', b"graph[0].op[1].attr['value'].desc.dtype"]),
    "json": (use_json, [(ROOT / "tests/stored" / name).read_bytes() for name in ("holder.json", "tile.json")]),
}  # fmt: skip

TOKENS = [bytes([byte]) for byte in b'\0\1\x7f\x80\xff\n "\\#:,.-[]{}19'] + [
    b"\xff" * 8,
    b"null",
    b"\\ud800",
]
edits = st.lists(
    st.tuples(st.integers(0, 9999), st.integers(0, 4), st.sampled_from(TOKENS) | st.binary(max_size=4), st.booleans()),
    min_size=1,
    max_size=4,
)  # fmt: skip


@pytest.mark.filterwarnings("ignore:.*invalid.*escape")  # From protobuf's text parser.
@pytest.mark.parametrize("target", TARGETS)
@settings(
    max_examples=int(os.environ.get("GEATTR_FUZZ_INPUTS", 300)),
    suppress_health_check=list(HealthCheck),
)
@given(seed=st.integers(0, 5), edits=edits)
def test_only_our_errors_come_out(tmp_path, target, seed, edits):
    use, samples = TARGETS[target]
    data = bytearray(samples[seed % len(samples)])
    for position, removed, inserted, keep_size in edits:
        start = position * 7919 % (len(data) + 1)  # Hypothesis favours small numbers.
        data[start : start + (len(inserted) if keep_size else removed)] = inserted
    use(tmp_path / "input", bytes(data))
