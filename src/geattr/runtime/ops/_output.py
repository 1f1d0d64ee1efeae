"""Choosing one of an op's outputs."""

from typing import NamedTuple

from geattr._errors import MissingError, bad_index, wrong_type
from geattr._generated.ge import OpDef, get_op_attr_list_int, get_op_attr_list_str
from geattr.runtime.ops._prototype import Arity, Prototype


class Output(NamedTuple):
    """One output of an op, to feed to another op."""

    op: OpDef
    """The op that produces it."""
    number: int
    """Its place among that op's outputs, from 0."""

    def __repr__(self) -> str:
        return f"<Output {self.op.name}:{self.number}>"


def output_number(op: OpDef, port: int) -> int:
    """Check that an op has an output with that number, and return the number."""
    if type(port) is not int:
        raise wrong_type("an output's name or number", port)
    if not 0 <= port < len(op.output_desc):
        raise bad_index(port, len(op.output_desc)).at("outputs")
    return port


def named_output_number(op: OpDef, prototype: Prototype, name: str) -> int:
    """Return the number of a named output. Those of a dynamic port `y` are `y0`, `y1` and so on."""
    names = get_op_attr_list_str(op, "_output_name_key", [])
    numbers = dict(zip(names, get_op_attr_list_int(op, "_output_name_value", []), strict=False))
    if not numbers and all(port.arity is Arity.REQUIRED for port in prototype.outputs):
        numbers = {port.name: number for number, port in enumerate(prototype.outputs)}
    if name not in numbers:
        raise MissingError("not found", name, numbers).at(f"output {name!r}")
    return output_number(op, numbers[name])
