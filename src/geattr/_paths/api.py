"""ColossalAI's path helpers, for any Python object and for IR messages."""

from __future__ import annotations

from typing import Any

from geattr._paths.containers import NOWHERE
from geattr._paths.evaluator import assign, follow, remove
from geattr._paths.syntax import parse
from geattr.runtime import NO_DEFAULT


def getattr_(obj: object, attr: str, ignore: bool = False, *, default: object = NO_DEFAULT) -> Any:
    """Return the value at a path. If there is none: `default`, or with `ignore`, `None`."""
    value = follow(obj, attr, parse(attr), ignore or default is not NO_DEFAULT)
    if value is NOWHERE:
        return None if default is NO_DEFAULT else default
    return value


def hasattr_(obj: object, attr: str) -> bool:
    """Return whether a path leads to a value."""
    return follow(obj, attr, parse(attr), True) is not NOWHERE


def setattr_(obj: object, attr: str, value: object, ignore: bool = False) -> None:
    """Set the value at a path. Only the last step is created. `ignore` skips a missing parent."""
    assign(obj, attr, value, ignore)


def delattr_(obj: object, attr: str, ignore: bool = False) -> None:
    """Remove the value at a path, or reset a message's field. `ignore` skips a missing one."""
    remove(obj, attr, ignore)
