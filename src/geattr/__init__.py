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
_MODULES = ("domi", "keys", "ops", "tile")
_NAMES_BY_LAYER = {
    "runtime.ops": ["Key", "OpView", "Output", "may_have_lost_attributes"],
    "_tensors": [
        "data_size_of",
        "data_type_of",
        "format_of",
        "is_dynamic",
        "origin_data_type_of",
        "origin_format_of",
        "origin_shape_of",
        "set_data_type",
        "set_format",
        "shape_of",
        "shape_range_of",
    ],
    "_holders": ["AttrHolder"],
    "_paths": ["delattr_", "getattr_", "hasattr_", "setattr_"],
    "_records": ["IntWidth", "from_named_attrs", "read_attrs", "to_named_attrs", "write_attrs"],
    "_graph": ["Edge", "Graph", "PlacedGraph", "SelectedOp"],
    "_formats": ["Format", "Header", "Omissions", "Partition", "Unknown"],
    "_files": [
        "ConstLocation",
        "Kernel",
        "LeftOutError",
        "ModelFile",
        "OutsideFolderError",
        "const_descriptor",
        "kernel_names",
        "load",
        "save_kernels",
    ],
    "_analysis.checking": ["Finding", "check"],
    "_analysis.counting": ["Count", "count_ops"],
    "_analysis.diffing": ["Change", "DiffStat", "PathStat", "diff", "diff_stat"],
    "_analysis.selection": ["select_ops"],
    "_analysis.summary": [
        "AippInfo",
        "Consumer",
        "EngineInfo",
        "Gears",
        "GraphInfo",
        "OpInfo",
        "Summary",
        "TensorInfo",
        "describe_op",
        "summarize",
    ],
    "_analysis.tracing": ["Revision", "Stage", "StageStat", "history"],
    "_analysis.weights": [
        "TensorValues",
        "WeightInfo",
        "list_weights",
        "save_weights",
        "weight_values",
    ],
    "_editing": ["extract", "set_from_text"],
}

if TYPE_CHECKING:
    # Not `ops`: a type checker would read its 1,827 classes for every program.
    from geattr import domi as domi
    from geattr import keys as keys
    from geattr import tile as tile
    from geattr._analysis.checking import Finding, check
    from geattr._analysis.counting import Count, count_ops
    from geattr._analysis.diffing import Change, DiffStat, PathStat, diff, diff_stat
    from geattr._analysis.selection import select_ops
    from geattr._analysis.summary import (
        AippInfo,
        Consumer,
        EngineInfo,
        Gears,
        GraphInfo,
        OpInfo,
        Summary,
        TensorInfo,
        describe_op,
        summarize,
    )
    from geattr._analysis.tracing import Revision, Stage, StageStat, history
    from geattr._analysis.weights import (
        TensorValues,
        WeightInfo,
        list_weights,
        save_weights,
        weight_values,
    )
    from geattr._editing import extract, set_from_text
    from geattr._files import (
        ConstLocation,
        Kernel,
        LeftOutError,
        ModelFile,
        OutsideFolderError,
        const_descriptor,
        kernel_names,
        load,
        save_kernels,
    )
    from geattr._formats import Format, Header, Omissions, Partition, Unknown
    from geattr._graph import Edge, Graph, PlacedGraph, SelectedOp
    from geattr._holders import AttrHolder
    from geattr._paths import delattr_, getattr_, hasattr_, setattr_
    from geattr._records import IntWidth, from_named_attrs, read_attrs, to_named_attrs, write_attrs
    from geattr._tensors import (
        data_size_of,
        data_type_of,
        format_of,
        is_dynamic,
        origin_data_type_of,
        origin_format_of,
        origin_shape_of,
        set_data_type,
        set_format,
        shape_of,
        shape_range_of,
    )
    from geattr.runtime.ops import Key, OpView, Output, may_have_lost_attributes
else:

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return import_module(f"geattr.{name}")
        for layer, names in _NAMES_BY_LAYER.items():
            if name in names:
                globals()[name] = getattr(import_module(f"geattr.{layer}"), name)
                return globals()[name]
        raise AttributeError(f"module 'geattr' has no attribute {name!r}", name=name)

    def __dir__() -> list[str]:
        return sorted([*__all__, *_MODULES])


__all__ = [
    "AippInfo",
    "AmbiguousNameError",
    "AttrHolder",
    "Change",
    "ConstLocation",
    "Consumer",
    "Count",
    "DataType",
    "DiffStat",
    "Edge",
    "EngineInfo",
    "Finding",
    "Format",
    "FormatError",
    "GeAttrError",
    "Gears",
    "Graph",
    "GraphInfo",
    "Header",
    "IntWidth",
    "ItemIndexError",
    "Kernel",
    "Key",
    "KindError",
    "LeftOutError",
    "MissingError",
    "MissingFieldError",
    "ModelFile",
    "Omissions",
    "OpInfo",
    "OpView",
    "Output",
    "OutsideFolderError",
    "Partition",
    "PathStat",
    "PathSyntaxError",
    "PlacedGraph",
    "RangeError",
    "RecordError",
    "Revision",
    "SelectedOp",
    "Stage",
    "StageStat",
    "Summary",
    "TensorInfo",
    "TensorValues",
    "Unknown",
    "WeightInfo",
    "check",
    "const_descriptor",
    "count_ops",
    "data_size_of",
    "data_type_of",
    "delattr_",
    "describe_op",
    "diff",
    "diff_stat",
    "extract",
    "format_of",
    "from_named_attrs",
    "getattr_",
    "hasattr_",
    "history",
    "is_dynamic",
    "kernel_names",
    "list_weights",
    "load",
    "may_have_lost_attributes",
    "origin_data_type_of",
    "origin_format_of",
    "origin_shape_of",
    "read_attrs",
    "save_kernels",
    "save_weights",
    "select_ops",
    "set_data_type",
    "set_format",
    "set_from_text",
    "setattr_",
    "shape_of",
    "shape_range_of",
    "summarize",
    "to_named_attrs",
    "weight_values",
    "write_attrs",
]
__all__ += _ge.__all__
