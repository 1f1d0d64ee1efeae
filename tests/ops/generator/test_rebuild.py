"""Rebuild a file that GE's own builder wrote, and compare the two with protobuf alone."""

import numpy as np
from google.protobuf.message import Message

import geattr
from geattr import DataType, Graph, ops

# The one op type of the file that our table lacks, as the file's `_ir_*` attributes describe it.
MAT_MUL_V3 = """
REG_OP(MatMulV3)
    .INPUT(x1, "T").INPUT(x2, "T").OPTIONAL_INPUT(bias, "T").OPTIONAL_INPUT(offset_w, "T")
    .OUTPUT(y, "T")
    .ATTR(transpose_x1, Bool, false).ATTR(transpose_x2, Bool, false)
    .ATTR(offset_x, Int, 0).ATTR(opImplMode, Int, 0x1)
    .OP_END_FACTORY_REG(MatMulV3)
"""


def leaves(value, path=""):
    """Yield the path and the value of everything that a message holds."""
    if isinstance(value, Message):
        yield path, "message"
        for field, inner in value.ListFields():
            yield from leaves(inner, f"{path}/{field.name}")
    elif isinstance(value, str | bytes | int | float):
        yield path, value
    else:
        for key, inner in value.items() if hasattr(value, "items") else enumerate(value):
            yield from leaves(inner, f"{path}/{key}")


def attributes_among(differences):
    """Cut each path after its attribute's key. A path that is in no attribute stays whole."""
    parts = [path.partition("/attr/") for path, _ in differences]
    return {before + middle + after.partition("/")[0] for before, middle, after in parts}


def test_the_sample_differs_only_in_known_ways(shared, generate, tmp_path):
    graph = Graph(geattr.GraphDef(name="sample_fused"))
    x = graph.input("input_0", DataType.FLOAT, [4, 8])
    w1, gamma, w2, bias = (
        graph.constant(f"Const_{number}", np.full(size, 8, np.float32))
        for number, size in enumerate([2, 1, 2, 1])
    )
    product = graph.add("MatMulV3_4", generate(MAT_MUL_V3).MatMulV3(), x1=x, x2=w1)
    norm = graph.add("AddRmsNorm_5", ops.AddRmsNorm(), x1=x, x2=product, gamma=gamma)
    fused = graph.add("FusedMatMul_6", ops.FusedMatMul(), x1=norm.output("y"), x2=w2, bias=bias)
    graph.output(fused)
    geattr.ModelFile(graph).save(tmp_path / "ours.air")

    ours, theirs = (
        set(leaves(geattr.ModelDef.FromString(path.read_bytes()).graph[0]))
        for path in (tmp_path / "ours.air", shared / "samples" / "es_fusion_sample.air")
    )
    # We write every default out.
    assert attributes_among(ours - theirs) == {
        *(f"/op/5/attr/{key}" for key in ("transpose_x1", "transpose_x2", "offset_x", "opImplMode")),
        "/op/6/attr/epsilon",
        *(f"/op/7/attr/{key}" for key in ("transpose_x1", "transpose_x2", "enable_hf32", "fused_op_type")),
    }  # fmt: skip
    # GE writes these two, at their defaults, on an optional input that is connected.
    assert attributes_among(theirs - ours) == {
        "/op/7/input_desc/2/attr/placement",
        "/op/7/input_desc/2/attr/shape_range",
    }
