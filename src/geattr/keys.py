"""GE's well-known attribute keys. Each is a `str` that also says what kind of value it holds."""

from geattr._generated import keys as _keys
from geattr._generated.keys import *  # noqa: F403
from geattr.runtime.ops import Key

__all__ = ["Key"]
__all__ += _keys.__all__
