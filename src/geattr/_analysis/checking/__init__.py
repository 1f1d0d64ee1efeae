"""Whether GE will load a file as it is meant. Each module here holds one sort of rule."""

from geattr._analysis.checking.findings import Finding
from geattr._analysis.checking.run import check

__all__ = ["Finding", "check"]
