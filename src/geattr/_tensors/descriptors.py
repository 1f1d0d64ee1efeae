"""What GE takes a tensor descriptor to say, once the attributes that override it are applied."""

from __future__ import annotations

import math
from typing import Any

from geattr._data_type import DataType
from geattr._errors import RangeError, short_repr, suggestion, wrong_type
from geattr._generated.ge import messages
from geattr._generated.ge.attr_map import add_attr_int
from geattr._generated.ge.kinds import BOOL, INT, STR
from geattr._generated.ge.messages import TensorDescriptor
from geattr.runtime import Kind, T

_MAX_RANK = 1000  # The product of many more dimensions would take very long.
_EARLY_PADDING = 32

_LEGACY_TYPE = "__tensor_desc_data_type__"
_LEGACY_TYPES = {13: DataType.DUAL, 33: DataType.COMPLEX32} | {
    n: DataType(n) for n in range(14, 23)
}

_FROM_PROTO = {
    number: DataType[name.removeprefix("DT_")]
    for name, number in messages.DataType.items()
    if name.removeprefix("DT_") in DataType.__members__
}
_TO_PROTO = {data_type: number for number, data_type in _FROM_PROTO.items()}
_TYPE_NAMES = {f"DT_{data_type.name}": data_type for data_type in DataType} | {
    "DT_BFLOAT16": DataType.BF16,
    "DT_FLOAT32": DataType.FLOAT,
}

# In the order of ge::Format.
_FORMATS = """
    NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1C0HWPAD NHWC1C0 FSR_NCHW FRACTAL_DECONV C1HWNC0
    FRACTAL_DECONV_TRANSPOSE FRACTAL_DECONV_SP_STRIDE_TRANS NC1HWC0_C04 FRACTAL_Z_C04 CHWN
    DECONV_SP_STRIDE8_TRANS HWCN NC1KHKWHWC0 BN_WEIGHT FILTER_HWCK
    LOOKUP_LOOKUPS LOOKUP_KEYS LOOKUP_VALUE LOOKUP_OUTPUT LOOKUP_HITS C1HWNCoC0 MD NDHWC FRACTAL_ZZ
    FRACTAL_NZ NCDHW DHWCN NDC1HWC0 FRACTAL_Z_3D CN NC DHWNC FRACTAL_Z_3D_TRANSPOSE FRACTAL_ZN_LSTM
    FRACTAL_Z_G RESERVED ALL NULL ND_RNN_BIAS FRACTAL_ZN_RNN NYUV NYUV_A NCL FRACTAL_Z_WINO C1HWC0
    FRACTAL_NZ_C0_16 FRACTAL_NZ_C0_32
""".split()

_LEGACY_FIELDS = """
    size weight_size reuse_input output_tensor device_type input_tensor real_dim_cnt
    reuse_input_index data_offset cmps_size cmps_tab cmps_tab_offset
""".split()

OVERRIDES = {"dtype": _LEGACY_TYPE, "layout": "format_for_int"} | {n: n for n in _LEGACY_FIELDS}
"""For each field that an attribute overrides, that attribute's key."""


def recorded(holder: Any, key: str, kind: Kind[T]) -> T | None:
    """Return an attribute as GE reads an optional one: one of another kind counts as missing."""
    attrs = holder.attr
    return kind.read(attrs[key]) if key in attrs and kind.holds(attrs[key]) else None


def data_type_of(desc: TensorDescriptor) -> DataType:
    """Return the data type. `desc.dtype` is in another numbering, and can be overridden."""
    if (legacy := recorded(desc, _LEGACY_TYPE, INT)) is not None:
        return _LEGACY_TYPES.get(legacy, DataType.UNDEFINED)
    if desc.dtype in _FROM_PROTO:
        return _FROM_PROTO[desc.dtype]
    # From INT4 on, each new type is one higher in GE's numbering than in the proto's.
    return DataType(desc.dtype + 1 if desc.dtype > 0 else desc.dtype)


def set_data_type(desc: TensorDescriptor, data_type: DataType) -> None:
    """Set the data type, and remove the attribute that would override it."""
    if not isinstance(data_type, DataType):
        raise wrong_type("a DataType", data_type)
    if data_type not in _TO_PROTO and not max(_TO_PROTO) < data_type <= 2**31:
        raise RangeError(f"a descriptor cannot hold the data type {data_type.name}")
    desc.dtype = messages.DataType.ValueType(_TO_PROTO.get(data_type, data_type - 1))
    if _LEGACY_TYPE in desc.attr:
        del desc.attr[_LEGACY_TYPE]


def origin_data_type_of(desc: TensorDescriptor) -> DataType:
    """Return the data type before compilation, or `UNDEFINED` if none is recorded."""
    return _TYPE_NAMES.get(recorded(desc, "origin_data_type", STR) or "", DataType.UNDEFINED)


def shape_of(desc: TensorDescriptor) -> list[int]:
    """Return the dimensions. -1 is an unknown one, `[-2]` an unknown rank, and `[]` a scalar."""
    return desc.shape.dim[:]


def data_size_of(desc: TensorDescriptor) -> int | None:
    """Return how many bytes the shape and type call for, or `None` if they leave it open."""
    shape, bits = shape_of(desc), data_type_of(desc).bits
    if bits is None or min(shape, default=0) < 0 or len(shape) > _MAX_RANK:
        return None
    return (math.prod(shape) * bits + 7) // 8


def stored_shape(desc: TensorDescriptor, size: int) -> list[int] | None:
    """Return the shape that `size` bytes of data have, or `None` if they do not fit the descriptor.

    Early compilers tiled the data for the device, but left the NCHW shape in its descriptor.
    """
    shape, bits = shape_of(desc), data_type_of(desc).bits
    if len(shape) == 4 and bits in (8, 16, 32) and min(shape) > 0:
        n, c, h, w = shape
        c0 = 32 if bits == 8 else 16
        c1 = -(-c // c0)
        tiled = {
            "NC1HWC0": [n, c1, h, w, c0],
            "FRACTAL_Z": None if h == 16 else [c1 * h * w, -(-n // 16), 16, c0],
        }.get(format_of(desc))
        if tiled and size - math.prod(tiled) * bits // 8 in (0, _EARLY_PADDING):
            return tiled
    return shape if size == data_size_of(desc) else None


def origin_shape_of(desc: TensorDescriptor) -> list[int] | None:
    """Return the shape before compilation, or `None` if none is recorded."""
    stored = "origin_shape" in desc.attr
    initialized = recorded(desc, "origin_shape_initialized", BOOL)
    if not (stored if initialized is None else initialized):
        return None
    return desc.attr["origin_shape"].list.i[:] if stored else []  # GE ignores this list's tag.


def format_of(desc: TensorDescriptor) -> str:
    """Return the format's name, such as `"NCHW"`, with `:n` after it if it has a sub-format."""
    return _format_name(recorded(desc, "format_for_int", INT), desc.layout)


def set_format(desc: TensorDescriptor, name: str) -> None:
    """Set the format by name, in `layout` and in the attribute that overrides it."""
    if not isinstance(name, str):
        raise wrong_type("a format's name", name)
    if name != format_of(desc):  # A name does not say the C0 that the number may hold.
        primary, colon, sub = name.partition(":")
        if primary not in _FORMATS:
            near = suggestion(primary, _FORMATS)
            raise RangeError(f"expected a format's name, found {short_repr(name)}{near}")
        if colon and not (sub.isdecimal() and len(sub) < 6 and int(sub) < 2**16):
            raise RangeError(f"expected a sub-format from 0 to 65535, found {short_repr(sub)}")
        add_attr_int(desc.attr, "format_for_int", _FORMATS.index(primary) | int(sub or 0) << 8)
    desc.layout = name


def origin_format_of(desc: TensorDescriptor) -> str | None:
    """Return the format before compilation, or `None` if none is recorded."""
    number = recorded(desc, "origin_format_for_int", INT)
    return _format_name(number, recorded(desc, "origin_format", STR) or "") or None


def _format_name(number: int | None, text: str) -> str:
    if number is None:
        return text.removeprefix("FORMAT_")
    primary, sub = number & 0xFF, number >> 8 & 0xFFFF
    name = _FORMATS[primary] if primary < len(_FORMATS) else f"UNKNOWN_{primary}"
    return f"{name}:{sub}" if sub else name
