"""The file formats, behind one interface."""

from geattr._formats.binary import check_size, has_unknown_fields, serialize_model, unknown_fields
from geattr._formats.gaps import Omissions, Unknown
from geattr._formats.interface import Contents, Draft, Format, StoredModel
from geattr._formats.om.header import Header
from geattr._formats.om.kernel_store import kernel_records
from geattr._formats.om.partitions import Partition
from geattr._formats.registry import DEFAULT_FORMAT, FORMATS, read_file
from geattr._formats.stretch import Stretch, changed_since_loading
from geattr._formats.text.writer import write_text

__all__ = [
    "DEFAULT_FORMAT",
    "FORMATS",
    "Contents",
    "Draft",
    "Format",
    "Header",
    "Omissions",
    "Partition",
    "StoredModel",
    "Stretch",
    "Unknown",
    "changed_since_loading",
    "check_size",
    "has_unknown_fields",
    "kernel_records",
    "read_file",
    "serialize_model",
    "unknown_fields",
    "write_text",
]
