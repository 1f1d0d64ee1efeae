"""What the benchmarks work on."""

import random
import sys
from pathlib import Path

import geattr
from support import SHARED


def corpus(name: str) -> Path:
    """Return a real file of the corpus."""
    return _existing(SHARED / "corpus" / name)


def sample(name: str) -> Path:
    """Return a real file of the samples."""
    return _existing(SHARED / "samples" / name)


def _existing(path: Path) -> Path:
    if not path.exists():
        sys.exit(f"{path} is missing; set GEATTR_SHARED to the folder that holds the corpus")
    return path


RESNET = "ge_proto_00017_resnet_fused.txt"

CONV_ATTRS = {
    "strides": [1, 1, 2, 2],
    "pads": [3, 3, 3, 3],
    "dilations": [1, 1, 1, 1],
    "groups": 1,
    "offset_x": 0,
    "data_format": "NCHW",
    "padding": "SAME",
    "alpha": 0.5,
    "use_bias": True,
    "names": ["conv1", "bn_conv1"],
}


def repeated_resnet(copies: int) -> geattr.ModelDef:
    """Return a graph of renamed copies of a real one, as a model of many like layers is."""
    ops = geattr.load(corpus(RESNET)).model.graph[0].op
    model = geattr.ModelDef(graph=[{"name": "big"}])
    for copy in range(copies):
        for op in ops:
            model.graph[0].op.append(op)
            new = model.graph[0].op[-1]
            new.name, new.id = f"block{copy}/{op.name}", len(model.graph[0].op)
            for names in (new.input, new.input_name, new.src_name, new.dst_name):
                names[:] = [name and f"block{copy}/{name}" for name in names]
    return model


def varied(op_count: int, seed: int = 0) -> geattr.ModelDef:
    """Return a chain of ops with random values, in which few blocks repeat."""
    dice = random.Random(seed)
    model = geattr.ModelDef(graph=[{"name": "varied"}])
    for number in range(op_count):
        op = model.graph[0].op.add(name=f"layer{number}/op", type=f"Type{number % 40}")
        op.input.append(f"layer{number - 1}/op:0" if number else "")
        op.attr["axis"].i = dice.randrange(10**9)
        op.attr["scale"].f = dice.random()
        op.attr["kernel"].s = dice.randbytes(12).hex().encode()
        op.attr["sizes"].list.val_type = 2
        op.attr["sizes"].list.i.extend(dice.randrange(10**6) for _ in range(4))
        dims = [dice.randrange(1, 2000) for _ in range(4)]
        op.output_desc.add(dtype=2, layout="NCHW", shape={"dim": dims}, size=dice.randrange(10**9))
    return model


def with_weights(op_count: int, size: int) -> geattr.ModelDef:
    """Return constants of random bytes, which a dump holds as long octal-escaped strings."""
    dice = random.Random(0)
    model = geattr.ModelDef(graph=[{"name": "weights"}])
    for number in range(op_count):
        op = model.graph[0].op.add(name=f"weight{number}", type="Const")
        op.attr["value"].t.data = dice.randbytes(size)
    return model


def saved(model: geattr.ModelDef, path: Path) -> Path:
    """Save a model, and return the path."""
    geattr.ModelFile(model).save(path)
    return path
