"""The gears of a model that was compiled for several input sizes."""

from __future__ import annotations

from itertools import takewhile
from typing import Literal, NamedTuple

from geattr._generated import keys
from geattr._generated.ge.kinds import LIST_INT
from geattr._generated.ge.messages import GraphDef
from geattr._tensors import recorded

GearKind = Literal["batch", "image", "dims"]

_KINDS: dict[int | None, GearKind] = {1: "batch", 2: "image", 3: "dims"}
_CHOOSERS = ("Case", "StreamSwitchN")  # The op that picks a gear, now and in early compilers.


class Gears(NamedTuple):
    """The input sizes that a model was compiled for. Each run uses one of them."""

    kind: GearKind | None
    """Whether a gear is a batch size, a height and a width, or any dimensions that are -1."""
    values: list[list[int]]
    """The numbers of each gear."""
    inputs: list[str]
    """The inputs in the order in which a gear gives their dimensions, if that is recorded."""


def gears_of(graph: GraphDef) -> Gears | None:
    """Return a root graph's gears, or `None` if it has none."""
    for op in graph.op:
        if op.type in _CHOOSERS and (count := recorded(op, keys.OP_BATCH_NUM)):
            gear_keys = takewhile(op.attr.__contains__, (f"_pred_value_{n}" for n in range(count)))
            return Gears(
                kind=_KINDS.get(recorded(op, keys.MBATCH_DYNAMIC_TYPE)),
                values=[recorded(op, key, LIST_INT) or [] for key in gear_keys],
                inputs=recorded(op, keys.USER_DESIGNATE_SHAPE_ORDER) or [],
            )
    return None
