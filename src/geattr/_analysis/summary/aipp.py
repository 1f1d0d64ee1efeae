"""AIPP, the device's image preprocessing: cropping, colour conversion and normalisation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from geattr._generated import keys
from geattr._generated.ge import SCHEMA
from geattr._generated.ge.messages import AttrDef, OpDef
from geattr._graph import INPUT_TYPES
from geattr._tensors import recorded

_MODES = {0: "undefined", 1: "static", 2: "dynamic"}
_COMMON_IMAGE_FORMATS = {
    0: "UNDEFINED",
    1: "YUV420SP_U8",
    2: "XRGB8888_U8",
    3: "RGB888_U8",
    4: "YUV400_U8",
}
_IMAGE_FORMATS = _COMMON_IMAGE_FORMATS | {
    5: "NC1HWC0DI_FP16",
    6: "NC1HWC0DI_S8",
    7: "ARGB8888_U8",
    8: "YUYV_U8",
    9: "YUV422SP_U8",
    10: "AYUV444_U8",
    11: "RAW10",
    12: "RAW12",
    13: "RAW16",
    14: "RAW24",
    15: "RGB16",
    16: "RGB20",
    17: "RGB24",
    18: "RGB8_IR",
    19: "RGB16_IR",
    20: "RGB24_IR",
}
_MOBILE_IMAGE_FORMATS = _COMMON_IMAGE_FORMATS | {
    5: "ARGB8888_U8",
    6: "YUYV_U8",
    7: "YUV422SP_U8",
    8: "AYUV444_U8",
    9: "BGR888_U8",
    10: "YUV444SP_U8",
    11: "YVU444SP_U8",
}


class AippInfo(NamedTuple):
    """The image preprocessing that is built into a model, for one input."""

    op: str
    """The op that records it: the input itself in a compiled model, and else the Aipp op."""
    settings: dict[str, object]
    """Each setting, by its name in an AIPP configuration file. Modes and formats are names."""
    model_shape: list[int] | None
    """The shape that the network receives after preprocessing, if that is recorded."""


def aipp_of(ops: Iterable[OpDef], *, is_mobile: bool) -> list[AippInfo]:
    """Return the preprocessing of each input that has any."""
    # AippData and AippConfig ops feed an Aipp op its settings, and repeat them.
    found = [op for op in ops if keys.AIPP in op.attr and op.type not in ("AippData", "AippConfig")]
    names = {
        "aipp_mode": _MODES,
        "input_format": _MOBILE_IMAGE_FORMATS if is_mobile else _IMAGE_FORMATS,
    }
    return [
        AippInfo(
            op.name,
            {key: _setting(each.attr[key], names.get(key, {})) for key in sorted(each.attr)},
            recorded(op, keys.INPUT_DIMS),
        )
        for op in [op for op in found if op.type in INPUT_TYPES] or found
        if (each := recorded(op, keys.AIPP)) is not None
    ]


def _setting(attr: AttrDef, names: Mapping[int, str]) -> object:
    kind = SCHEMA.reader.kind_of(attr)
    if kind is None:
        return None
    value = kind.for_printing(kind.read(attr))
    return names.get(value, value) if isinstance(value, int) else value
