"""The partition tables of an `.om` file."""

from __future__ import annotations

from struct import Struct
from typing import TYPE_CHECKING, NamedTuple

from geattr._errors import FormatError
from geattr._formats.om.header import HEADER_SIZE, Header, damaged

if TYPE_CHECKING:
    from geattr._formats.stretch import Stretch

_MAX_PARTITIONS = 4096

_COMMON_NAMES = {0: "MODEL_DEF", 1: "WEIGHTS_DATA", 2: "TASK_INFO"}
_NAMES = _COMMON_NAMES | {
    3: "TBE_KERNELS",
    4: "CUST_AICPU_KERNELS",
    5: "SO_BINS",
    8: "MODEL_INOUT_INFO",
    9: "STATIC_TASK_DESC",
    10: "DYNAMIC_TASK_DESC",
    11: "TASK_PARAM",
    12: "TILING_DATA",
    20: "PRE_MODEL_DESC",
    21: "PRE_MODEL_SQE",
    22: "PRE_KERNEL_ARGS",
    23: "PRE_MODEL_DESC_EXTEND",
    24: "BUNDLE_MODEL_INFO",
    25: "BUNDLE_MODEL_VAR_INFO",
    26: "CUSTOM_OPS",
}
# Outside a flow model, vendors' builds use these two numbers for other things.
_FLOW_NAMES = _NAMES | {6: "FLOW_MODEL", 7: "FLOW_SUBMODEL"}
_MOBILE_NAMES = _COMMON_NAMES | {
    3: "TASK_GRAPH",
    4: "SIGNATURE_INFO",
    5: "MODEL_CONFIG",
    6: "AIPP_CUSTOM_INFO",
    7: "ENCRYPT_INFO",
    8: "WEIGHT_INFO",
}


class _TableLayout(NamedTuple):
    head: Struct
    """The number of entries."""
    entry: Struct
    """A type and a size. The offset between them is skipped, since GE ignores it."""


_LAYOUTS = {
    32: _TableLayout(head=Struct("<I"), entry=Struct("<I 4x I")),
    64: _TableLayout(head=Struct("<I 4x"), entry=Struct("<I 12x Q")),
}


class Partition(NamedTuple):
    """One section of an `.om` file."""

    model: int
    """The number of the table that lists it."""
    type: int
    """The number that says what it holds."""
    name: str
    """GE's name for the type, or `UNKNOWN_n`."""
    offset: int
    """Where it starts, counted from the start of the file."""
    size: int
    """Its size in bytes."""


def read_tables(container: Stretch, header: Header) -> list[list[Partition]]:
    """Return each model's partitions. A table is followed by its partitions, end to end."""
    tables, rest = [], container[HEADER_SIZE:]
    for model in range(header.model_count):
        tables.append(_read_table(rest, header, model))
        last = tables[-1][-1]
        rest = rest[last.offset + last.size - rest.offset :]
    if header.model_count > 1 and rest:
        raise damaged(f"{len(rest):,} bytes follow its last model")
    return tables


def _read_table(rest: Stretch, header: Header, model: int) -> list[Partition]:
    head, entry = _LAYOUTS[header.table_bits]
    if len(rest) < head.size:
        raise damaged(f"it ends before the partition table of model {model}")
    [count] = head.unpack(rest[: head.size].read())
    table_size = head.size + count * entry.size
    if not 1 <= count <= _MAX_PARTITIONS or table_size > len(rest):
        raise damaged(f"the table of model {model} claims {count:,} partitions")

    names = _MOBILE_NAMES if header.is_mobile else _FLOW_NAMES if header.is_flow else _NAMES
    partitions, offset = [], rest.offset + table_size
    for number, size in entry.iter_unpack(rest[head.size : table_size].read()):
        name = names.get(number, f"UNKNOWN_{number}")
        partitions.append(Partition(model, number, name, offset, size))
        offset += size
    found = {partition.name for partition in partitions}
    if "MODEL_DEF" not in found and "PRE_MODEL_DESC" in found:
        raise FormatError("this is an exeom model, for nano or lite devices, and holds no graph")
    if "MODEL_DEF" not in found:
        raise damaged(f"model {model} has no MODEL_DEF partition")
    if offset > rest.offset + len(rest):
        raise damaged(f"the partitions of model {model} run past the end of the file")
    return partitions
