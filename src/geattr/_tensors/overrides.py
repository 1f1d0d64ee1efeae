"""Optional attributes, and those that GE reads instead of a descriptor's own fields."""

from __future__ import annotations

from typing import TypeAlias, TypeVar, cast, overload

from geattr._generated import keys
from geattr._generated.ge.messages import GraphDef, ModelDef, NamedAttrs, OpDef, TensorDescriptor
from geattr.runtime import Kind
from geattr.runtime.ops import Key

_T = TypeVar("_T")
_Owner: TypeAlias = "TensorDescriptor | OpDef | GraphDef | ModelDef | NamedAttrs"

OVERRIDES: dict[str, str] = {
    "dtype": keys.TENSOR_DESC_DATA_TYPE,
    "layout": keys.FORMAT_FOR_INT,
    "size": keys.SIZE,
    "weight_size": keys.WEIGHT_SIZE,
    "reuse_input": "reuse_input",
    "output_tensor": "output_tensor",
    "device_type": "device_type",
    "input_tensor": "input_tensor",
    "real_dim_cnt": "real_dim_cnt",
    "reuse_input_index": "reuse_input_index",
    "data_offset": keys.DATA_OFFSET,
    "cmps_size": "cmps_size",
    "cmps_tab": "cmps_tab",
    "cmps_tab_offset": "cmps_tab_offset",
}
"""For each field of a descriptor that an attribute overrides, that attribute's key."""


@overload
def recorded(owner: _Owner, key: Key[_T]) -> _T | None: ...
@overload
def recorded(owner: _Owner, key: str, kind: Kind[_T]) -> _T | None: ...
def recorded(owner: _Owner, key: str, kind: Kind[_T] | None = None) -> _T | None:
    """Return an attribute as GE reads an optional one: one of another kind counts as missing."""
    attrs = owner.attr
    if key not in attrs:
        return None
    kind = kind or cast("Key[_T]", key).kind
    return kind.read(attrs[key]) if kind.holds(attrs[key]) else None
