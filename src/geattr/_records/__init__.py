"""Dataclasses to and from attributes."""

from geattr._records.api import from_named_attrs, read_attrs, to_named_attrs, write_attrs
from geattr._records.codecs import IntWidth

__all__ = ["IntWidth", "from_named_attrs", "read_attrs", "to_named_attrs", "write_attrs"]
