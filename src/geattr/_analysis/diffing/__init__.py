"""What differs between two files."""

from geattr._analysis.diffing.changes import Change, Ignored, snapshot
from geattr._analysis.diffing.files import diff
from geattr._analysis.diffing.graphs import GraphComparer
from geattr._analysis.diffing.names import is_generated, original_names
from geattr._analysis.diffing.pairing import pair_ops
from geattr._analysis.diffing.stat import DiffStat, PathStat, diff_stat

__all__ = [
    "Change",
    "DiffStat",
    "GraphComparer",
    "Ignored",
    "PathStat",
    "diff",
    "diff_stat",
    "is_generated",
    "original_names",
    "pair_ops",
    "snapshot",
]
