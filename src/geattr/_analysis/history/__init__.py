"""What each stage of a compile did, from its folder of dumps."""

from geattr._analysis.history.api import StageStat, history
from geattr._analysis.history.following import Revision
from geattr._analysis.history.stages import Stage

__all__ = ["Revision", "Stage", "StageStat", "history"]
