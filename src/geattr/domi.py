"""The same API for GE's older `domi` schema, which has `u`, UTF-8 strings and no list tags."""

from geattr._generated import domi as _accessors
from geattr._generated.domi import *
from geattr._generated.domi import SCHEMA as SCHEMA

__all__: list[str] = []
__all__ += _accessors.__all__
