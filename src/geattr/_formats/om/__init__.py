"""The `.om` format: a container of compiled models."""

from geattr._formats.interface import Format
from geattr._formats.om.header import is_container
from geattr._formats.om.models import read_om

OM = Format(
    name="om",
    label=".om model",
    extensions=(".om", ".omc"),
    recognises=is_container,
    read=read_om,
    read_only_reason="an .om cannot be written, "
    "since an edit would not reach the kernels that are compiled into it",
    is_binary=True,
    is_compiled=True,
)
