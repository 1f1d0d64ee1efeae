"""Answers to the questions that people ask of a model file."""

from geattr._analysis.checking import Finding, check
from geattr._analysis.counting import Count, count_ops
from geattr._analysis.diffing import Change, DiffStat, PathStat, diff, diff_stat
from geattr._analysis.selection import Filters, select_ops
from geattr._analysis.summary import (
    AippInfo,
    Consumer,
    EngineInfo,
    Gears,
    GraphInfo,
    OpInfo,
    Summary,
    TensorInfo,
    describe_op,
    summarize,
)
from geattr._analysis.tracing import Revision, Stage, StageStat, history
from geattr._analysis.weights import (
    TensorValues,
    WeightInfo,
    list_weights,
    save_weights,
    weight_values,
)

__all__ = [
    "AippInfo",
    "Change",
    "Consumer",
    "Count",
    "DiffStat",
    "EngineInfo",
    "Filters",
    "Finding",
    "Gears",
    "GraphInfo",
    "OpInfo",
    "PathStat",
    "Revision",
    "Stage",
    "StageStat",
    "Summary",
    "TensorInfo",
    "TensorValues",
    "WeightInfo",
    "check",
    "count_ops",
    "describe_op",
    "diff",
    "diff_stat",
    "history",
    "list_weights",
    "save_weights",
    "select_ops",
    "summarize",
    "weight_values",
]
