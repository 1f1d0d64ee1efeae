"""An expression as a flat tuple of nodes in prefix order, so that no walk of it recurses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from geattr._errors import FormatError, RangeError, short_repr

MAX_NODES = 10_000

_IMMEDIATE, _SYMBOL, _EXPRESSION = range(3)


class Opcode(IntEnum):
    """PyPTO's operators."""

    POS, NEG, NOT = range(3)
    ADD, SUB, MUL, DIV, MOD, EQ, NE, LT, LE, GT, GE, OLD_MIN, OLD_MAX = range(3, 16)
    CALL, MIN, MAX, AND, OR = range(16, 21)


_SIGNS = {
    Opcode.POS: "+",
    Opcode.NEG: "-",
    Opcode.NOT: "!",
    Opcode.ADD: "+",
    Opcode.SUB: "-",
    Opcode.MUL: "*",
    Opcode.DIV: "/",
    Opcode.MOD: "%",
    Opcode.EQ: "==",
    Opcode.NE: "!=",
    Opcode.LT: "<",
    Opcode.LE: "<=",
    Opcode.GT: ">",
    Opcode.GE: ">=",
    Opcode.OLD_MIN: "<:min:>",
    Opcode.OLD_MAX: "<:max:>",
    Opcode.CALL: "call",
    Opcode.MIN: "RUNTIME_Min",
    Opcode.MAX: "RUNTIME_Max",
    Opcode.AND: "&&",
    Opcode.OR: "||",
}
_FEWEST_OPERANDS = {Opcode.CALL: 1, Opcode.MIN: 2, Opcode.MAX: 2}  # These take any number more.


class Operator(NamedTuple):
    """A node that the nodes of its operands follow."""

    opcode: Opcode
    arity: int


Nodes = tuple[int | str | Operator, ...]


def check_size(size: int) -> None:
    """Refuse an expression that is too large."""
    if size > MAX_NODES:
        raise RangeError(f"an expression has more than {MAX_NODES} nodes")


def operands_of(nodes: Nodes) -> Iterator[Nodes]:
    """Yield the operands of an expression."""
    start, wanted = 1, 1
    for end, node in enumerate(nodes[1:], start=2):
        wanted += node.arity - 1 if isinstance(node, Operator) else -1
        if not wanted:
            yield nodes[start:end]
            start, wanted = end, 1


def to_text(nodes: Nodes) -> str:
    """Print an expression as PyPTO does."""
    pieces: list[str] = []
    open_operators: list[list[str]] = []
    for node in nodes:
        if isinstance(node, Operator):
            opening, *after_operands = _punctuation(node)
            pieces.append(opening)
            open_operators.append(after_operands[::-1])
            continue
        pieces.append(str(node))
        while open_operators:
            pieces.append(open_operators[-1].pop())
            if open_operators[-1]:
                break
            open_operators.pop()
    return "".join(pieces)


def _punctuation(operator: Operator) -> list[str]:
    """Return the text before the first operand, then the text after each operand."""
    opcode, arity = operator
    sign = _SIGNS[opcode]
    if opcode is Opcode.CALL:
        return ["", "(", *[","] * (arity - 2), ")"] if arity > 1 else ["", "()"]
    if opcode in (Opcode.MIN, Opcode.MAX):
        return [f"{sign}(", *[f", {sign}("] * (arity - 2), ", ", ")" * (arity - 1)]
    return [f"({sign}", ")"] if arity == 1 else ["(", sign, ")"]


def to_flat_json(nodes: Nodes) -> list[int | str]:
    """Return the form of PyPTO's `ToJson`."""
    check_size(len(nodes))
    flat: list[int | str] = []
    for node in nodes:
        if isinstance(node, Operator):
            counted = node.opcode in _FEWEST_OPERANDS
            flat += [_EXPRESSION, node.opcode.value, *[node.arity] * counted]
        else:
            flat += [_SYMBOL, node] if isinstance(node, str) else [_IMMEDIATE, node % 2**64]
    return flat


def to_nested_json(nodes: Nodes) -> list[object]:
    """Return the form of PyPTO's `DumpJson`."""
    done: list[list[object]] = []
    for node in reversed(nodes):
        if isinstance(node, Operator):
            done.append([_EXPRESSION, node.opcode.value, *[done.pop() for _ in range(node.arity)]])
        else:
            done.append([_SYMBOL if isinstance(node, str) else _IMMEDIATE, node])
    return done[0] if done else []


def from_json(data: object) -> Nodes:
    """Read either JSON form."""
    if not isinstance(data, list):
        raise _malformed(data)
    nested = len(data) > 2 and isinstance(data[2], list)
    nodes: list[int | str | Operator] = []
    wanted = 1 if data else 0
    for node in _nested_nodes(data) if nested else _flat_nodes(data):
        if not wanted:
            raise _malformed(data)
        wanted += node.arity - 1 if isinstance(node, Operator) else -1
        nodes.append(node)
        check_size(len(nodes))
    if wanted:
        raise _malformed(data)
    return tuple(nodes)


def _flat_nodes(data: Sequence[object]) -> Iterator[int | str | Operator]:
    items = iter(data)
    for kind in items:
        payload = next(items, None)
        counted = kind == _EXPRESSION and type(payload) is int and payload in _FEWEST_OPERANDS
        yield _node(kind, payload, next(items, 0) if counted else None)


def _nested_nodes(data: object) -> Iterator[int | str | Operator]:
    pending = [data]
    while pending:
        match pending.pop():
            case [kind, payload, *operands]:
                yield _node(kind, payload, len(operands))
                pending += reversed(operands)
            case other:
                raise _malformed(other)


def _node(kind: object, payload: object, arity: object) -> int | str | Operator:
    if type(kind) is int and not arity:
        if kind == _SYMBOL and type(payload) is str and payload.isprintable():
            return payload
        if kind == _IMMEDIATE and type(payload) is int and -(2**63) <= payload < 2**64:
            return payload - 2**64 if payload >= 2**63 else payload
    if kind == _EXPRESSION and type(payload) is int and 0 <= payload < len(Opcode):
        opcode = Opcode(payload)
        if opcode not in _FEWEST_OPERANDS:
            fixed = 1 if opcode <= Opcode.NOT else 2
            if arity in (None, fixed):
                return Operator(opcode, fixed)
        elif type(arity) is int and arity >= _FEWEST_OPERANDS[opcode]:
            return Operator(opcode, arity)
    raise _malformed([kind, payload])


def _malformed(data: object) -> FormatError:
    return FormatError(f"expected a symbolic scalar, found {short_repr(data)}")
