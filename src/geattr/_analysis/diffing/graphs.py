"""Comparing the models of two files: their graphs, their ops, and their constants' data."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import zip_longest
from operator import attrgetter
from typing import TYPE_CHECKING

from google.protobuf.message import Message

from geattr._analysis.diffing.changes import Change, Ignored, kind_of_change
from geattr._analysis.diffing.constants import compare_data, has_data_outside, may_have_data_outside
from geattr._analysis.diffing.equality import identical
from geattr._analysis.diffing.fields import DATA_PATH, FieldComparer, renumber_ports
from geattr._analysis.diffing.pairing import pair_by, pair_ops
from geattr._analysis.diffing.rules import Rules
from geattr._analysis.diffing.values import data_type_keys, lacks_value, with_data_types
from geattr._files import is_constant, is_external
from geattr.runtime import schema_of

if TYPE_CHECKING:
    from geattr._files import AnyModelFile
    from geattr._generated.ge.messages import AttrDef, GraphDef, ModelDef, OpDef


class GraphComparer:
    """One comparison of two files. Its methods add to `changes`."""

    def __init__(
        self,
        old: AnyModelFile,
        new: AnyModelFile,
        ignored: Ignored,
        *,
        same_weights_data: bool = False,
    ) -> None:
        self._old, self._new, self._same_weights_data = old, new, same_weights_data
        self.changes: list[Change] = []
        self.ignored = ignored
        self.decode_old = schema_of(type(old.model)).decode
        self.decode_new = schema_of(type(new.model)).decode

        omissions = old.omissions, new.omissions
        self.omitted = old.omissions.fields | new.omissions.fields
        self.float_digits = min(filter(None, [each.float_digits for each in omissions]), default=0)
        self.rules = Rules(FieldComparer.WAYS, ignored, self.omitted)
        self._only_roots = any(each.subgraphs for each in omissions)
        self._compares_data = not ignored.any_of("attr", "value", "data")

    @cached_property
    def can_skip(self) -> Callable[[Message, Message], bool]:
        """Whether two messages need no closer look.

        Identical ones do if they hold a graph with a constant whose data is kept somewhere else.
        """
        if not self._may_have_data_outside:
            return identical
        listed = {id(graph): graph for model in self._old.models for graph in model.graph}
        held = (graph for graph in self._old.graphs() if id(graph) not in listed)
        if any(self._has_data_outside(op, op) for graph in held for op in graph.op):
            return lambda old, new: False
        return identical

    def models(self, old: ModelDef, new: ModelDef, graph: str | None = None) -> None:
        """Compare two models. One that is not the root goes by the name of its first `graph`."""
        renumbered = {}
        if not self.ignored["graph"]:
            for pair in zip_longest(old.graph[:1], new.graph[:1]):
                renumbered = self.graphs(*pair)
            if not self._only_roots:
                for pair in pair_by(attrgetter("name"), old.graph[1:], new.graph[1:]):
                    renumbered = self.graphs(*pair) | renumbered
        FieldComparer(self, graph, renumbered).messages("" if graph is None else "model", old, new)

    def graphs(
        self, old: GraphDef | None, new: GraphDef | None, name: str | None = None
    ) -> dict[str, str]:
        """Compare two graphs, and return the new names of their generated ops."""
        if name is None:
            name = next(graph.name for graph in (new, old) if graph is not None)
        if old is None or new is None:
            before, after = (None if graph is None else len(graph.op) for graph in (old, new))
            self.changes.append(Change(kind_of_change(old, new), name, None, "", before, after))
            return {}
        if self.can_skip(old, new):
            for number, op in enumerate(old.op[:] if self._may_have_data_outside else ()):
                if is_constant(op):
                    self.ops(op, new.op[number], name, {}, known_identical=True)
            return {}
        pairs, renumbered = pair_ops(old, new)
        FieldComparer(self, name, renumbered).messages("", old, new)
        if not self.ignored["op"]:
            for left, right in pairs:
                self.ops(left, right, name, renumbered)
        return renumbered

    def ops(
        self,
        old: OpDef | None,
        new: OpDef | None,
        graph: str,
        renumbered: Mapping[str, str],
        *,
        known_identical: bool = False,
    ) -> None:
        """Compare two ops."""
        if old is None or new is None:
            self._one_op(old, new, graph)
            return
        is_identical = known_identical or self.can_skip(old, new)
        if is_identical and renumbered:  # The same text may now name other ops.
            is_identical = renumber_ports(old.input[:], renumbered) == old.input[:]
        reads_data = self._has_data_outside(old, new)
        if is_identical and self._same_weights_data:
            reads_data = is_external(old)
        if (is_identical and not reads_data) or self.ignored.any_of(old.name, new.name):
            return
        fields = FieldComparer(self, graph, renumbered, (old, new))
        fields.skips_data = reads_data
        if not is_identical:
            start = len(self.changes)
            fields.messages("", old, new)
            if data_type_keys(new.type):
                self.changes[start:] = [with_data_types(c, old, new) for c in self.changes[start:]]
        if reads_data and (found := compare_data(self._old, old, self._new, new)):
            fields.report(found.kind, DATA_PATH, found.old, found.new)

    def may_be_left_out(self, old: AttrDef, new: AttrDef) -> bool:
        """Return whether a format may have dropped the value of one of two attributes."""
        return lacks_value(old, self._old.omissions) or lacks_value(new, self._new.omissions)

    def may_be_dropped_as_empty(self, old: object, new: object) -> bool:
        """Return whether one side has an empty message that the other's format would not record."""
        file, value = (self._old, new) if old is None else (self._new, old)
        is_dropped = file.omissions.empty_values and (old is None or new is None)
        return is_dropped and isinstance(value, Message) and not value.ByteSize()

    @cached_property
    def _may_have_data_outside(self) -> bool:
        """Whether that may be so of a constant that is identical in the two files."""
        return self._new.format_info.is_compiled or may_have_data_outside(self._old)

    def _one_op(self, old: OpDef | None, new: OpDef | None, graph: str) -> None:
        before, after = (None if op is None else op.type for op in (old, new))
        for op in (old, new):
            if op is not None and not self.ignored.any_of(op.name):
                kind = kind_of_change(old, new)
                self.changes.append(Change(kind, graph, op.name, "", before, after, op.type))

    def _has_data_outside(self, old: OpDef, new: OpDef) -> bool:
        return (
            is_constant(old)
            and is_constant(new)
            and self._compares_data
            and (has_data_outside(self._old, old) or has_data_outside(self._new, new))
        )
