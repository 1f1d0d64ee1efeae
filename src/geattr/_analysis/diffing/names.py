"""The names that the compiler gives to the ops that it makes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from geattr._generated import keys
from geattr._tensors import recorded

if TYPE_CHECKING:
    from geattr._generated.ge.messages import OpDef

_GENERATED_NAME = re.compile(
    r"""
      dynamic_const_\d+(?:_\d+)?
    | trans_[A-Za-z0-9]{1,40}_\d+
    | (?:new_sub_graph\d+_)?(?:PlaceHolder|End)\d+
    | atomic_addr_clean-?\d+_\d+
    | (?: fusion_cast_op | fusion_format_transfer | inner_identity | Reshape_ReshapeRecoveryPass
        | RequantHostCpuOp | QuantBiasOptimization | QuantBiasRollBack | QuantWeightRollBack
      )_\d+
    """,
    re.VERBOSE | re.ASCII,
)
_COUNTERS = re.compile(r"[\d_-]+")


def is_generated(name: str) -> bool:
    """Return whether the compiler makes such a name from a counter."""
    return _GENERATED_NAME.fullmatch(name) is not None


def without_counters(name: str) -> str:
    """Return the part of a generated name that says what made the op."""
    return _COUNTERS.sub("", name)


def renumber(value: Any, renumbered: Mapping[str, str]) -> Any:
    """Replace the old generated names in a string, or in a list of them, with the new ones."""
    match value:
        case str():
            return _GENERATED_NAME.sub(lambda found: renumbered.get(found[0], found[0]), value)
        case bytes():
            return renumber(value.decode("latin-1"), renumbered).encode("latin-1")
        case [str() | bytes(), *_]:
            return [renumber(item, renumbered) for item in value]
    return value


def original_names(op: OpDef) -> list[str]:
    """Return the names of the ops that were fused into an op."""
    return recorded(op, keys.DATADUMP_ORIGINAL_OP_NAMES) or []
