"""For each pair of a Python type and a proto type, the code that converts between them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from .errors import GenerationError
from .fields import INTEGER_BOUNDS, closed_numbers, only_list, proto_type
from .pb2_modules import import_module
from .schema import Schema
from .table import Row

_VARINTS = ("int32", "int64", "uint32", "uint64")


@dataclass(frozen=True)
class Conversion:
    """Source fragments for one kind. In them, `{0}` is the stored value and `{kind}` its kind."""

    kind_class: str
    returns: str
    accepts: str
    arguments: str = ""
    decode: str = "{0}"
    decode_all: str = "{0}[:]"
    quick_check: str = ""
    """A test that spares the usual `value` a call to the kind. Only scalars have one."""
    quick_encode: str = "value"
    can_be_listed: bool = True


class Conversions:
    """Finds the conversions for one schema. `folder` may hold the module of a row's enum."""

    def __init__(self, schema: Schema, folder: Path) -> None:
        self._schema, self._folder = schema, folder

    def for_row(self, row: Row, field: FieldDescriptor) -> Conversion:
        """Return a row's conversion, or say why its Python type does not suit its field."""
        if row.range and row.python != "int":
            raise GenerationError("only an int can have a range")
        conversion: Conversion | None
        if field.message_type is None:
            conversion = self._scalar(row.python, field, row.range)
        elif row.python == "message":
            name = self._schema.class_name(field.message_type)
            accepts = self._schema.accepted_classes(field.message_type)
            conversion = Conversion("MessageKind", name, accepts, arguments=f"message={name}")
        else:
            conversion = self._nested_list(row.python, field.message_type)
        if conversion is None:
            raise GenerationError(
                f"field {field.name!r} is {proto_type(field)}, which cannot hold {row.python}"
            )
        return conversion

    def _scalar(
        self, python: str, field: FieldDescriptor, narrow: tuple[int, ...] = ()
    ) -> Conversion | None:
        stored = proto_type(field)
        if field.enum_type:
            stored = "int32"
        elif field.message_type:
            return None
        match python, stored:
            case "int", _ if stored in INTEGER_BOUNDS:
                return _integer(field, stored, narrow)
            case "float", "float" | "double":
                return _float(bits=32 if stored == "float" else 64)
            case "bool", "bool":
                accepts = "bool | NumpyScalar[bool]"
                return Conversion("BoolKind", "bool", accepts, quick_check="type(value) is bool")
            case "bytes", "bytes":
                accepts = "bytes | bytearray | memoryview"
                return Conversion("BytesKind", "bytes", accepts, quick_check="type(value) is bytes")
            case "str", "string" | "bytes":
                return _text(in_bytes=stored == "bytes")
            case _ if "." in python and stored in INTEGER_BOUNDS:
                return self._enum(python, field, INTEGER_BOUNDS[stored])
        return None

    def _enum(self, dotted: str, field: FieldDescriptor, bounds: tuple[int, int]) -> Conversion:
        module, _, name = dotted.rpartition(".")
        enum = getattr(import_module(module, self._folder), name, None)
        if not (isinstance(enum, type) and issubclass(enum, IntEnum)):
            raise GenerationError(f"{dotted} is no IntEnum that can be imported")
        allowed = closed_numbers(field) or range(bounds[0], bounds[1] + 1)
        if misfits := [member.name for member in enum if member.value not in allowed]:
            raise GenerationError(f"field {field.name!r} cannot hold {name}.{misfits[0]}")
        name = self._schema.names.imported(module, name, "Enum")
        return Conversion(
            "EnumKind",
            returns=name,
            accepts=name,
            arguments=f"enum={name}",
            decode="{kind}.decode({0})",
            decode_all="{kind}.decode_all({0})",
            quick_check="" if field.enum_type else f"type(value) is {name}",
        )

    def _nested_list(self, python: str, message: Descriptor) -> Conversion | None:
        cell_type = python.removeprefix("list[list[").removesuffix("]]")
        rows = only_list(message)
        cells = only_list(rows.message_type) if rows else None
        if cell_type == python or rows is None or cells is None:
            return None
        cell = self._scalar(cell_type, cells)
        if cell is None:
            return None
        return Conversion(
            "NestedListKind",
            returns=f"list[list[{cell.returns}]]",
            accepts=f"Values[Values[{cell.accepts}]]",
            arguments=f'element={cell.kind_class}("{cell.returns}", {cell.arguments})',
            decode="{kind}.decode({0})",
            can_be_listed=False,
        )


def _integer(field: FieldDescriptor, stored: str, narrow: tuple[int, ...]) -> Conversion:
    bounds = INTEGER_BOUNDS[stored]
    if narrow and not (len(narrow) == 2 and bounds[0] <= narrow[0] <= narrow[1] <= bounds[1]):
        raise GenerationError(f"range must be [low, high] within the field's {list(bounds)}")
    low, high = map(_literal, narrow or bounds)
    arguments = [f"low={low}", f"high={high}"]
    if narrow:
        arguments.append("narrows=True")
    if stored not in _VARINTS:
        arguments.append("varint=False")
    if numbers := closed_numbers(field):
        arguments.append(f"only={numbers}")
    return Conversion(
        "IntKind",
        returns="int",
        accepts="int | NumpyScalar[int]",
        arguments=", ".join(arguments),
        decode="{kind}.decode({0})" if narrow else "{0}",
        decode_all="{kind}.decode_all({0})" if narrow else "{0}[:]",
        # A stub gives an enum field a type of its own, so a plain int cannot be assigned to it.
        quick_check="" if field.enum_type else f"type(value) is int and {low} <= value <= {high}",
    )


def _float(bits: int) -> Conversion:
    return Conversion(
        "FloatKind",
        returns="float",
        accepts="float | NumpyScalar[float]",
        arguments=f"bits={bits}",
        quick_check="type(value) is float"
        + (" and -3.4e38 < value < 3.4e38" if bits == 32 else ""),
    )


def _literal(bound: int) -> str:
    """Spell a bound as a person would. Python folds the arithmetic when it compiles."""
    for bits in (31, 32, 63, 64):
        if bound == -(2**bits):
            return f"-(2**{bits})"
        if bound == 2**bits - 1:
            return f"2**{bits} - 1"
    return str(bound)


def _text(*, in_bytes: bool) -> Conversion:
    return Conversion(
        "StrKind",
        returns="str",
        accepts="str",
        arguments=f"in_bytes={in_bytes}",
        decode='{0}.decode("utf-8", "surrogateescape")' if in_bytes else "{0}",
        decode_all="{kind}.decode_all({0})" if in_bytes else "{0}[:]",
        quick_check="type(value) is str and value.isascii()",
        quick_encode="value.encode()" if in_bytes else "value",
    )
