"""Real files: `.om` models, `.air` graphs and text dumps."""

from geattr._files.loading import load
from geattr._files.model_file import ModelFile
from geattr._files.saving import OM_IS_READ_ONLY
from geattr._files.weights import CONST_TYPES, FILE_CONSTANT, is_external

__all__ = ["CONST_TYPES", "FILE_CONSTANT", "OM_IS_READ_ONLY", "ModelFile", "is_external", "load"]
