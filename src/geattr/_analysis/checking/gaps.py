"""What could not be checked, and the typos in a text file that look like newer names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from geattr._analysis.checking.findings import Finding, counted, fault, warning
from geattr._analysis.checking.spelling import misspelt
from geattr._errors import GeAttrError
from geattr._files import is_constant
from geattr._formats import serialize_model, unknown_fields
from geattr._generated import keys
from geattr.runtime import copy_message

if TYPE_CHECKING:
    from geattr._files import ModelFile
    from geattr._formats import Unknown
    from geattr._generated.ge.messages import ModelDef

_BINARY_FORMATS = ("air", "om")
_VALUE_MESSAGES = ("AttrDef", "ListValue")


def check_gaps(file: ModelFile) -> Iterator[Finding]:
    """Say once what each gap in our view of the file is."""
    uses: dict[str, list[Unknown]] = defaultdict(list)
    for unknown in file.unknowns:
        uses[unknown.label].append(unknown)
    yield from map(_unknown_name, uses.values())
    for model in file.distinct_models().values():
        if model.graph and file.format in _BINARY_FORMATS:
            yield from _unknown_fields(model)
    if omitted := sorted(file.omissions.fields):
        listed = ", ".join(omitted)
        yield warning("", f"not checked, because {file.omissions.by} leaves them out: {listed}")
    for name in file.external_models:
        yield warning("", f"the model in {name!r} is not checked; check that file too")


def _unknown_fields(model: ModelDef) -> list[Finding]:
    """A binary file keeps the fields that we lack by number."""
    try:
        names = unknown_fields(serialize_model(_without_weights(model)), type(model))
    except GeAttrError as error:  # It was built in memory, and is too deep to save.
        return [fault("", error.problem)]
    return [warning("", f"our schema lacks {name}, so it is not checked") for name in names]


def _without_weights(model: ModelDef) -> ModelDef:
    """Looking for unknown fields takes several copies of a model, so make it a small one."""
    copy = type(model)()
    copy_message(copy, model)
    for graph in copy.graph:
        for op in filter(is_constant, graph.op):
            if keys.VALUE in op.attr and op.attr[keys.VALUE].HasField("t"):
                op.attr[keys.VALUE].t.ClearField("data")
    return copy


def _unknown_name(uses: list[Unknown]) -> Finding:
    first = uses[0]
    details = [f"line {first.line}"] if first.line else []
    if len(uses) > 1:
        details.append(f"first of {counted(len(uses), 'use')}")
    name = f"{first.label} ({', '.join(details)})" if details else first.label
    place = first.graph, first.op, first.local_path
    if meant := misspelt(first.name, first.known):
        return Finding("fault", *place, f"GE does not know {name}; did you mean {meant!r}?")
    return Finding("warning", *place, f"our schema lacks {name}, so it is not checked")


def without_echoes(findings: Iterable[Finding], file: ModelFile) -> list[Finding]:
    """Leave out the findings about attributes that only look odd for want of an unknown name."""
    incomplete = {
        (unknown.graph, unknown.op, _innermost_attribute(unknown.local_path))
        for unknown in file.unknowns
        if unknown.message in _VALUE_MESSAGES
    }
    return [
        each
        for each in findings
        if (each.graph, each.op, _innermost_attribute(each.path)) not in incomplete
    ]


def _innermost_attribute(path: str) -> str:
    return path.rpartition('attr["')[2].rpartition('"]')[0]
