"""Where a loaded model falls short: what the file has beyond our schema, and what it leaves out."""

from __future__ import annotations

from typing import Literal, NamedTuple

from geattr._errors import suggestion


class Unknown(NamedTuple):
    """One use, in a text file, of a field or an enum name that the schema lacks."""

    kind: Literal["field", "enum"]
    """An unknown field is left out of the model. An unknown enum name reads as -1."""
    name: str
    """The name as the file spells it, such as `inptu` or `DT_FLAOT`."""
    message: str
    """The type of the message that holds it, such as `OpDef`."""
    text: str
    """The whole field on one line, whatever its layout was, such as `dtype: DT_FLAOT`."""
    known: tuple[str, ...]
    """The names that the schema allows in its place."""
    line: int | None = None
    """Its line in the file. JSON has none."""
    path: str = ""
    """The protobuf fields from the model to it, such as `graph[0].op[2].output_desc[0].dtype`."""
    graph: str | None = None
    """The name of the innermost graph that holds it, if one does."""
    op: str | None = None
    """The name of the op of that graph that holds it, if one does."""
    local_path: str = ""
    """The end of `path`, from that op, or else that graph, or else the model."""

    @property
    def label(self) -> str:
        """The name as `ModelFile.unknown_names` lists it: `OpDef.inptu` or `DT_FLAOT`."""
        return f"{self.message}.{self.name}" if self.kind == "field" else self.name

    @property
    def hint(self) -> str:
        """The words "; did you mean ...?" with the nearest known name, or "" if none is near."""
        return suggestion(self.name, self.known)


class Omissions(NamedTuple):
    """What a format never records. The model has it as empty or zero, but its value is unknown."""

    by: str = ""
    """The format as a message names it, such as "atc's JSON"."""
    fields: frozenset[str] = frozenset()
    """The fields that are left out, such as `TensorDef.data`."""
    float_digits: int | None = None
    """If a single float attribute is rounded, the number of significant digits that it keeps."""
    empty_values: bool = False
    """Whether an attribute with no value may have had one: bytes, or an empty message or list."""
    subgraphs: bool = False
    """Whether the file holds the root graph alone."""

    def reason(self, field: str) -> str | None:
        """Say why a field such as `TensorDef.data` is missing, or return `None` if it is not."""
        return f"{self.by} leaves out {field}" if field in self.fields else None
