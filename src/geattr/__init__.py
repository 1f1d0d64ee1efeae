"""Typed attributes for Ascend Graph Engine IR, in pure Python, with no CANN install."""

from importlib import import_module
from typing import TYPE_CHECKING

from geattr._data_type import DataType
from geattr._errors import (
    AmbiguousNameError,
    FormatError,
    GeAttrError,
    ItemIndexError,
    KindError,
    MissingError,
    MissingFieldError,
    PathSyntaxError,
    RangeError,
    RecordError,
)
from geattr._generated import ge as _ge
from geattr._generated.ge import *

# These are imported on first use, which keeps `import geattr` quick.
_MODULES = ("domi", "tile")
_NAMES_BY_LAYER = {
    "_tensors": [
        "data_type_of",
        "format_of",
        "origin_data_type_of",
        "origin_format_of",
        "origin_shape_of",
        "set_data_type",
        "set_format",
        "shape_of",
    ],
    "_holders": ["AttrHolder"],
    "_paths": ["delattr_", "getattr_", "hasattr_", "setattr_"],
    "_records": ["IntWidth", "from_named_attrs", "read_attrs", "to_named_attrs", "write_attrs"],
    "_graph": ["Edge", "Graph", "PlacedGraph", "SelectedOp"],
    "_formats": ["Header", "Partition"],
    "_files": ["ModelFile", "load"],
    "_analysis": [
        "Change",
        "Count",
        "Finding",
        "GraphInfo",
        "OpInfo",
        "Summary",
        "TensorInfo",
        "check",
        "count_ops",
        "describe_op",
        "diff",
        "select_ops",
        "summarize",
    ],
    "_editing": ["set_from_text"],
}

if TYPE_CHECKING:
    from geattr import domi as domi
    from geattr import tile as tile
    from geattr._analysis import (
        Change,
        Count,
        Finding,
        GraphInfo,
        OpInfo,
        Summary,
        TensorInfo,
        check,
        count_ops,
        describe_op,
        diff,
        select_ops,
        summarize,
    )
    from geattr._editing import set_from_text
    from geattr._files import ModelFile, load
    from geattr._formats import Header, Partition
    from geattr._graph import Edge, Graph, PlacedGraph, SelectedOp
    from geattr._holders import AttrHolder
    from geattr._paths import delattr_, getattr_, hasattr_, setattr_
    from geattr._records import IntWidth, from_named_attrs, read_attrs, to_named_attrs, write_attrs
    from geattr._tensors import (
        data_type_of,
        format_of,
        origin_data_type_of,
        origin_format_of,
        origin_shape_of,
        set_data_type,
        set_format,
        shape_of,
    )
else:

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return import_module(f"geattr.{name}")
        for layer, names in _NAMES_BY_LAYER.items():
            if name in names:
                globals()[name] = getattr(import_module(f"geattr.{layer}"), name)
                return globals()[name]
        for layer in _NAMES_BY_LAYER if name[:1] != "_" else ():
            if name in import_module(f"geattr.{layer}").__all__:
                return getattr(import_module(f"geattr.{layer}"), name)
        raise AttributeError(f"module 'geattr' has no attribute {name!r}", name=name)

    def __dir__() -> list[str]:
        return sorted([*__all__, *_MODULES])


__all__ = [
    "AmbiguousNameError",
    "AttrHolder",
    "Change",
    "Count",
    "DataType",
    "Edge",
    "Finding",
    "FormatError",
    "GeAttrError",
    "Graph",
    "GraphInfo",
    "Header",
    "IntWidth",
    "ItemIndexError",
    "KindError",
    "MissingError",
    "MissingFieldError",
    "ModelFile",
    "OpInfo",
    "Partition",
    "PathSyntaxError",
    "PlacedGraph",
    "RangeError",
    "RecordError",
    "SelectedOp",
    "Summary",
    "TensorInfo",
    "check",
    "count_ops",
    "data_type_of",
    "delattr_",
    "describe_op",
    "diff",
    "format_of",
    "from_named_attrs",
    "getattr_",
    "hasattr_",
    "load",
    "origin_data_type_of",
    "origin_format_of",
    "origin_shape_of",
    "read_attrs",
    "select_ops",
    "set_data_type",
    "set_format",
    "set_from_text",
    "setattr_",
    "shape_of",
    "summarize",
    "to_named_attrs",
    "write_attrs",
]
__all__ += _ge.__all__
