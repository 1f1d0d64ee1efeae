"""Opening a file. Its content decides its format."""

from __future__ import annotations

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING, overload

from geattr._errors import FormatError
from geattr._files.model_file import AnyModelFile, ModelFile
from geattr._files.ownership import Ownership
from geattr._files.schemas import model_class_of
from geattr._files.source import Source
from geattr._files.weight_files import WeightFolder
from geattr._files.weights import Weights
from geattr._formats import read_file
from geattr._generated.ge.messages import ModelDef

if TYPE_CHECKING:
    from geattr._files.schemas import GraphT, ModelT, OpT, SchemaPackage


@overload
def load(path: str | os.PathLike[str], *, schema: None = None) -> ModelFile: ...
@overload
def load(
    path: str | os.PathLike[str], *, schema: SchemaPackage[ModelT, GraphT, OpT]
) -> ModelFile[ModelT, GraphT, OpT]: ...
def load(path: str | os.PathLike[str], *, schema: object = None) -> AnyModelFile:
    """Open a model file, such as an `.om` model, an `.air` graph or a text dump.

    With `schema`, a package generated from a newer `ge_ir.proto`, the messages are that package's.
    """
    model_class = ModelDef if schema is None else model_class_of(schema)
    started = time.time_ns()
    try:
        file_format, contents = read_file(Path(path), model_class)
    except FormatError as error:
        raise error.at(os.fspath(path)) from None
    real_path = Path(path).resolve()
    ownership = Ownership([stored.model for stored in contents.models])
    folder = WeightFolder(real_path.parent, file_format.is_compiled, started)
    ownership.claim_loaded(contents.models, folder)
    return ModelFile(
        Source(file_format, contents, Weights(ownership, contents.omissions), real_path)
    )
