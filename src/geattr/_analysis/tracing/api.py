"""`history`: one op or value, or else every stage, through a folder of dumps."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple, overload

from geattr._analysis.diffing import DiffStat, Ignored, diff, diff_stat
from geattr._analysis.tracing.following import Follower, Revision
from geattr._analysis.tracing.stages import Progress, Stage, StageCursor
from geattr._analysis.tracing.target import Target
from geattr._errors import MissingError
from geattr._graph import names_in


class StageStat(NamedTuple):
    """What one stage did to its whole graph."""

    stage: Stage
    """The dump in which it shows."""
    ops: int | None
    """How many ops the dump has, those of its subgraphs too, or `None` if it was not read."""
    stat: DiffStat | None
    """What changed since the same graph's stage before, or `None` if there is none."""


@overload
def history(
    folder: str | os.PathLike[str],
    target: None = None,
    *,
    ignore: str | Collection[str] = (),
    progress: Progress | None = None,
) -> list[StageStat]: ...
@overload
def history(
    folder: str | os.PathLike[str],
    target: str,
    *,
    ignore: str | Collection[str] = (),
    progress: Progress | None = None,
) -> list[Revision]: ...
def history(
    folder: str | os.PathLike[str],
    target: str | None = None,
    *,
    ignore: str | Collection[str] = (),
    progress: Progress | None = None,
) -> list[StageStat] | list[Revision]:
    """Go through a compile's `ge_proto` dumps in order, with at most two of them in memory.

    With a `target`, which is an op's name or a path such as `op["conv1"].attr["pads"]`, return its
    first stage and each one that changes it. Without one, sum up every stage. `ignore` is as for
    `diff`. `progress` is called with the number of dumps done and their total.
    """
    wanted = None if target is None else Target(target)
    cursor = StageCursor(Path(folder), progress)
    if wanted is None:
        return [_stat_of(stage, cursor, ignore) for stage in cursor]
    return _follow(wanted, cursor, Ignored(ignore))


def _stat_of(stage: Stage, cursor: StageCursor, ignore: str | Collection[str]) -> StageStat:
    if stage.problem:
        return StageStat(stage, None, None)
    previous, current = cursor.previous(), cursor.current()
    ops = sum(len(graph.op) for graph in current.graphs())
    stat = None if previous is None else diff_stat(diff(previous, current, ignore=ignore))
    return StageStat(stage, ops, stat)


def _follow(target: Target, cursor: StageCursor, ignored: Ignored) -> list[Revision]:
    followers: defaultdict[str | None, Follower] = defaultdict(lambda: Follower(target, ignored))
    revisions: list[Revision] = []
    op_names: set[str] = set()
    unread = 0
    for stage in cursor:
        if stage.problem:
            revisions.append(Revision(stage, "unreadable"))
            unread += 1
            continue
        revisions += followers[stage.graph].revisions(stage, cursor)
        if len(revisions) == unread:
            op_names.update(name for each in cursor.current().graphs() for name in names_in(each))
    if target.op is not None and len(revisions) == unread:
        problem = "no stage has it" + (f", but {unread} could not be read" if unread else "")
        raise MissingError(problem, target.op, op_names).at(f"op {target.op!r}")
    if target.miss and not target.was_found:
        raise target.miss.at("in every stage")
    return revisions
