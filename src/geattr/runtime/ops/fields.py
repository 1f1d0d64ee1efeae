"""The types of a view's attributes, for type checkers, under the names that headers give them."""

from __future__ import annotations

from typing import Protocol, TypeAlias, TypeVar

from geattr._data_type import DataType
from geattr._generated import ge
from geattr.runtime import NumpyScalar, Values

_Read_co = TypeVar("_Read_co", covariant=True)
_Written_contra = TypeVar("_Written_contra", contravariant=True)


class Field(Protocol[_Read_co, _Written_contra]):
    """A property that gives one exact type, and takes a broader one."""

    def __get__(self, view: object, owner: object = None, /) -> _Read_co: ...
    def __set__(self, view: object, value: _Written_contra, /) -> None: ...
    def __delete__(self, view: object, /) -> None: ...


_AnyBool: TypeAlias = bool | NumpyScalar[bool]
_AnyFloat: TypeAlias = float | NumpyScalar[float]
_AnyInt: TypeAlias = int | NumpyScalar[int]

Bool: TypeAlias = Field[bool, _AnyBool]
Bytes: TypeAlias = Field[bytes, bytes | bytearray | memoryview]
Float: TypeAlias = Field[float, _AnyFloat]
Int: TypeAlias = Field[int, _AnyInt]
ListBool: TypeAlias = Field[list[bool], Values[_AnyBool]]
ListFloat: TypeAlias = Field[list[float], Values[_AnyFloat]]
ListInt: TypeAlias = Field[list[int], Values[_AnyInt]]
ListListInt: TypeAlias = Field[list[list[int]], Values[Values[_AnyInt]]]
ListNamedAttrs: TypeAlias = Field[list[ge.NamedAttrs], Values[ge.NamedAttrs]]
ListString: TypeAlias = Field[list[str], Values[str]]
ListTensor: TypeAlias = Field[list[ge.TensorDef], Values[ge.TensorDef]]
ListType: TypeAlias = Field[list[DataType], Values[DataType]]
ListTypeAsInt: TypeAlias = ListType
NamedAttrs: TypeAlias = Field[ge.NamedAttrs, ge.NamedAttrs]
String: TypeAlias = Field[str, str]
Tensor: TypeAlias = Field[ge.TensorDef, ge.TensorDef]
Type: TypeAlias = Field[DataType, DataType]
TypeAsInt: TypeAlias = Type
