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
    Prototypes,
)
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
    "may_have_lost_attributes",
    "output_number",
    "property_name",
]
