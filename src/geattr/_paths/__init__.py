"""Attribute paths, on any Python object and on IR messages."""

from geattr._paths.api import delattr_, getattr_, hasattr_, setattr_
from geattr._paths.containers import Attributes
from geattr._paths.enums import NamedNumber, parse_member
from geattr._paths.fields import field_of, read_field
from geattr._paths.in_messages import (
    delete_at,
    kind_at,
    list_item_at,
    parent_at,
    steps_taken,
    value_at,
)
from geattr._paths.syntax import Step, key_step, parse

__all__ = [
    "Attributes",
    "NamedNumber",
    "Step",
    "delattr_",
    "delete_at",
    "field_of",
    "getattr_",
    "hasattr_",
    "key_step",
    "kind_at",
    "list_item_at",
    "parent_at",
    "parse",
    "parse_member",
    "read_field",
    "setattr_",
    "steps_taken",
    "value_at",
]
