"""Read and set attributes of the example graph, and save the result: retune.py OUT."""

import sys
from dataclasses import dataclass
from pathlib import Path

import geattr


@dataclass
class ConvAttrs:
    strides: list[int]
    data_format: str = "NCHW"
    groups: int = 1


file = geattr.load(Path(__file__).with_name("tiny_net.txt"))
for op in file.ops():
    if op.type == "Conv2D":
        print(op.name, geattr.read_attrs(op, ConvAttrs))
        geattr.set_op_attr_list_int(op, "dilations", [1, 1, 1, 1])
file.save(sys.argv[1])
