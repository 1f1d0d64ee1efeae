"""Which kind a Python value is, when nobody has said."""

from __future__ import annotations

from itertools import chain
from typing import Any

from geattr._errors import wrong_type
from geattr.runtime._arrays import is_long_vector, plain
from geattr.runtime._catalog import Kinds
from geattr.runtime._kinds import AnyKind
from geattr.runtime._lists import is_list

_NUMPY_ELEMENTS: dict[str, type] = {"b": bool, "i": int, "u": int, "f": float, "U": str}


class Inference:
    """Of the kinds that accept a value, the least general wins, and then the first in the table."""

    def __init__(self, kinds: Kinds) -> None:
        self._scalars = kinds.by_python_type
        self._lists = {kind.element.python_type: kind for kind in reversed(kinds.at_depth(1))}
        self._by_depth = [
            sorted(kinds.at_depth(depth), key=lambda kind: kind.element.generality)
            for depth in range(3)
        ]

    def infer(self, given: Any) -> tuple[AnyKind | None, object]:
        """Return a value's kind, or `None` if it has no elements, and the value to encode."""
        cls = type(given)
        if cls in self._scalars:
            return self._scalars[cls], given
        if cls is list or cls is tuple:
            classes = set(map(type, given))
            if len(classes) == 1 and (kind := self._lists.get(classes.pop())):
                return kind, given
        elif is_long_vector(given) and (element := _NUMPY_ELEMENTS.get(given.dtype.kind)):
            return self._first_to_accept({element}, 1, given), given
        return self._infer_from_leaves(given)

    def _infer_from_leaves(self, given: Any) -> tuple[AnyKind | None, object]:
        value = plain(given)
        depth, leaves = 0, [value]
        if is_list(value):
            depth, leaves = 1, list(value)
            value = leaves
            if leaves and all(is_list(plain(row)) for row in leaves):
                value = [list(plain(row)) for row in leaves]
                depth, leaves = 2, list(chain.from_iterable(value))
        samples = dict(zip(map(type, leaves), leaves, strict=True)).values()
        classes = {type(plain(sample)) for sample in samples}
        if not classes:
            dtype = getattr(getattr(given, "dtype", None), "kind", "")
            if dtype not in _NUMPY_ELEMENTS:
                return None, value
            classes = {_NUMPY_ELEMENTS[dtype]}
        return self._first_to_accept(classes, depth, value), value

    def _first_to_accept(self, classes: set[type], depth: int, value: object) -> AnyKind:
        for kind in self._by_depth[depth]:
            if all(map(kind.element.accepts, classes)):
                return kind
        raise wrong_type("a list of one kind" if depth else "a value of a known kind", value)
