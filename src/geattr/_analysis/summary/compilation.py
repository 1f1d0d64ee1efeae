"""What a file records of how it was compiled: the precision mode, and where each op runs."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from geattr._generated import keys
from geattr._generated.ge.kinds import INT, NAMED_ATTRS, STR
from geattr._generated.ge.messages import GraphDef, OpDef
from geattr._tensors import recorded

_PRECISION_FLAG = r"""(?:^|\s)--?precision_mode(?:_v2)?[=\s]['"]?(\w+)"""
_OPTION_SCOPES = (keys.GRAPH_OPTIONS, keys.SESSION_OPTIONS, "GlobalOptions")  # The first wins.
_PRECISION_OPTIONS = ("ge.exec.precision_mode_v2", "ge.exec.precision_mode")
_PRECISION_MODES: dict[int | None, str] = {
    0: "force_fp16",
    1: "allow_fp32_to_fp16",
    2: "allow_mix_precision_fp16",
    3: "must_keep_origin_dtype",
    4: "force_fp32",
    5: "force_lowerprecision",
    6: "allow_fp32_to_bf16",
    7: "allow_fp32_to_lowprecision",
    8: "allow_mix_precision_bf16",
    9: "cube_hif8",
    10: "mixed_hif8",
}


class EngineInfo(NamedTuple):
    """The ops that the compiler gave to one engine."""

    name: str
    """The engine's kernel library, such as `AIcoreEngine` or `aicpu_tf_kernel`."""
    is_ai_cpu: bool
    """Whether it runs on the AI CPU, the slow fallback for ops that the AI Core lacks."""
    op_count: int
    """How many ops it runs."""
    op_types: dict[str, int]
    """How many of each type, the commonest first. A FrameworkOp counts as the op that it wraps."""


def precision_mode_of(root: GraphDef, command_line: str | None) -> str | None:
    """Return the precision mode in the user's own words if they are recorded, or else in GE's."""
    if command_line and (given := re.findall(_PRECISION_FLAG, command_line)):
        return str(given[-1])
    used = _PRECISION_MODES.get(recorded(root, "graph_precision_mode", INT))
    return next(_precision_options(root), used)


def _precision_options(root: GraphDef) -> Iterator[str]:
    for scope in _OPTION_SCOPES:
        if options := recorded(root, scope, NAMED_ATTRS):
            yield from filter(None, (recorded(options, key, STR) for key in _PRECISION_OPTIONS))


def engines_of(ops: Iterable[OpDef]) -> list[EngineInfo]:
    """Return the engines that ops record, the busiest first."""
    by_engine: defaultdict[str, list[str]] = defaultdict(list)
    for op in ops:
        if name := recorded(op, keys.GE_ATTR_OP_KERNEL_LIB_NAME):
            is_wrapper = op.type == "FrameworkOp"  # It runs an op of the framework's, unconverted.
            by_engine[name].append((is_wrapper and recorded(op, keys.ORIGINAL_TYPE)) or op.type)
    engines = [
        EngineInfo(name, "aicpu" in name.lower(), len(types), count_types(types))
        for name, types in by_engine.items()
    ]
    return sorted(engines, key=lambda engine: (-engine.op_count, engine.name))


def count_types(types: Iterable[str]) -> dict[str, int]:
    """Return how many ops have each type, the commonest first."""
    counts = Counter(types)
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
