"""A typed view for each of GE's op types, such as `ops.Conv2D`. Each is made on first use."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from geattr._generated.ops import *  # noqa: F403
else:
    from geattr._generated import ops as _ops

    __dir__ = _ops.__dir__

    def __getattr__(name: str) -> object:
        return globals().setdefault(name, getattr(_ops, name))
