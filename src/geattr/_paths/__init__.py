"""Attribute paths, on any Python object and on IR messages."""

from geattr._paths.api import delattr_, getattr_, hasattr_, setattr_
from geattr._paths.containers import MESSAGE_LIST, MESSAGE_MAP, SCALAR_LIST, schema_of_map
from geattr._paths.fields import read_field
from geattr._paths.syntax import key_step, parse

__all__ = [
    "MESSAGE_LIST",
    "MESSAGE_MAP",
    "SCALAR_LIST",
    "delattr_",
    "getattr_",
    "hasattr_",
    "key_step",
    "parse",
    "read_field",
    "schema_of_map",
    "setattr_",
]
