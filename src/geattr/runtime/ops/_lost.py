"""Telling when an attribute's absence says nothing about its value."""

from __future__ import annotations

from geattr._generated.ge import OpDef

# `geattr.keys` is built on this package, so these are spelled out.
_FUSED_FROM = "_datadump_original_op_names"
_COMPILER_MARKS = (
    "imply_type",
    "_fe_imply_type",
    "tvm_magic",
    # Mobile and early compilers, whose op types also declare other attributes, write these.
    "original_op_names",
    "inferred_format",
)


def may_have_lost_attributes(op: OpDef) -> bool:
    """Return whether the op was fused or compiled, either of which can drop its attributes."""
    attrs = op.attr
    if _FUSED_FROM in attrs and len(attrs[_FUSED_FROM].list.s) > 1:
        return True
    # Only a compiler gives an op memory offsets, and the earliest ones left no other mark.
    return bool(op.output_i or op.input_i) or any(map(attrs.__contains__, _COMPILER_MARKS))


def why_no_default(op: OpDef, key: str) -> str | None:
    """Say why the declared default may not be the value of an attribute that the op lacks."""
    if (op.type, key) == ("Data", "index"):
        return "GE numbers an input that has no index by its place in the graph"
    if may_have_lost_attributes(op):
        return "this op was fused or compiled, which can drop attributes"
    return None
