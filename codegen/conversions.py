"""For each pair of a Python type and a proto type, the code that converts between them."""

from __future__ import annotations

import pkgutil
from dataclasses import dataclass
from enum import IntEnum

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from codegen.errors import GenerationError
from codegen.schema import Schema, proto_type
from codegen.table import Row

_INTEGER_BOUNDS = {
    **dict.fromkeys(("int32", "sint32", "sfixed32"), (-(2**31), 2**31 - 1)),
    **dict.fromkeys(("int64", "sint64", "sfixed64"), (-(2**63), 2**63 - 1)),
    **dict.fromkeys(("uint32", "fixed32"), (0, 2**32 - 1)),
    **dict.fromkeys(("uint64", "fixed64"), (0, 2**64 - 1)),
}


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
    imports: tuple[str, ...] = ()
    can_be_listed: bool = True


def conversion_for(row: Row, field: FieldDescriptor, schema: Schema) -> Conversion:
    """Return the conversion for a row, or say why its Python type does not suit its field."""
    if row.range and row.python != "int":
        raise GenerationError("only an int can have a range")
    if field.message_type is None:
        conversion = _scalar(row.python, field, row.range)
    elif row.python == "message":
        conversion = _message(field.message_type, schema)
    else:
        conversion = _nested_list(row.python, field.message_type)
    if conversion is None:
        raise GenerationError(
            f"field {field.name!r} is {proto_type(field)}, which cannot hold {row.python}"
        )
    return conversion


def _scalar(python: str, field: FieldDescriptor, narrow: tuple[int, ...] = ()) -> Conversion | None:
    stored = "int32" if field.enum_type else proto_type(field)
    match python, stored:
        case "int", _ if stored in _INTEGER_BOUNDS:
            return _integer(_INTEGER_BOUNDS[stored], narrow)
        case "float", "float" | "double":
            return Conversion(
                "FloatKind",
                returns="float",
                accepts="float | NumpyScalar[float]",
                arguments=f"bits={32 if stored == 'float' else 64}",
                quick_check="type(value) is float"
                + (" and -3.4e38 < value < 3.4e38" if stored == "float" else ""),
            )
        case "bool", "bool":
            accepts = "bool | NumpyScalar[bool]"
            return Conversion("BoolKind", "bool", accepts, quick_check="type(value) is bool")
        case "bytes", "bytes":
            accepts = "bytes | bytearray | memoryview"
            return Conversion("BytesKind", "bytes", accepts, quick_check="type(value) is bytes")
        case "str", "string" | "bytes":
            return _text(in_bytes=stored == "bytes")
        case _ if "." in python and stored in _INTEGER_BOUNDS:
            return _enum(python)
    return None


def _integer(bounds: tuple[int, int], narrow: tuple[int, ...]) -> Conversion:
    if narrow and not (len(narrow) == 2 and bounds[0] <= narrow[0] <= narrow[1] <= bounds[1]):
        raise GenerationError(f"range must be [low, high] within the field's {list(bounds)}")
    low, high = map(_literal, narrow or bounds)
    return Conversion(
        "IntKind",
        returns="int",
        accepts="int | NumpyScalar[int]",
        arguments=f"low={low}, high={high}" + (", narrows=True" if narrow else ""),
        decode="{kind}.decode({0})" if narrow else "{0}",
        decode_all="{kind}.decode_all({0})" if narrow else "{0}[:]",
        quick_check=f"type(value) is int and {low} <= value <= {high}",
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


def _enum(dotted_name: str) -> Conversion:
    module, _, name = dotted_name.rpartition(".")
    try:
        is_enum = issubclass(pkgutil.resolve_name(dotted_name), IntEnum)
    except (ImportError, AttributeError, TypeError, ValueError):
        is_enum = False
    if not is_enum:
        raise GenerationError(f"{dotted_name} is no IntEnum that can be imported")
    return Conversion(
        "EnumKind",
        returns=name,
        accepts=name,
        arguments=f"enum={name}",
        decode="{kind}.decode({0})",
        decode_all="{kind}.decode_all({0})",
        quick_check=f"type(value) is {name}",
        imports=(f"from {module} import {name}",),
    )


def _message(message: Descriptor, schema: Schema) -> Conversion:
    name = schema.class_name(message)
    imports = (schema.import_line(message),)
    return Conversion("MessageKind", name, name, arguments=f"message={name}", imports=imports)


def _nested_list(python: str, message: Descriptor) -> Conversion | None:
    cell_type = python.removeprefix("list[list[").removesuffix("]]")
    rows = _only_repeated_field(message)
    cells = _only_repeated_field(rows.message_type) if rows else None
    if cell_type == python or rows is None or cells is None:
        return None
    cell = _scalar(cell_type, cells)
    if cell is None:
        return None
    element = f'{cell.kind_class}("{cell.returns}", "{cells.name}", {cell.arguments})'
    items = f'Repeated("{cells.name}", {cells.number})'
    return Conversion(
        "NestedListKind",
        returns=f"list[list[{cell.returns}]]",
        accepts=f"Values[Values[{cell.accepts}]]",
        arguments=f'element={element}, rows="{rows.name}", items={items}',
        decode="{kind}.decode({0})",
        imports=cell.imports,
        can_be_listed=False,
    )


def _only_repeated_field(message: Descriptor | None) -> FieldDescriptor | None:
    fields = list(message.fields) if message else []
    return fields[0] if len(fields) == 1 and fields[0].is_repeated else None
