"""PyPTO's attribute holder: any Python value by name, with PyPTO's text and JSON dumps."""

from geattr.tile._element import DataType, Element
from geattr.tile._holder import OP_ATTR_PREFIX, OP_EMUOP_PREFIX, AttrHolder
from geattr.tile._symbolic import SymbolicScalar

__all__ = [
    "OP_ATTR_PREFIX",
    "OP_EMUOP_PREFIX",
    "AttrHolder",
    "DataType",
    "Element",
    "SymbolicScalar",
]
