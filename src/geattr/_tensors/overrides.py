"""Optional attributes, and those that GE reads instead of a descriptor's own fields."""

from __future__ import annotations

from typing import TypeVar

from geattr._generated.ge.messages import GraphDef, ModelDef, NamedAttrs, OpDef, TensorDescriptor
from geattr.runtime import Kind

_T = TypeVar("_T")

OVERRIDES = {
    "dtype": "__tensor_desc_data_type__",
    "layout": "format_for_int",
    "size": "size",
    "weight_size": "weight_size",
    "reuse_input": "reuse_input",
    "output_tensor": "output_tensor",
    "device_type": "device_type",
    "input_tensor": "input_tensor",
    "real_dim_cnt": "real_dim_cnt",
    "reuse_input_index": "reuse_input_index",
    "data_offset": "data_offset",
    "cmps_size": "cmps_size",
    "cmps_tab": "cmps_tab",
    "cmps_tab_offset": "cmps_tab_offset",
}
"""For each field of a descriptor that an attribute overrides, that attribute's key."""


def recorded(
    owner: TensorDescriptor | OpDef | GraphDef | ModelDef | NamedAttrs, key: str, kind: Kind[_T]
) -> _T | None:
    """Return an attribute as GE reads an optional one: one of another kind counts as missing."""
    attrs = owner.attr
    return kind.read(attrs[key]) if key in attrs and kind.holds(attrs[key]) else None
