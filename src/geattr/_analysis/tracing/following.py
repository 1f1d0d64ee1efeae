"""Following an op, or a value, from each stage of one graph to the next."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from geattr._analysis.diffing import Change, GraphComparer, Ignored
from geattr._analysis.tracing.successors import StageIndex, successors
from geattr._literals import to_json

if TYPE_CHECKING:
    from geattr._analysis.tracing.stages import Stage, StageCursor
    from geattr._analysis.tracing.target import Target
    from geattr._graph import SelectedOp

Event = Literal["first", "changed", "moved", "fused", "removed", "unreadable"]


class Revision(NamedTuple):
    """What one stage did to an op or to a value."""

    stage: Stage
    """The dump in which it shows."""
    event: Event
    """`"first"` is its first appearance, and `"moved"` a move to another subgraph. After `"fused"`,
    the history is that of the op that took it over. `"unreadable"` is a dump that was skipped."""
    op: str | None = None
    """The op's name in this stage, or its last name if it was removed."""
    op_type: str | None = None
    """The op's type."""
    value: object = None
    """If a path was asked for, the value there, or `None` if there is none."""
    changes: tuple[Change, ...] = ()
    """How the op differs from the stage before. For a path, only the changes inside its value."""


class Follower:
    """The target's state in one of the folder's graphs. It keeps names, and never a message."""

    def __init__(self, target: Target, ignored: Ignored) -> None:
        self._target, self._ignored = target, ignored
        self._followed: set[tuple[str, str]] = set()
        """The names of the graph and of the op, for each op that now stands for the target."""

    def revisions(self, stage: Stage, cursor: StageCursor) -> list[Revision]:
        """Return what the cursor's stage did to the target."""
        if self._target.op is None:
            return list(self._of_model(stage, cursor))
        if self._followed:
            return list(self._of_followed_ops(stage, cursor))
        found = StageIndex(cursor.current()).find(self._target.op)
        self._followed = set(map(_names, found))
        return [self._revision(stage, "first", each) for each in found]

    def _of_model(self, stage: Stage, cursor: StageCursor) -> Iterator[Revision]:
        value = self._target.value_in(cursor.current().model)
        if (previous := cursor.previous()) is None:
            yield Revision(stage, "first", value=value)
        elif to_json(self._target.value_in(previous.model)) != to_json(value):
            yield Revision(stage, "changed", value=value)

    def _of_followed_ops(self, stage: Stage, cursor: StageCursor) -> Iterator[Revision]:
        old_file, new_file = cursor.previous(), cursor.current()
        assert old_file is not None, "an op is followed only after a stage that has it"
        before, after = StageIndex(old_file), StageIndex(new_file)
        comparer = GraphComparer(old_file, new_file, self._ignored)
        names = sorted({name for _, name in self._followed})
        followed = [op for name in names for op in before.ops[name] if _names(op) in self._followed]
        self._followed = set()
        for old in followed:
            found = successors(before, old, after)
            if not found.ops:
                yield Revision(stage, "removed", old.op.name, old.op.type)
            for new in found.ops:
                self._followed.add(_names(new))
                comparer.changes.clear()
                comparer.ops(old.op, new.op, new.graph.name, found.renumbered)
                revision = self._revision(stage, found.event, new, comparer.changes)
                if found.event != "changed" or self._differs(old, revision):
                    yield revision

    def _revision(
        self, stage: Stage, event: Event, found: SelectedOp, changes: list[Change] | None = None
    ) -> Revision:
        op, inside = found.op, tuple(filter(self._target.covers, changes or ()))
        return Revision(stage, event, op.name, op.type, self._target.value_in(op), inside)

    def _differs(self, old: SelectedOp, revision: Revision) -> bool:
        if not self._target.path:
            return bool(revision.changes)
        return to_json(self._target.value_in(old.op)) != to_json(revision.value)


def _names(selected: SelectedOp) -> tuple[str, str]:
    return selected.graph.name, selected.op.name
