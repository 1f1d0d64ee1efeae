"""PyPTO's integer expressions, built with Python's operators."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, TypeAlias

from geattr._errors import KindError, RangeError, short_repr
from geattr._holders import DumpedValue
from geattr.runtime import IntKind
from geattr.tile import _expression as expression
from geattr.tile._expression import Nodes, Opcode, Operator

_Operand: TypeAlias = "SymbolicScalar | int"
_Method: TypeAlias = "Callable[[SymbolicScalar, _Operand], SymbolicScalar]"

_IMMEDIATE = IntKind("int", low=-(2**63), high=2**63 - 1)


def _divide(left: int, right: int) -> int:
    """Round toward zero, as the C++ that evaluates these expressions does."""
    if not right:
        raise RangeError("division by zero")
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_FOLDS: dict[Opcode, Callable[..., int]] = {
    Opcode.POS: operator.pos,
    Opcode.NEG: operator.neg,
    Opcode.NOT: operator.not_,
    Opcode.ADD: operator.add,
    Opcode.SUB: operator.sub,
    Opcode.MUL: operator.mul,
    Opcode.DIV: _divide,
    Opcode.MOD: lambda left, right: left - right * _divide(left, right),
    Opcode.EQ: operator.eq,
    Opcode.NE: operator.ne,
    Opcode.LT: operator.lt,
    Opcode.LE: operator.le,
    Opcode.GT: operator.gt,
    Opcode.GE: operator.ge,
    Opcode.MIN: min,
    Opcode.MAX: max,
    Opcode.AND: lambda left, right: bool(left and right),
    Opcode.OR: lambda left, right: bool(left or right),
}


def _binary(opcode: Opcode, *, reflected: bool = False) -> _Method:
    def method(self: SymbolicScalar, other: _Operand) -> Any:
        if isinstance(other, bool) or not (
            isinstance(other, SymbolicScalar) or hasattr(other, "__index__")
        ):
            return NotImplemented
        return _build(opcode, (other, self) if reflected else (self, other))

    return method


class SymbolicScalar(DumpedValue):
    """An immediate, a symbol, or an expression of them. It is immutable.

    `~`, `&` and `|` are the logical operators, and `/` and `//` both divide as C++ does.
    """

    __slots__ = ("_nodes",)
    list_separator = ","

    def __init__(self, value: SymbolicScalar | int | str | None = None) -> None:
        """Make an immediate from an int, a symbol from a name, or else the empty scalar."""
        self._nodes: Nodes
        if isinstance(value, SymbolicScalar):
            self._nodes = value._nodes
        elif isinstance(value, str):
            if not value.isprintable():
                raise RangeError(f"expected a symbol's name, found {short_repr(value)}")
            self._nodes = (str(value),)
        else:
            self._nodes = () if value is None else (int(_IMMEDIATE.encode(value)),)

    __add__, __radd__ = _binary(Opcode.ADD), _binary(Opcode.ADD, reflected=True)
    __sub__, __rsub__ = _binary(Opcode.SUB), _binary(Opcode.SUB, reflected=True)
    __mul__, __rmul__ = _binary(Opcode.MUL), _binary(Opcode.MUL, reflected=True)
    __mod__, __rmod__ = _binary(Opcode.MOD), _binary(Opcode.MOD, reflected=True)
    __and__, __rand__ = _binary(Opcode.AND), _binary(Opcode.AND, reflected=True)
    __or__, __ror__ = _binary(Opcode.OR), _binary(Opcode.OR, reflected=True)
    __truediv__ = __floordiv__ = _binary(Opcode.DIV)
    __rtruediv__ = __rfloordiv__ = _binary(Opcode.DIV, reflected=True)
    __lt__, __le__ = _binary(Opcode.LT), _binary(Opcode.LE)
    __gt__, __ge__ = _binary(Opcode.GT), _binary(Opcode.GE)

    def __eq__(self, other: Any) -> SymbolicScalar:  # type: ignore[override]
        return _binary(Opcode.EQ)(self, other)

    def __ne__(self, other: Any) -> SymbolicScalar:  # type: ignore[override]
        return _binary(Opcode.NE)(self, other)

    def __pos__(self) -> SymbolicScalar:
        return _build(Opcode.POS, [self])

    def __neg__(self) -> SymbolicScalar:
        return _build(Opcode.NEG, [self])

    def __invert__(self) -> SymbolicScalar:
        return _build(Opcode.NOT, [self])

    def __call__(self, *arguments: _Operand) -> SymbolicScalar:
        return _build(Opcode.CALL, [self, *arguments])

    def min(self, other: _Operand, *more: _Operand) -> SymbolicScalar:
        """Return the least of this and the others."""
        return _build(Opcode.MIN, [self, other, *more])

    def max(self, other: _Operand, *more: _Operand) -> SymbolicScalar:
        """Return the greatest of this and the others."""
        return _build(Opcode.MAX, [self, other, *more])

    def __bool__(self) -> bool:
        """For `a == b` and `a != b`, compare the two sides' forms, so that lists and dicts work."""
        match self._nodes:
            case (int(number),):
                return bool(number)
            case (Operator(Opcode.EQ | Opcode.NE as opcode, _), *_):
                left, right = expression.operands_of(self._nodes)
                return (left == right) == (opcode is Opcode.EQ)
        raise KindError(f"{short_repr(self)} has no truth value; use &, |, ~, .min() or .max()")

    def __hash__(self) -> int:
        return hash(self._nodes[0] if len(self._nodes) == 1 else self._nodes)

    def __reduce__(self) -> tuple[object, ...]:
        return self.from_json, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<SymbolicScalar {self}>"

    def dump_text(self) -> str:
        """Return the expression as PyPTO prints it."""
        return expression.to_text(self._nodes)

    __str__ = dump_text

    def to_json(self, *, nested: bool = False) -> list[Any]:
        """Return PyPTO's flat JSON form, or its nested one."""
        return (expression.to_nested_json if nested else expression.to_flat_json)(self._nodes)

    @classmethod
    def from_json(cls, data: object) -> SymbolicScalar:
        """Read either of PyPTO's JSON forms, exactly as it is written."""
        return _of_nodes(expression.from_json(data))


def _of_nodes(nodes: Nodes) -> SymbolicScalar:
    scalar = SymbolicScalar()
    scalar._nodes = nodes
    return scalar


def _build(opcode: Opcode, given: Sequence[_Operand]) -> SymbolicScalar:
    """Apply an operator, with the simplifications that PyPTO makes, so that dumps agree."""
    operands = [SymbolicScalar(operand)._nodes for operand in given]
    if () in operands:
        if opcode not in (Opcode.EQ, Opcode.NE):
            raise KindError("an empty SymbolicScalar cannot be an operand")
        return SymbolicScalar(int(_FOLDS[opcode](*operands)))
    numbers = [nodes[0] for nodes in operands if isinstance(nodes[0], int)]
    if len(numbers) == len(operands) and opcode in _FOLDS:
        return SymbolicScalar(int(_FOLDS[opcode](*numbers)))
    if opcode in (Opcode.DIV, Opcode.MOD) and operands[1] == (0,):
        raise RangeError("division by zero")
    if (opcode is Opcode.AND and 0 in numbers) or (opcode is Opcode.OR and any(numbers)):
        return SymbolicScalar(int(opcode is Opcode.OR))
    if opcode is Opcode.ADD:
        operands = _merge_terms(*operands)
    if opcode in (Opcode.MIN, Opcode.MAX):
        operands = _merge_extremes(opcode, operands)
    if len(operands) == 1 and opcode in (Opcode.ADD, Opcode.MIN, Opcode.MAX):
        return _of_nodes(operands[0])
    # A comparison adds no depth worth refusing, and must work on the largest expressions.
    if opcode not in (Opcode.EQ, Opcode.NE) or max(map(len, operands)) > expression.MAX_NODES:
        expression.check_size(1 + sum(map(len, operands)))
    return _of_nodes((Operator(opcode, len(operands)), *chain.from_iterable(operands)))


def _merge_terms(left: Nodes, right: Nodes) -> list[Nodes]:
    """Drop a zero, put an immediate last, and join it to the one that ends a sum on its left.

    PyPTO goes no further: `1+(n+1)` is `((n+1)+1)`, and `(n+1)+-1` is `(n+0)`.
    """
    if (0,) in (left, right):
        return [right if left == (0,) else left]
    if isinstance(left[0], int):
        return [right, left]
    if isinstance(right[0], int) and left[0] == Operator(Opcode.ADD, 2):
        term, constant = expression.operands_of(left)
        if isinstance(constant[0], int):
            return [term, (_IMMEDIATE.encode(constant[0] + right[0]),)]
    return [left, right]


def _merge_extremes(opcode: Opcode, operands: list[Nodes]) -> list[Nodes]:
    """Flatten a min of mins, drop repeats, and put one immediate last."""
    flat: list[Nodes] = []
    for nodes in operands:
        same = isinstance(nodes[0], Operator) and nodes[0].opcode is opcode
        flat += expression.operands_of(nodes) if same else [nodes]
    numbers = [nodes[0] for nodes in flat if isinstance(nodes[0], int)]
    others = dict.fromkeys(nodes for nodes in flat if not isinstance(nodes[0], int))
    return [*others, (_FOLDS[opcode](numbers),)] if numbers else [*others]
