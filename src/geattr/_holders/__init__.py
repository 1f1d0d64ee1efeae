"""Holders: mappings of attributes, with their text and JSON dumps."""

from geattr._holders.base import BaseHolder
from geattr._holders.message_holder import AttrHolder
from geattr._holders.text_form import DumpedValue, value_text

__all__ = ["AttrHolder", "BaseHolder", "DumpedValue", "value_text"]
