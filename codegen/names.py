"""The one namespace of the generated modules, in which no name can hide another."""

from __future__ import annotations

import keyword
import re

from geattr import runtime

LOWER_CASE_NAME = re.compile(r"[a-z][a-z0-9_]*")

_BUILTINS = {
    *("bool", "bytearray", "bytes", "float", "int", "len", "list", "memoryview", "object", "str"),
    "type",
}
_IMPORTED = {
    *("Final", "IntEnum", "MessageMap", "MutableMapping", "MutableSequence", "SupportsIndex"),
    *("RepeatedCompositeFieldContainer", "TypeVar", "annotations", "overload"),
}
_DEFINED = {"AttrValue", "KINDS", "LAYOUT", "READER", "SCHEMA", "ValueType", "WRITER", "decode"}
_MODULES = {"attr_list", "attr_map"}
_LOCALS = {
    *("attr", "attrs", "default", "encoded", "error", "field", "index", "items", "key"),
    *("reader", "self", "stored", "tag", "value", "values", "writer"),
}
RESERVED = frozenset({*_BUILTINS, *_IMPORTED, *_DEFINED, *_MODULES, *_LOCALS, *runtime.__all__})
"""Every name that the templates use themselves."""


class Namespace:
    """Hands out the names that come from a table or a schema, changing any that is taken."""

    def __init__(self) -> None:
        self._taken = {*RESERVED, *keyword.kwlist}
        self._imported: dict[tuple[str, str], str] = {}

    def claim(self, wanted: str) -> str:
        """Return `wanted`, with as many underscores after it as make it free."""
        while wanted in self._taken:
            wanted += "_"
        self._taken.add(wanted)
        return wanted

    def claim_class(self, name: str, ending: str) -> str:
        """Like `claim`, for a class. `ending` sets it apart if its own name might be taken."""
        # Functions and methods are in lower case, and private helpers start with `_`.
        is_free = name[0].isupper() and name not in self._taken
        return self.claim(name if is_free else name + ending)

    def imported(self, module: str, name: str, ending: str) -> str:
        """Return the name for a class of some module."""
        if module == runtime.__name__:
            return name
        if (module, name) not in self._imported:
            self._imported[module, name] = self.claim_class(name, ending)
        return self._imported[module, name]

    def import_claimed(self, module: str, name: str) -> str:
        """Import a name that is already claimed, and return it."""
        return self._imported.setdefault((module, name), name)

    def imports(self) -> list[str]:
        """Return the statements that bring in each imported name."""
        return [import_line(*source, alias) for source, alias in self._imported.items()]


def import_line(module: str, name: str, alias: str) -> str:
    """Return a statement that imports one name."""
    return f"from {module} import {name}" + (f" as {alias}" if alias != name else "")
