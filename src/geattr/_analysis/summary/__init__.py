"""What a file is, and what one op is, as plain records."""

from geattr._analysis.summary.aipp import AippInfo
from geattr._analysis.summary.compilation import EngineInfo
from geattr._analysis.summary.gears import Gears
from geattr._analysis.summary.model import GraphInfo, Summary, summarize
from geattr._analysis.summary.op import Consumer, OpInfo, describe_op
from geattr._analysis.summary.tensors import TensorInfo

__all__ = [
    "AippInfo",
    "Consumer",
    "EngineInfo",
    "Gears",
    "GraphInfo",
    "OpInfo",
    "Summary",
    "TensorInfo",
    "describe_op",
    "summarize",
]
