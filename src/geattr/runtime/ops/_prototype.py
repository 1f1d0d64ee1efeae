"""What an op type declares: its attributes and its ports."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from geattr._data_type import DataType
from geattr._generated.ge import AttrDef, ValueType
from geattr._generated.ge.kinds import KINDS, READER
from geattr.runtime import Kind

Declaration: TypeAlias = tuple[Any, ...]
"""One line of a `REG_OP` block: the macro, the name, and an attribute's type and default.

Plain tuples, unlike records, cost almost nothing to import by the thousand.
"""

ATTRIBUTE_TYPES: Mapping[str, ValueType] = {
    "Bool": ValueType.BOOL,
    "Bytes": ValueType.BYTES,
    "Float": ValueType.FLOAT,
    "Int": ValueType.INT,
    "ListBool": ValueType.LIST_BOOL,
    "ListFloat": ValueType.LIST_FLOAT,
    "ListInt": ValueType.LIST_INT,
    "ListListInt": ValueType.LIST_LIST_INT,
    "ListNamedAttrs": ValueType.LIST_NAMED_ATTRS,
    "ListString": ValueType.LIST_STRING,
    "ListTensor": ValueType.LIST_TENSOR,
    "ListType": ValueType.LIST_DATA_TYPE,
    "NamedAttrs": ValueType.NAMED_ATTRS,
    "String": ValueType.STRING,
    "Tensor": ValueType.TENSOR,
    "Type": ValueType.DATA_TYPE,
}
"""The kind that each of a header's attribute types stands for."""

# These two are ours: a `Type` or a `ListType` that is stored as GE's numbers for the types.
_STORED_AS_INT = {"TypeAsInt": ("Type", "Int"), "ListTypeAsInt": ("ListType", "ListInt")}


class Arity(Enum):
    """How many tensors or subgraphs a port takes."""

    REQUIRED = "required"
    OPTIONAL = "optional"
    DYNAMIC = "dynamic"


class Port(NamedTuple):
    """An input, an output or a subgraph of an op type."""

    name: str
    """The name in the header."""
    arity: Arity
    """Whether it takes one, at most one, or any number."""


class Attribute(NamedTuple):
    """An attribute that an op type declares."""

    name: str
    """The key."""
    value_type: ValueType
    """The kind that is stored."""
    kind: Kind[Any]
    """The object that checks, stores and reads that kind."""
    meaning: Kind[Any]
    """The kind that a view takes and gives. It differs from `kind` where an int is a data type."""
    required: bool
    """Whether every op of the type must have it."""
    default: object
    """The default, with tuples for lists, or `None` if there is none."""

    @property
    def is_data_type(self) -> bool:
        """Whether it is stored as an int, or a list of them, and means a data type."""
        return self.meaning is not self.kind

    def read(self, attr: AttrDef) -> Any:
        """Return the value as a view gives it. Raise `KindError` if another kind is stored."""
        if not self.kind.holds(attr):
            raise READER.mismatch(self.kind, attr)
        value = self.kind.read(attr)
        return as_data_types(value) if self.is_data_type else value


class Prototype(NamedTuple):
    """What an op type declares. Attributes and ports are in the order of its header."""

    type: str
    """The op type, such as `"Conv2D"`."""
    attributes: Mapping[str, Attribute]
    """The attributes, by key."""
    inputs: Sequence[Port]
    """The input ports."""
    outputs: Sequence[Port]
    """The output ports."""
    subgraphs: Sequence[Port]
    """The subgraphs that a control-flow op runs."""


def make_prototype(op_type: str, declarations: Sequence[Declaration]) -> Prototype:
    """Return the prototype that some declarations describe."""
    attributes: dict[str, Attribute] = {}
    ports: dict[str, list[Port]] = {"INPUT": [], "OUTPUT": [], "GRAPH": []}
    for macro, name, *details in declarations:
        prefix, _, subject = macro.rpartition("_")
        if subject == "ATTR":
            attributes[name] = _attribute(name, *details, required=prefix == "REQUIRED")
        else:
            ports[subject].append(Port(name, Arity[prefix or "REQUIRED"]))
    inputs, outputs, subgraphs = map(tuple, ports.values())
    return Prototype(op_type, attributes, inputs, outputs, subgraphs)


def _attribute(name: str, type_name: str, default: Any = None, *, required: bool) -> Attribute:
    meant, stored = _STORED_AS_INT.get(type_name, (type_name, type_name))
    if meant in ("Type", "ListType") and default is not None:
        default = as_data_types(default)
    value_type = ATTRIBUTE_TYPES[stored]
    kind, meaning = KINDS.stated(value_type), KINDS.stated(ATTRIBUTE_TYPES[meant])
    return Attribute(name, value_type, kind, meaning, required, default)


def as_data_types(numbers: int | list[int] | tuple[int, ...]) -> object:
    """Return the data type that a number stands for, or those of several."""
    return DataType(numbers) if isinstance(numbers, int) else type(numbers)(map(DataType, numbers))
