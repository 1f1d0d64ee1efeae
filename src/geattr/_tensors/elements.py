"""A tensor's bytes as Python numbers. The ordinary types need no NumPy."""

from __future__ import annotations

import struct
from typing import TypeAlias

from geattr._data_type import DataType
from geattr._tensors.data_types import STORED_AS
from geattr._tensors.strings import unpack_strings
from geattr.runtime import shortest_float32

Element: TypeAlias = "bool | int | float | str | list[float]"
"""One value of a tensor. A complex number is its two parts."""

_STRUCT_CODES = {
    DataType.BOOL: "?",
    DataType.INT8: "b",
    DataType.INT16: "h",
    DataType.INT32: "i",
    DataType.INT64: "q",
    DataType.UINT8: "B",
    DataType.UINT16: "H",
    DataType.UINT32: "I",
    DataType.UINT64: "Q",
    DataType.FLOAT16: "e",
    DataType.FLOAT: "f",
    DataType.DOUBLE: "d",
}
_COMPLEX_PARTS = {
    DataType.COMPLEX32: DataType.FLOAT16,
    DataType.COMPLEX64: DataType.FLOAT,
    DataType.COMPLEX128: DataType.DOUBLE,
}


def elements_of(
    data: bytes | memoryview, data_type: DataType, count: int, limit: int | None = None
) -> list[Element]:
    """Return the `count` elements that the data holds, or the first `limit` of them.

    A float narrower than a double has the fewest digits that give the same float32.
    """
    wanted = count if limit is None else min(count, limit)
    if data_type is DataType.STRING:
        strings = unpack_strings(bytes(data), count)[:wanted]
        return [string.decode("utf-8", "surrogateescape") for string in strings]
    if data_type in _COMPLEX_PARTS:
        parts = _numbers(data, _COMPLEX_PARTS[data_type], 2 * wanted)
        return [parts[start : start + 2] for start in range(0, len(parts), 2)]
    return list(_numbers(data, STORED_AS.get(data_type, data_type), wanted))


def _numbers(data: bytes | memoryview, data_type: DataType, count: int) -> list[float]:
    if data_type in _STRUCT_CODES:
        numbers = list(struct.unpack_from(f"<{count}{_STRUCT_CODES[data_type]}", data))
    elif data_type is DataType.BF16:  # It is the upper half of a float32.
        upper_halves = struct.unpack_from(f"<{count}H", data)
        widened = struct.pack(f"<{count}I", *[half << 16 for half in upper_halves])
        numbers = list(struct.unpack(f"<{count}f", widened))
    else:
        from geattr._tensors.arrays import stored_array

        numbers = stored_array(data, data_type, [count]).tolist()
    if data_type is DataType.DOUBLE or not (numbers and isinstance(numbers[0], float)):
        return numbers
    return list(map(shortest_float32, numbers))
