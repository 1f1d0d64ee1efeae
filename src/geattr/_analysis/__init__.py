"""Answers to the questions that people ask of a model file."""

from geattr._analysis.check import Finding, check
from geattr._analysis.counting import Count, count_ops
from geattr._analysis.diff import Change, diff
from geattr._analysis.selection import Filters, select_ops
from geattr._analysis.summary import GraphInfo, OpInfo, Summary, TensorInfo, describe_op, summarize

__all__ = [
    "Change",
    "Count",
    "Filters",
    "Finding",
    "GraphInfo",
    "OpInfo",
    "Summary",
    "TensorInfo",
    "check",
    "count_ops",
    "describe_op",
    "diff",
    "select_ops",
    "summarize",
]
