"""What every format offers, and what reading a file gives."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from geattr._errors import FormatError, bad_index
from geattr._formats.gaps import Omissions, Unknown

if TYPE_CHECKING:
    from geattr._formats.om.header import Header
    from geattr._formats.om.partitions import Partition
    from geattr._formats.stretch import Stretch
    from geattr._generated.ge.messages import ModelDef


class StoredModel(NamedTuple):
    """One model of a file, with what the file keeps beside it."""

    model: ModelDef
    partitions: Sequence[Partition] = ()
    weights: Stretch | None = None
    """The block in which the compiler merged the data of its constants."""
    kernels: Sequence[Stretch] = ()
    """The blocks that hold its compiled kernels."""
    repeats_root: bool = False
    """Whether it is one compiled graph of the dynamic model before it, which has that graph too."""
    runs_held_graphs: bool = False
    """Whether graphs in its attributes may have been compiled, and so point into `weights`."""


class Contents(NamedTuple):
    """What a file holds. A format fills in the fields that apply to it."""

    models: Sequence[StoredModel]
    unknowns: Sequence[Unknown] = ()
    """Each use of a field or an enum name that the schema lacks, and so the models lack too."""
    omissions: Omissions = Omissions()
    """What the format never records."""
    comment_lines: Sequence[int] = ()
    """The lines that have comments, which saving over the file would destroy."""
    style: object = None
    """How the file was laid out. Only the format that read it looks inside, to write it alike."""
    header: Header | None = None
    partitions: Sequence[Partition] = ()
    data: Stretch | None = None
    """The bytes that the partitions point into."""
    external_models: Sequence[str] = ()

    @property
    def unknown_names(self) -> list[str]:
        """The labels of `unknowns`, each once."""
        return sorted({unknown.label for unknown in self.unknowns})

    def model_at(self, number: int) -> StoredModel:
        """Return the model that a user asked for by its index."""
        if not -len(self.models) <= number < len(self.models):
            raise bad_index(number, len(self.models)).at("models")
        return self.models[number]

    def data_of(self, partition: Partition) -> Stretch:
        """Return the bytes of one of the file's partitions."""
        if self.data is None or not any(partition in each.partitions for each in self.models):
            raise FormatError("this is not one of the file's partitions")
        return self.data[partition.offset : partition.offset + partition.size]


class Draft(NamedTuple):
    """A model that is ready to be written."""

    write: Callable[[BinaryIO], object]
    """Writes it to a stream, which may be a pipe."""
    lost: Sequence[str] = ()
    """The fields of the model that this format cannot keep."""


class Format(NamedTuple):
    """A kind of file. To add one, define it in a module and list it in `registry.FORMATS`."""

    name: str
    """What `ModelFile.format` and `--format` call it."""
    label: str
    """What a report calls it."""
    extensions: tuple[str, ...]
    """The extensions that ask for it when saving. Loading goes by the content alone."""
    recognises: Callable[[bytes], bool]
    """Tells from a file's first 64 KiB whether it is of this format."""
    read: Callable[[Stretch, type[ModelDef]], Contents]
    """Reads a whole file into models of the given class, which may be of a newer schema."""
    draft: Callable[[ModelDef, object], Draft] | None = None
    """Prepares to write a model in a `Contents.style`. Whatever can refuse does so here."""
    read_only_reason: str = ""
    """Why a format without `draft` cannot be written."""
    is_binary: bool = False
    """Whether its bytes must be kept from a terminal."""
    is_compiled: bool = False
    """Whether a vendor's compiler writes it, so that what it stores is taken to be sound."""
