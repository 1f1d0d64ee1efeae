"""The same API for GE's older `domi` schema, which has `u`, UTF-8 strings and no list tags."""

from geattr._generated import domi as _generated
from geattr._generated.domi import *

__all__: list[str] = []
__all__ += _generated.__all__
