"""What each stage of a compile did, from its folder of dumps."""

from geattr._analysis.tracing.api import StageStat, history
from geattr._analysis.tracing.following import Revision
from geattr._analysis.tracing.stages import Stage

__all__ = ["Revision", "Stage", "StageStat", "history"]
