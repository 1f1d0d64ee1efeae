"""Holders: mappings of attributes, with their text and JSON dumps."""

from geattr._holders.base import BaseHolder
from geattr._holders.json_form import (
    from_json_data,
    no_json_form,
    to_json_data,
    too_deep,
    unknown_object,
)
from geattr._holders.message_holder import AttrHolder
from geattr._holders.text_form import DumpedValue, is_int_map, value_text
from geattr._holders.writes import prepare_assignment

__all__ = [
    "AttrHolder",
    "BaseHolder",
    "DumpedValue",
    "from_json_data",
    "is_int_map",
    "no_json_form",
    "prepare_assignment",
    "to_json_data",
    "too_deep",
    "unknown_object",
    "value_text",
]
