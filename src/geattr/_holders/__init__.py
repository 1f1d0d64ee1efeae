"""Holders: mappings of attributes, with their text and JSON dumps."""

from geattr._holders import json_form
from geattr._holders.base import BaseHolder
from geattr._holders.message_holder import AttrHolder, set_attribute
from geattr._holders.text_form import DumpedValue, is_int_map, value_text

__all__ = [
    "AttrHolder",
    "BaseHolder",
    "DumpedValue",
    "is_int_map",
    "json_form",
    "set_attribute",
    "value_text",
]
