"""Summing up a list of changes by op type and by attribute."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from geattr._analysis.diffing.changes import Change, ChangeKind
from geattr._paths import key_step

_KEY_OR_INDEX = re.compile(r'(\["(?:[^"\\]|\\.)*"\])|\[\d+\]')


class PathStat(NamedTuple):
    """How often one field or attribute changed in one way."""

    kind: ChangeKind
    """What happened to it."""
    path: str
    """Its path, with `*` for an index and for the op's own name at the start of a key."""
    ops: dict[str, int]
    """How many ops of each type it happened to, the commonest first."""
    others: int
    """How many graphs and models it happened to. An empty path stands for whole graphs."""


class DiffStat(NamedTuple):
    """A summary of the changes between two files. Each count of ops has the commonest first."""

    added: dict[str, int]
    """How many ops of each type were added."""
    removed: dict[str, int]
    """How many ops of each type were removed."""
    changed: dict[str, int]
    """How many ops of each type changed."""
    paths: list[PathStat]
    """What changed in them and around them, the commonest first."""


def diff_stat(changes: Iterable[Change]) -> DiffStat:
    """Sum up the result of `diff`."""
    whole_ops: defaultdict[ChangeKind, Counter[str]] = defaultdict(Counter)
    changed_ops: dict[tuple[str | None, str], str] = {}
    # An op counts once for a path, however many of its descriptors changed there.
    ops_at: defaultdict[tuple[ChangeKind, str], dict[tuple[str | None, str], str]] = defaultdict(
        dict
    )
    others_at: Counter[tuple[ChangeKind, str]] = Counter()
    for kind, graph, op, path, _, _, op_type, _ in changes:
        if op is None:
            others_at[kind, _without_indexes(path)] += 1
        elif not path:
            whole_ops[kind][op_type or ""] += 1
        else:
            ops_at[kind, _general_path(path, op)][graph, op] = op_type or ""
            if kind != "unknown":
                changed_ops[graph, op] = op_type or ""
    paths = [
        PathStat(*key, _ranked(Counter(ops_at[key].values())), others_at[key])
        for key in {*ops_at, *others_at}
    ]
    paths.sort(key=lambda each: (-sum(each.ops.values()) - each.others, each.path, each.kind))
    added, removed = _ranked(whole_ops["added"]), _ranked(whole_ops["removed"])
    return DiffStat(added, removed, _ranked(Counter(changed_ops.values())), paths)


def _general_path(path: str, op: str) -> str:
    """Before CANN 7, keys such as `conv1_kernelname` start with their op's name."""
    if op in path and path.endswith(('_kernelname"]', '_pattern"]')):
        path = path.replace(key_step(f"{op}_").removesuffix('"]'), '["*_', 1)
    return _without_indexes(path)


@lru_cache(maxsize=4096)
def _without_indexes(path: str) -> str:
    return _KEY_OR_INDEX.sub(lambda found: found[1] or "[*]", path)


def _ranked(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
