"""The header and the partition tables."""

from __future__ import annotations

import struct
from typing import NamedTuple

from geattr._errors import FormatError

HEADER_SIZE = 256
MODEL_DEF, WEIGHTS_DATA, FLOW_SUBMODEL = 0, 1, 7

_MAGIC = b"IMOD"
VERSION_2 = 0x20000000
_FLOW, _BUNDLE = 3, 5
_PRE_MODEL_DESC = 20
_MAX_PARTITIONS = 4096

_COMMON_FIELDS = struct.Struct("<8xI64xIBxBx32s36xI")
_VERSION_1_FIELDS = struct.Struct("<156x20sB")
_VERSION_2_FIELDS = struct.Struct("<156xI20sB3xQxB")
_NARROW_TABLE = struct.Struct("<I"), struct.Struct("<I4xI")
_WIDE_TABLE = struct.Struct("<I4x"), struct.Struct("<I12xQ")

_FIRST_NAMES = "MODEL_DEF WEIGHTS_DATA TASK_INFO"
_NAMES = dict(
    enumerate(
        f"""{_FIRST_NAMES} TBE_KERNELS CUST_AICPU_KERNELS SO_BINS FLOW_MODEL FLOW_SUBMODEL
        MODEL_INOUT_INFO STATIC_TASK_DESC DYNAMIC_TASK_DESC TASK_PARAM TILING_DATA""".split()
    )
) | dict(
    enumerate(
        """PRE_MODEL_DESC PRE_MODEL_SQE PRE_KERNEL_ARGS PRE_MODEL_DESC_EXTEND BUNDLE_MODEL_INFO
        BUNDLE_MODEL_VAR_INFO CUSTOM_OPS""".split(),
        start=_PRE_MODEL_DESC,
    )
)
_MOBILE_NAMES = dict(
    enumerate(
        f"""{_FIRST_NAMES} TASK_GRAPH SIGNATURE_INFO MODEL_CONFIG AIPP_CUSTOM_INFO ENCRYPT_INFO
        WEIGHT_INFO""".split()
    )
)


class Header(NamedTuple):
    """The first 256 bytes of an `.om` file."""

    version: int
    model_type: int
    name: str
    ir_version: int
    platform_version: str
    platform_type: int
    model_count: int
    is_dynamic: bool
    table_bits: int
    raw: bytes

    @property
    def is_flow(self) -> bool:
        """Whether the file nests other models."""
        return self.version >= VERSION_2 and self.model_type == _FLOW

    @property
    def is_mobile(self) -> bool:
        """Whether the header shows a HiAI model, whose partition numbers mean other things."""
        return self.version < VERSION_2 and self.model_type >= _FLOW


class Partition(NamedTuple):
    """One stretch of an `.om` file."""

    model: int
    """The number of the table that lists it."""
    type: int
    name: str
    """GE's name for the type. Vendors' builds give the numbers above 2 meanings of their own."""
    offset: int
    """From the start of the file."""
    size: int


def is_container(head: bytes) -> bool:
    """Return whether a file starts as an `.om` does. A bundle's writer leaves out the magic."""
    return head.startswith(_MAGIC) or (head[:12] == bytes(12) and head[82:83] == bytes([_BUNDLE]))


def read_container(data: memoryview) -> tuple[Header, list[list[Partition]]]:
    """Return the header, and each model's partitions."""
    header = _read_header(data)
    tables, position = [], HEADER_SIZE
    for model in range(header.model_count):
        tables.append(_read_table(data, position, header, model))
        position = tables[-1][-1].offset + tables[-1][-1].size
    if header.model_count > 1 and position != len(data):
        raise damaged(f"{len(data) - position:,} bytes follow its last model")
    return header, tables


def damaged(detail: str) -> FormatError:
    """Return the error for an `.om` that breaks the format."""
    return FormatError(f"this .om file is damaged: {detail}")


def _read_header(data: memoryview) -> Header:
    raw = bytes(data[:HEADER_SIZE])
    if not is_container(raw):
        raise damaged("a nested model does not start with IMOD")
    if len(raw) < HEADER_SIZE:
        raise FormatError(f"this .om file is cut short: it ends in its header, at byte {len(raw)}")
    version, length, encrypted, model_type, name, ir_version = _COMMON_FIELDS.unpack_from(raw)
    if model_type == _BUNDLE and (version >= VERSION_2 or not raw.startswith(_MAGIC)):
        raise FormatError("this is a bundle of several .om models; open one of those instead")
    if encrypted:
        raise FormatError("this .om file is encrypted")
    if version < VERSION_2:
        platform, platform_type = _VERSION_1_FIELDS.unpack_from(raw)
        count, wide_length, dynamic = 1, 0, 0
    else:
        count, platform, platform_type, wide_length, dynamic = _VERSION_2_FIELDS.unpack_from(raw)

    size = HEADER_SIZE + (wide_length or length)
    sizes = f"it has {len(data):,} bytes, and its header says {size:,}"
    if len(data) < size:
        raise FormatError(f"this .om file is cut short or damaged: {sizes}")
    if len(data) > size:
        raise damaged(f"{sizes}; a transfer in text mode does this")
    wide = wide_length or (version >= VERSION_2 and model_type == _FLOW)
    return Header(
        version,
        model_type,
        _c_string(name),
        ir_version,
        _c_string(platform),
        platform_type,
        model_count=max(count, 1),
        is_dynamic=dynamic == 1 or count > 1,
        table_bits=64 if wide else 32,
        raw=raw,
    )


def _c_string(field: bytes) -> str:
    # GE cuts a long name by bytes, which may leave part of a character.
    return field.partition(b"\0")[0].decode(errors="ignore")


def _read_table(data: memoryview, start: int, header: Header, model: int) -> list[Partition]:
    head, entry = _WIDE_TABLE if header.table_bits == 64 else _NARROW_TABLE
    start += head.size
    if start > len(data):
        raise damaged(f"it ends before the partition table of model {model}")
    [count] = head.unpack_from(data, start - head.size)
    offset = start + count * entry.size
    if not 1 <= count <= _MAX_PARTITIONS or offset > len(data):
        raise damaged(f"the table of model {model} claims {count:,} partitions")

    names = _MOBILE_NAMES if header.is_mobile else _NAMES
    partitions = []
    # GE ignores the offsets in the table, and lays the partitions end to end.
    for number, size in entry.iter_unpack(data[start:offset]):
        name = names.get(number, f"UNKNOWN_{number}")
        partitions.append(Partition(model, number, name, offset, size))
        offset += size
    types = {partition.type for partition in partitions}
    if MODEL_DEF not in types and _PRE_MODEL_DESC in types:
        raise FormatError("this is an exeom model, for nano or lite devices, and holds no graph")
    if MODEL_DEF not in types:
        raise damaged(f"model {model} has no MODEL_DEF partition")
    if offset > len(data):
        raise damaged(f"the partitions of model {model} run past the end of the file")
    return partitions
