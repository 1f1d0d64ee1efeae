"""Telling which dumps show the same graph.

One folder has the dumps of every graph that a process compiled, and of their subgraphs and
partitions, all numbered together. A graph's name is no sure guide, since passes rename it.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from geattr._analysis.diffing import is_generated, original_names
from geattr._errors import FormatError
from geattr._generated import keys
from geattr._tensors import recorded

if TYPE_CHECKING:
    from geattr._analysis.tracing.dumps import Dump
    from geattr._generated.ge.messages import GraphDef

_PARTITION_NAME = re.compile(r"partition\d+_rank\d+_")


class Lineage:
    """One graph through the stages, with what is needed to recognise its next dump."""

    def __init__(self, label: str, first: Dump) -> None:
        self.label, self.last = label, first
        self.graph_name, self.session_id = "", ""
        self.op_names: frozenset[str] = frozenset()


class Lineages:
    """The graphs that have been seen so far."""

    def __init__(self) -> None:
        self._by_graph_id: defaultdict[str | None, list[Lineage]] = defaultdict(list)
        self._first_names: Counter[str] = Counter()

    def add(self, dump: Dump, graph: GraphDef) -> tuple[Lineage, Dump | None]:
        """Return the lineage of a dump's root graph, and the dump before this one in it."""
        session_id = recorded(graph, keys.SESSION_GRAPH_ID) or ""
        op_names = _lasting_names(graph)
        candidates = [
            each
            for each in self._by_graph_id[dump.graph_id]
            if each.session_id == session_id or not (each.session_id and session_id)
        ]
        lineage = _continued(candidates, graph.name, op_names)
        previous = lineage.last if lineage else None
        if lineage is None:
            lineage = Lineage(self._new_label(graph.name), dump)
            self._by_graph_id[dump.graph_id].append(lineage)
        elif lineage.last.number == dump.number:
            raise FormatError(
                f"{lineage.last.path.name} and {dump.path.name} show one graph under one number, "
                "so the folder mixes two compiles",
                str(dump.path.parent),
            )
        lineage.last, lineage.graph_name, lineage.op_names = dump, graph.name, op_names
        lineage.session_id = session_id or lineage.session_id
        return lineage, previous

    def _new_label(self, name: str) -> str:
        self._first_names[name] += 1
        return name if self._first_names[name] == 1 else f"{name} ({self._first_names[name]})"


def _continued(candidates: list[Lineage], name: str, op_names: frozenset[str]) -> Lineage | None:
    """Return the lineage with that graph name, or else the one with most of those ops."""

    def shared(lineage: Lineage) -> float:
        return len(op_names & lineage.op_names) / max(len(op_names), len(lineage.op_names), 1)

    if same_name := [each for each in candidates if each.graph_name == name]:
        return max(same_name, key=shared)
    # A partition may have nearly all the ops of the graph that it was cut from.
    if _PARTITION_NAME.match(name):
        return None
    whole = [each for each in candidates if not _PARTITION_NAME.match(each.graph_name)]
    best = max(whole, key=shared, default=None)
    return best if best and shared(best) > 0.5 else None


def _lasting_names(graph: GraphDef) -> frozenset[str]:
    """Return the names of the user's ops, which fusion keeps in a list."""
    names = (name for op in graph.op for name in original_names(op) or [op.name])
    return frozenset(name for name in names if not is_generated(name))
