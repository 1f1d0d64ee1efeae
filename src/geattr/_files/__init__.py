"""Model files: opening and saving them, and their weights and kernels."""

from geattr._files.atomic import replacing
from geattr._files.constants import (
    FILE_CONSTANT,
    LeftOutError,
    const_descriptor,
    is_constant,
    is_external,
    may_be_merged,
)
from geattr._files.kernel_files import save_kernels
from geattr._files.kernel_uses import kernel_names
from geattr._files.kernels import Kernel
from geattr._files.loading import load
from geattr._files.model_file import AnyModelFile, ModelFile
from geattr._files.weight_files import OutsideFolderError
from geattr._files.weights import ConstLocation, naming

__all__ = [
    "FILE_CONSTANT",
    "AnyModelFile",
    "ConstLocation",
    "Kernel",
    "LeftOutError",
    "ModelFile",
    "OutsideFolderError",
    "const_descriptor",
    "is_constant",
    "is_external",
    "kernel_names",
    "load",
    "may_be_merged",
    "naming",
    "replacing",
    "save_kernels",
]
