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
from geattr._generated import ge as _generated
from geattr._generated.ge import *

# The layers above the accessors are imported on first use, which keeps `import geattr` quick.
_LAZY = {
    "_analysis.check": "Finding check",
    "_analysis.diff": "Change diff",
    "_analysis.editing": "set_from_text",
    "_analysis.selection": "Count SelectedOp count_ops select_ops",
    "_analysis.summary": "GraphInfo OpInfo Summary TensorInfo describe_op summarize",
    "_descriptors": "data_type_of format_of shape_of set_data_type set_format "
    "origin_data_type_of origin_format_of origin_shape_of",
    "_files.loading": "load",
    "_files.model_file": "ModelFile",
    "_files.om.container": "Header Partition",
    "_files.walk": "PlacedGraph",
    "_holders.message_holder": "AttrHolder",
    "_paths.api": "delattr_ getattr_ hasattr_ setattr_",
    "_records.api": "from_named_attrs read_attrs to_named_attrs write_attrs",
    "_records.codecs": "IntWidth",
}

if TYPE_CHECKING:
    from geattr import domi as domi
    from geattr import tile as tile
    from geattr._analysis.check import Finding, check
    from geattr._analysis.diff import Change, diff
    from geattr._analysis.editing import set_from_text
    from geattr._analysis.selection import Count, SelectedOp, count_ops, select_ops
    from geattr._analysis.summary import (
        GraphInfo,
        OpInfo,
        Summary,
        TensorInfo,
        describe_op,
        summarize,
    )
    from geattr._descriptors import (
        data_type_of,
        format_of,
        origin_data_type_of,
        origin_format_of,
        origin_shape_of,
        set_data_type,
        set_format,
        shape_of,
    )
    from geattr._files.loading import load
    from geattr._files.model_file import ModelFile
    from geattr._files.om.container import Header, Partition
    from geattr._files.walk import PlacedGraph
    from geattr._holders.message_holder import AttrHolder
    from geattr._paths.api import delattr_, getattr_, hasattr_, setattr_
    from geattr._records.api import from_named_attrs, read_attrs, to_named_attrs, write_attrs
    from geattr._records.codecs import IntWidth
else:

    def __getattr__(name: str) -> object:
        if name in ("domi", "tile"):
            return import_module(f"geattr.{name}")
        for module, names in _LAZY.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"geattr.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'geattr' has no attribute {name!r}", name=name)

    def __dir__() -> list[str]:
        return sorted(__all__)


__all__ = [
    "AmbiguousNameError",
    "AttrHolder",
    "Change",
    "Count",
    "DataType",
    "Finding",
    "FormatError",
    "GeAttrError",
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
__all__ += _generated.__all__
