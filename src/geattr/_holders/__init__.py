"""Holders: mappings of attributes, with their text and JSON dumps."""

from geattr._holders import json_form
from geattr._holders.base import BaseHolder
from geattr._holders.message_holder import AttrHolder
from geattr._holders.text_form import DumpedValue, is_int_map, value_text
from geattr._holders.writes import prepare_assignment

__all__ = [
    "AttrHolder",
    "BaseHolder",
    "DumpedValue",
    "is_int_map",
    "json_form",
    "prepare_assignment",
    "value_text",
]
