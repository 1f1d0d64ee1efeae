"""The names in a tensor descriptor, and the attributes that GE reads in their place."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from geattr._analysis.checking.findings import Finding, attribute_path, warning
from geattr._analysis.checking.spelling import misspelt
from geattr._generated import keys
from geattr._generated.ge.messages import DataType
from geattr._tensors import FORMAT_NAMES, format_of, origin_format_of, recorded

if TYPE_CHECKING:
    from collections.abc import Collection

    from geattr._analysis.checking.context import Context
    from geattr._generated.ge.messages import TensorDescriptor

_NUMBER_KEYS = (keys.FORMAT_FOR_INT, keys.ORIGIN_FORMAT_FOR_INT, keys.TENSOR_DESC_DATA_TYPE)
_FORMATS = frozenset(FORMAT_NAMES)
_NO_FORMAT = "RESERVED"
_TYPE_NAMES = frozenset((*DataType.keys(), "DT_BFLOAT16", "DT_FLOAT32", "RESERVED"))


def check_formats(context: Context, desc: TensorDescriptor) -> Iterator[Finding]:
    """Check a descriptor's formats and data types."""
    if not desc.attr and desc.layout in _FORMATS:
        return
    yield from _check_format(context, "layout", desc.layout, format_of(desc), keys.FORMAT_FOR_INT)
    for key in _NUMBER_KEYS:
        if key in desc.attr and not key.kind.holds(desc.attr[key]):
            mismatch = context.schema.reader.mismatch(key.kind, desc.attr[key])
            yield context.loss(attribute_path(key), f"{mismatch.problem}, so GE reads 0")
    if written := recorded(desc, keys.ORIGIN_FORMAT):
        path, read = attribute_path(keys.ORIGIN_FORMAT), origin_format_of(desc) or ""
        yield from _check_format(context, path, written, read, keys.ORIGIN_FORMAT_FOR_INT)
    if (written := recorded(desc, keys.ORIGIN_DATA_TYPE)) and written not in _TYPE_NAMES:
        path = attribute_path(keys.ORIGIN_DATA_TYPE)
        yield _unknown(context, path, "data type", written, _TYPE_NAMES)


def _check_format(
    context: Context, path: str, written: str, read: str, override: str
) -> Iterator[Finding]:
    """`written` is the name in the file, and `read` is the format that GE takes."""
    name = written.removeprefix("FORMAT_").partition(":")[0]
    if not name or name == _NO_FORMAT:
        return
    if name not in _FORMATS:
        yield _unknown(context, path, "format", name, FORMAT_NAMES)
    elif name != read.partition(":")[0]:
        # torchair leaves ND in `layout` when it gives a tensor another format by number.
        report = warning if name == "ND" else context.loss
        yield report(path, f"it says {written}, but GE reads {read} from {override}")


def _unknown(context: Context, path: str, noun: str, name: str, known: Collection[str]) -> Finding:
    if meant := misspelt(name, sorted(known)):
        return context.loss(path, f"GE does not know the {noun} {name!r}; did you mean {meant!r}?")
    return warning(path, f"we do not know the {noun} {name!r}, so it is not checked")
