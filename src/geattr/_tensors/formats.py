"""A descriptor's format: the order of its axes, or the way that its data is tiled."""

from __future__ import annotations

from geattr._errors import RangeError, short_repr, suggestion, wrong_type
from geattr._generated import keys
from geattr._generated.ge.attr_map import add_attr_int
from geattr._generated.ge.messages import TensorDescriptor
from geattr._tensors.overrides import recorded

# GE's numbers, with the names that it writes in `layout`.
_NAMES = {
    0: "NCHW",
    1: "NHWC",
    2: "ND",
    3: "NC1HWC0",
    4: "FRACTAL_Z",
    5: "NC1C0HWPAD",
    6: "NHWC1C0",
    7: "FSR_NCHW",
    8: "FRACTAL_DECONV",
    9: "C1HWNC0",
    10: "FRACTAL_DECONV_TRANSPOSE",
    11: "FRACTAL_DECONV_SP_STRIDE_TRANS",
    12: "NC1HWC0_C04",
    13: "FRACTAL_Z_C04",
    14: "CHWN",
    15: "DECONV_SP_STRIDE8_TRANS",
    16: "HWCN",
    17: "NC1KHKWHWC0",
    18: "BN_WEIGHT",
    19: "FILTER_HWCK",
    20: "LOOKUP_LOOKUPS",
    21: "LOOKUP_KEYS",
    22: "LOOKUP_VALUE",
    23: "LOOKUP_OUTPUT",
    24: "LOOKUP_HITS",
    25: "C1HWNCoC0",
    26: "MD",
    27: "NDHWC",
    28: "FRACTAL_ZZ",
    29: "FRACTAL_NZ",
    30: "NCDHW",
    31: "DHWCN",
    32: "NDC1HWC0",
    33: "FRACTAL_Z_3D",
    34: "CN",
    35: "NC",
    36: "DHWNC",
    37: "FRACTAL_Z_3D_TRANSPOSE",
    38: "FRACTAL_ZN_LSTM",
    39: "FRACTAL_Z_G",
    40: "RESERVED",
    41: "ALL",
    42: "NULL",
    43: "ND_RNN_BIAS",
    44: "FRACTAL_ZN_RNN",
    45: "NYUV",
    46: "NYUV_A",
    47: "NCL",
    48: "FRACTAL_Z_WINO",
    49: "C1HWC0",
    50: "FRACTAL_NZ_C0_16",
    51: "FRACTAL_NZ_C0_32",
    52: "FRACTAL_NZ_C0_2",
    53: "FRACTAL_NZ_C0_4",
    54: "FRACTAL_NZ_C0_8",
}
FORMAT_NAMES = tuple(_NAMES.values())
_NUMBERS = {name: number for number, name in _NAMES.items()}
_UNKNOWN_NUMBERS = {f"UNKNOWN_{number}": number for number in range(len(_NAMES), 256)}

# The stored integer packs the format (8 bits), its sub-format (16) and a code for C0 (4).
_SUB_FORMAT_SHIFT, _C0_SHIFT = 8, 24
_MAX_SUB_FORMAT = 0xFFFF


def format_of(desc: TensorDescriptor) -> str:
    """Return the format's name, such as `"NCHW"`, with `:n` after it if it has a sub-format."""
    return _name(recorded(desc, keys.FORMAT_FOR_INT), desc.layout)


def origin_format_of(desc: TensorDescriptor) -> str | None:
    """Return the format before compilation, or `None` if none is recorded."""
    number = recorded(desc, keys.ORIGIN_FORMAT_FOR_INT)
    return _name(number, recorded(desc, keys.ORIGIN_FORMAT) or "") or None


def set_format(desc: TensorDescriptor, name: str) -> None:
    """Set the format by name, in `layout` and in the attribute that overrides it."""
    if not isinstance(name, str):
        raise wrong_type("a format's name", name)
    primary, colon, sub_format = name.partition(":")
    if name == format_of(desc):
        # The number stays, because it may hold a C0 that the name does not say.
        if primary in _NUMBERS:
            desc.layout = name
        return
    number = _NUMBERS.get(primary, _UNKNOWN_NUMBERS.get(primary))
    if number is None:
        near = suggestion(primary, FORMAT_NAMES)
        raise RangeError(f"expected a format's name, found {short_repr(name)}{near}")
    if colon:
        if not _is_sub_format(sub_format):
            expected = f"a sub-format from 0 to {_MAX_SUB_FORMAT}"
            raise RangeError(f"expected {expected}, found {short_repr(sub_format)}")
        number |= int(sub_format) << _SUB_FORMAT_SHIFT
    add_attr_int(desc.attr, keys.FORMAT_FOR_INT, number)
    desc.layout = _name(number, name) if primary in _NUMBERS else "RESERVED"  # As GE writes it.


def primary_format_of(desc: TensorDescriptor) -> str:
    """Return the format's name without its sub-format."""
    return format_of(desc).partition(":")[0]


def groups_of(desc: TensorDescriptor) -> int:
    """Return a convolution weight's number of groups, which GE keeps as the sub-format."""
    sub_format = format_of(desc).partition(":")[2]
    return max(int(sub_format), 1) if _is_sub_format(sub_format) else 1


def recorded_c0_of(desc: TensorDescriptor) -> int | None:
    """Return the length of a tile's last axis, if the format's number says it."""
    code = (recorded(desc, keys.FORMAT_FOR_INT) or 0) >> _C0_SHIFT & 0xF
    return 1 << (code - 1) if code else None


def _is_sub_format(text: str) -> bool:
    return text.isdecimal() and len(text) <= 5 and int(text) <= _MAX_SUB_FORMAT


def _name(number: int | None, text: str) -> str:
    if number is None:
        return text.removeprefix("FORMAT_")
    primary, sub_format = number & 0xFF, number >> _SUB_FORMAT_SHIFT & _MAX_SUB_FORMAT
    name = _NAMES.get(primary) or f"UNKNOWN_{primary}"
    return f"{name}:{sub_format}" if sub_format else name
