"""Comparing what the models do not hold: unknown names in a dump, and what a format leaves out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from geattr._analysis.diffing.changes import Change, kind_of_change
from geattr._paths import key_step

if TYPE_CHECKING:
    from geattr._files import AnyModelFile
    from geattr._formats import Omissions


class _Where(NamedTuple):
    graph: str | None
    op: str | None
    path: str


def compare_unknowns(old: AnyModelFile, new: AnyModelFile) -> Iterator[Change]:
    """Compare, as text, the fields and enum names of two dumps that the schema lacks."""
    if not (old.unknowns or new.unknowns):
        return
    types = {
        (g.name, op.name): op.type for file in (old, new) for g in file.graphs() for op in g.op
    }
    before, after = _unknown_texts(old, new), _unknown_texts(new, new)
    for where in before | after:
        left, right = before.get(where), after.get(where)
        if left != right:
            texts = left and " ".join(left), right and " ".join(right)
            op_type = types.get((where.graph, where.op))
            yield Change(kind_of_change(left, right), *where, *texts, op_type)


def _unknown_texts(file: AnyModelFile, new: AnyModelFile) -> dict[_Where, list[str]]:
    """Group the texts by graph, op and path. The root graph goes by its name in the `new` file."""
    root_names: dict[str | None, str] = {file.model.graph[0].name: new.model.graph[0].name}
    texts = defaultdict(list)
    for each in file.unknowns:
        graph = root_names.get(each.graph, each.graph)
        texts[_Where(graph, each.op, each.local_path)].append(each.text)
    return dict(texts)


def not_compared(old: AnyModelFile, new: AnyModelFile) -> Iterator[Change]:
    """Yield what the files speak of but do not hold, so that it cannot pass for equal."""
    reasons = _describe(old.omissions), _describe(new.omissions)
    if any(reasons):
        yield Change("unknown", None, None, "omitted", *reasons)
    for name in sorted({*old.external_models} & {*new.external_models}):
        reason = "it is a file of its own, to be compared separately"
        yield Change("unknown", None, None, f"external_model{key_step(name)}", reason, reason)


def _describe(omissions: Omissions) -> str | None:
    missing = sorted(omissions.fields)
    if omissions.subgraphs:
        missing.append("subgraphs")
    if omissions.float_digits:
        missing.append(f"the digits of a float after the first {omissions.float_digits}")
    return f"{omissions.by} leaves out {', '.join(missing)}" if missing else None
