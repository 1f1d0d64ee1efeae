"""The file formats, behind one interface."""

from geattr._formats.binary import (
    NO_GRAPH,
    check_size,
    has_unknown_fields,
    parse_model,
    serialize_model,
    too_deep,
    unknown_fields,
)
from geattr._formats.om.container import Header, Partition, is_container
from geattr._formats.om.models import read_om
from geattr._formats.other_files import refuse_foreign
from geattr._formats.source import Source, StoredModel, TextStyle
from geattr._formats.text.dump import read_dump, starts_like_text
from geattr._formats.text.writer import write_text

__all__ = [
    "NO_GRAPH",
    "Header",
    "Partition",
    "Source",
    "StoredModel",
    "TextStyle",
    "check_size",
    "has_unknown_fields",
    "is_container",
    "parse_model",
    "read_dump",
    "read_om",
    "refuse_foreign",
    "serialize_model",
    "starts_like_text",
    "too_deep",
    "unknown_fields",
    "write_text",
]
