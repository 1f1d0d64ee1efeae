"""What typed keys and typed ops are made of. Generated packages of ops import only this."""

from geattr.runtime.ops._key import Key, PlainKey
from geattr.runtime.ops._lost import may_have_lost_attributes
from geattr.runtime.ops._output import Output, output_number
from geattr.runtime.ops._package import describe, load_view
from geattr.runtime.ops._prototype import (
    ATTRIBUTE_TYPES,
    Arity,
    Attribute,
    Declaration,
    Port,
    Prototype,
    make_prototype,
)
from geattr.runtime.ops._prototypes import Prototypes, module_of
from geattr.runtime.ops._view import OpView, is_op, property_name

__all__ = [
    "ATTRIBUTE_TYPES",
    "Arity",
    "Attribute",
    "Declaration",
    "Key",
    "OpView",
    "Output",
    "PlainKey",
    "Port",
    "Prototype",
    "Prototypes",
    "describe",
    "is_op",
    "load_view",
    "make_prototype",
    "may_have_lost_attributes",
    "module_of",
    "output_number",
    "property_name",
]
