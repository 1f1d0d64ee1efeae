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
    "_editing.values": "set_from_text",
    "_analysis.selection": "Count SelectedOp count_ops select_ops",
    "_analysis.summary": "GraphInfo OpInfo Summary TensorInfo describe_op summarize",
    "_tensors.descriptors": "data_type_of format_of shape_of set_data_type set_format "
    "origin_data_type_of origin_format_of origin_shape_of",
    "_files.loading": "load",
    "_files.model_file": "ModelFile",
    "_formats.om.container": "Header Partition",
    "_graph.walk": "PlacedGraph",
    "_holders.message_holder": "AttrHolder",
    "_paths.api": "delattr_ getattr_ hasattr_ setattr_",
    "_records.api": "from_named_attrs read_attrs to_named_attrs write_attrs",
    "_records.codecs": "IntWidth",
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
        SelectedOp,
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
    from geattr._graph import PlacedGraph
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
        if name in ("domi", "keys", "ops", "tile"):
            return import_module(f"geattr.{name}")
        for module, names in _LAZY.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"geattr.{module}"), name)
                return globals()[name]
        for layer in ("holders", "paths", "graph", "formats", "files", "analysis", "editing"):
            if name[:1] != "_" and name in import_module(f"geattr._{layer}").__all__:
                return getattr(import_module(f"geattr._{layer}"), name)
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
