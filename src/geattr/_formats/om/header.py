"""The header of an `.om` file."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from geattr._errors import FormatError

if TYPE_CHECKING:
    from geattr._formats.stretch import Stretch

HEADER_SIZE = 256
VERSION_2 = 0x20000000

_MAGIC = b"IMOD"
_FLOW_TYPE, _BUNDLE_TYPE = 3, 5


class _Field(NamedTuple):
    offset: int
    size: int

    def bytes_in(self, header: bytes) -> bytes:
        return header[self.offset : self.offset + self.size]

    def number_in(self, header: bytes) -> int:
        return int.from_bytes(self.bytes_in(header), "little")

    def text_in(self, header: bytes) -> str:
        # GE cuts a long name by bytes, which may leave part of a character.
        return self.bytes_in(header).partition(b"\0")[0].decode(errors="ignore")


# The fields of every version.
_VERSION = _Field(offset=8, size=4)
_LENGTH = _Field(offset=76, size=4)
_IS_ENCRYPTED = _Field(offset=80, size=1)
_MODEL_TYPE = _Field(offset=82, size=1)
_NAME = _Field(offset=84, size=32)
_IR_VERSION = _Field(offset=152, size=4)
# The rest of version 1.
_EARLY_PLATFORM_VERSION = _Field(offset=156, size=20)
_EARLY_PLATFORM_TYPE = _Field(offset=176, size=1)
# The rest of version 2.
_MODEL_COUNT = _Field(offset=156, size=4)
_PLATFORM_VERSION = _Field(offset=160, size=20)
_PLATFORM_TYPE = _Field(offset=180, size=1)
_WIDE_LENGTH = _Field(offset=184, size=8)
_IS_DYNAMIC = _Field(offset=193, size=1)


class Header(NamedTuple):
    """The first 256 bytes of an `.om` file."""

    version: int
    """The container's version: 0x10000000, or 0x20000000 from the end of 2020 on."""
    model_type: int
    """GE's number for the kind of model. An ordinary compiled model has 0."""
    name: str
    """The model's name, cut to 31 bytes."""
    ir_version: int
    """A copy of `ModelDef.version`."""
    platform_version: str
    """A copy of `ModelDef.custom_version`."""
    platform_type: int
    """GE's number for the platform."""
    model_count: int
    """How many partition tables the file has."""
    is_dynamic: bool
    """Whether the model was compiled for shapes that are known only at run time."""
    table_bits: int
    """The width of the sizes in the partition tables: 32 or 64."""
    raw: bytes
    """All 256 bytes."""

    @property
    def is_flow(self) -> bool:
        """Whether the file nests other models."""
        return self.version >= VERSION_2 and self.model_type == _FLOW_TYPE

    @property
    def is_mobile(self) -> bool:
        """Whether the header shows a HiAI model, whose partition numbers mean other things."""
        return self.version < VERSION_2 and self.model_type >= _FLOW_TYPE


def damaged(detail: str) -> FormatError:
    """Return the error for an `.om` that breaks the format."""
    return FormatError(f"this .om file is damaged: {detail}")


def is_container(head: bytes) -> bool:
    """Return whether a file starts as an `.om` does. A bundle's writer leaves out the magic."""
    is_bundle = head.startswith(bytes(12)) and _MODEL_TYPE.number_in(head) == _BUNDLE_TYPE
    return is_bundle or head.startswith(_MAGIC)


def read_header(container: Stretch) -> Header:
    """Return a container's header, unless it shows that the rest cannot be read."""
    raw = container[:HEADER_SIZE].read()
    _refuse_unreadable(raw)
    version, model_type = _VERSION.number_in(raw), _MODEL_TYPE.number_in(raw)
    is_early = version < VERSION_2
    wide_length = 0 if is_early else _WIDE_LENGTH.number_in(raw)
    _check_size(len(container), HEADER_SIZE + (wide_length or _LENGTH.number_in(raw)))
    model_count = 1 if is_early else max(_MODEL_COUNT.number_in(raw), 1)
    return Header(
        version=version,
        model_type=model_type,
        name=_NAME.text_in(raw),
        ir_version=_IR_VERSION.number_in(raw),
        platform_version=(_EARLY_PLATFORM_VERSION if is_early else _PLATFORM_VERSION).text_in(raw),
        platform_type=(_EARLY_PLATFORM_TYPE if is_early else _PLATFORM_TYPE).number_in(raw),
        model_count=model_count,
        is_dynamic=not is_early and (model_count > 1 or _IS_DYNAMIC.number_in(raw) == 1),
        table_bits=64 if wide_length or (not is_early and model_type == _FLOW_TYPE) else 32,
        raw=raw,
    )


def _refuse_unreadable(raw: bytes) -> None:
    if not is_container(raw):
        raise damaged("a nested model does not start with IMOD")
    if len(raw) < HEADER_SIZE:
        raise FormatError(f"this .om file is cut short: it ends in its header, at byte {len(raw)}")
    is_mobile = raw.startswith(_MAGIC) and _VERSION.number_in(raw) < VERSION_2
    if _MODEL_TYPE.number_in(raw) == _BUNDLE_TYPE and not is_mobile:
        raise FormatError("this is a bundle of several .om models; open one of those instead")
    if _IS_ENCRYPTED.number_in(raw):
        raise FormatError("this .om file is encrypted")


def _check_size(found: int, stated: int) -> None:
    sizes = f"it has {found:,} bytes, and its header says {stated:,}"
    if found < stated:
        raise FormatError(f"this .om file is cut short or damaged: {sizes}")
    if found > stated:
        raise damaged(f"{sizes}; a transfer in text mode does this")
