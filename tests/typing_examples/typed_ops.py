"""Typed ops and keys: exact results first, and then one mistake on each line."""

import numpy as np
from typing_extensions import assert_type

import geattr
from geattr import DataType, Graph, OpDef, TensorDef, keys, ops


def results(op: OpDef, file: geattr.ModelFile) -> None:
    conv = assert_type(ops.Conv2D.of(op), ops.Conv2D)
    assert_type(conv.op, OpDef)
    assert_type(conv.strides, list[int])
    assert_type(conv.groups, int)
    assert_type(conv.data_format, str)
    assert_type(ops.Cast.of(op).dst_type, DataType)
    assert_type(ops.MemSet.of(op).dtypes, list[DataType])
    assert_type(ops.Const.of(op).value, TensorDef)
    assert_type(ops.Uniform(from_=1).from_, float)
    assert_type(ops.GetNext.of(op).output_shapes, list[list[int]])
    conv.strides = (1, 1, 1, 1)
    conv.groups = np.int64(2)
    assert_type(conv.strides, list[int])
    for each in file.ops_of(ops.Conv2D):
        assert_type(each, ops.Conv2D)

    holder = geattr.AttrHolder(op)
    assert_type(holder[keys.DATADUMP_ORIGINAL_OP_NAMES], list[str])
    assert_type(geattr.get_op_attr_str(op, keys.KERNELNAME), str)
    holder[keys.KERNELNAME] = "te_conv"


def building(graph: Graph) -> None:
    x = graph.input("x", DataType.FLOAT, [1, 3, 8, 8], "NCHW")
    w = graph.constant("w", np.ones(3))
    conv = graph.add("conv", ops.Conv2D(strides=[1], pads=(0,)), x=x, filter=w, bias=None)
    assert_type(conv, ops.Conv2D)
    graph.output(graph.add("sum", ops.AddN(N=2), x=[conv, conv.output("y")]))


def mistakes(conv: ops.Conv2D, cast: ops.Cast, holder: geattr.AttrHolder, graph: Graph) -> None:
    print(conv.stride)  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue]
    conv.stride = [1]  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue]
    conv.strides = "1,1"  # type: ignore[assignment]  # pyright: ignore[reportAttributeAccessIssue]
    conv.groups = 1.5  # type: ignore[assignment]  # pyright: ignore[reportAttributeAccessIssue]
    cast.dst_type = 1  # type: ignore[assignment]  # pyright: ignore[reportAttributeAccessIssue]
    ops.Conv2D(strides=[1])  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    ops.Conv2D(strides=[1], pads=0)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    ops.Relu(alpha=1.0)  # type: ignore[call-arg]  # pyright: ignore[reportCallIssue]
    ops.Conv2d()  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue]
    ops.Conv2D.of(TensorDef())  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    ops.Conv2D.of("conv1")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    print(keys.KERNEL_NAME)  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue]
    graph.add("relu", ops.Relu(), x="conv1")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
