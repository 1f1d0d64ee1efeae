"""Applying every rule to a file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from geattr._analysis.checking.attributes import AttributeRules
from geattr._analysis.checking.constants import check_constants
from geattr._analysis.checking.context import Context
from geattr._analysis.checking.edges import check_edges
from geattr._analysis.checking.findings import Finding, placed
from geattr._analysis.checking.gaps import check_gaps, without_echoes
from geattr._analysis.checking.prototypes import PrototypeRules
from geattr._analysis.checking.subgraphs import check_subgraphs

if TYPE_CHECKING:
    from types import ModuleType

    from geattr._files import AnyModelFile


def check(file: AnyModelFile, ops: ModuleType | None = None) -> list[Finding]:
    """Return what GE would drop or fail on, and what could not be checked.

    `ops` is a package from `geattr generate --ops`. Its op types come before those of `geattr.ops`.
    """
    context = Context(file)
    prototypes = PrototypeRules(context, ops)
    findings = []
    all_graphs = []
    for model in file.distinct_models().values():
        graphs = model.graph[:]
        # The graphs that attributes hold join the list as they are met.
        attributes = AttributeRules(context, on_graph=graphs.append)
        findings += attributes.check_owner(model)
        for graph in graphs:
            findings += placed(attributes.check_owner(graph), graph.name)
            findings += check_edges(context, graph)
            for op in graph.op[:]:
                if found := attributes.check_op(op) + prototypes.check_op(op):
                    findings += placed(found, graph.name, op.name)
        findings += check_subgraphs(context, model, graphs)
        all_graphs += graphs
    findings += check_constants(context, all_graphs)
    return [*check_gaps(file), *without_echoes(findings, file)]
