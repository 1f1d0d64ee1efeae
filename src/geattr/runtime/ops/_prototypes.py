"""The prototypes of a generated package, loaded as they are needed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any

from geattr._errors import MissingError
from geattr.runtime.ops._prototype import Declaration, Prototype, make_prototype


def module_of(op_type: str) -> str:
    """Name the module that declares an op type. One for each initial keeps the first use quick."""
    initial = op_type[:1].lower()
    return initial if "a" <= initial <= "z" else "other"


class Prototypes(Mapping[str, Prototype]):
    """What each op type of a package declares, by the type's name."""

    def __init__(self, package: str, modules: Sequence[str]) -> None:
        self._package, self._modules = package, modules
        self._made: dict[str, Prototype] = {}

    def _declarations_in(self, module: str) -> Mapping[str, Sequence[Declaration]]:
        if module not in self._modules:
            return {}
        declaring = import_module(f"{self._package}.{module}")
        declarations: Mapping[str, Sequence[Declaration]] = declaring.DECLARATIONS
        return declarations

    def get(self, op_type: str, default: Any = None, /) -> Prototype | Any:
        """Return a prototype, or the default if the package has no such op type."""
        if op_type not in self._made:
            declarations = self._declarations_in(module_of(op_type)).get(op_type)
            if declarations is None:
                return default
            self._made[op_type] = make_prototype(op_type, declarations)
        return self._made[op_type]

    def __getitem__(self, op_type: str) -> Prototype:
        if prototype := self.get(op_type):
            return prototype
        raise MissingError(f"no op type is called {op_type!r}", op_type, self)

    def __contains__(self, op_type: object) -> bool:
        return isinstance(op_type, str) and self.get(op_type) is not None

    def __iter__(self) -> Iterator[str]:
        for module in self._modules:
            yield from self._declarations_in(module)

    def __len__(self) -> int:
        return sum(len(self._declarations_in(module)) for module in self._modules)
