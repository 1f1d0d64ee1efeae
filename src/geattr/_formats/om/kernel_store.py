"""The records of a TBE_KERNELS or CUST_AICPU_KERNELS partition."""

from __future__ import annotations

from collections.abc import Iterator
from struct import Struct
from typing import TYPE_CHECKING, NamedTuple

from geattr._formats.om.header import damaged

if TYPE_CHECKING:
    from geattr._formats.stretch import Stretch

_MAGIC = 0x5D776EFD
_HEAD = Struct("<III")
"""The magic number, the size of the name, and the size of the binary."""


class KernelRecord(NamedTuple):
    """A binary, and the name that GE looks it up by."""

    name: str
    binary: Stretch


def kernel_records(store: Stretch) -> Iterator[KernelRecord]:
    """Yield a partition's records, without reading their binaries."""
    while store:
        head, rest = store[: _HEAD.size].read(), store[_HEAD.size :]
        magic, name_size, size = _HEAD.unpack(head.ljust(_HEAD.size, b"\0"))
        if magic != _MAGIC or len(head) < _HEAD.size or name_size + size > len(rest):
            raise damaged(f"there is no whole kernel at byte {store.offset:,}")
        name = rest[:name_size].read().decode(errors="surrogateescape")
        yield KernelRecord(name, rest[name_size : name_size + size])
        store = rest[name_size + size :]
