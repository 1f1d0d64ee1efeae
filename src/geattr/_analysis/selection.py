"""Choosing ops by what they are, what they hold and what feeds them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from itertools import compress
from types import ModuleType
from typing import Any, NamedTuple

from geattr._data_type import DataType
from geattr._errors import GeAttrError, suggestion, wrong_type
from geattr._files import AnyModelFile, kernel_names
from geattr._generated.ge.kinds import READER
from geattr._generated.ge.messages import AttrDef, GraphDef, OpDef
from geattr._graph import SelectedOp, data_inputs
from geattr._literals import parse_as_kind
from geattr._prototypes import declared_attribute
from geattr._tensors import data_type_of, is_dynamic
from geattr.runtime import AnyKind

_Test = Callable[[OpDef], bool]


def matches(name: str, glob: str) -> bool:
    """Return whether a name is that text, or fits it as a shell pattern."""
    return name == glob or fnmatchcase(name, glob)


class _Unmatched(NamedTuple):
    """A word of a filter that is nowhere in the file."""

    sentence: str
    hint: str


class Filters(NamedTuple):
    """What an op must be to be selected. `select_ops` explains each field."""

    types: Collection[str] = ()
    not_types: Collection[str] = ()
    name: str | None = None
    graph: str | None = None
    has: Collection[str] = ()
    where: Collection[tuple[str, object]] = ()
    data_type: DataType | None = None
    input_data_type: DataType | None = None
    fed_by: Collection[str] = ()
    kernel: str | None = None
    dynamic: bool | None = None

    def select(self, file: AnyModelFile, ops: ModuleType | None = None) -> list[SelectedOp]:
        """Return the ops that pass."""
        tests = [*self._tests(ops)]
        selected = []
        for graph in file.graphs():
            if self.graph is None or matches(graph.name, self.graph):
                passed: Iterable[OpDef] = graph.op[:]
                for test in (*tests, *self._tests_within(graph)):
                    passed = filter(test, passed)
                selected += [SelectedOp(graph, op) for op in passed]
        return selected

    def why_none(self, file: AnyModelFile) -> str:
        """Say that no op passes, and name each word that is nowhere in the file."""
        misses = (f"{word.sentence}{word.hint or '.'}" for word in self._unmatched_words(file))
        return " ".join(["No op passes the filters.", *misses])

    def likely_slips(self, file: AnyModelFile) -> list[str]:
        """Name each word that is nowhere in the file, but is near one that is, though ops pass."""
        if not (self.not_types or len(self.types) > 1 or len(self.fed_by) > 1):
            return []  # With these filters, an op could pass only if every word matched.
        return [word.sentence + word.hint for word in self._unmatched_words(file) if word.hint]

    def _unmatched_words(self, file: AnyModelFile) -> Iterator[_Unmatched]:
        graphs = list(file.graphs())
        ops = [op for graph in graphs for op in graph.op]
        words: list[tuple[str, list[str | None], Iterable[str]]] = [
            ("op type", [*self.types, *self.not_types, *self.fed_by], (op.type for op in ops)),
            ("op", [self.name], (op.name for op in ops)),
            ("graph", [self.graph], (graph.name for graph in graphs)),
            ("attribute", [*self.has, *dict(self.where)], (key for op in ops for key in op.attr)),
            ("kernel", [self.kernel], (name for op in ops for name in kernel_names(op))),
        ]
        for noun, given, in_file in words:
            known = sorted(set(in_file)) if any(given) else []
            for word in filter(None, given):
                if not any(matches(name, word) for name in known):
                    yield _Unmatched(f"There is no {noun} {word!r}", suggestion(word, known))

    def _tests(self, ops: ModuleType | None) -> Iterator[_Test]:
        if self.types:
            is_wanted = _any_of(self.types)
            yield lambda op: is_wanted(op.type)
        if self.not_types:
            is_excluded = _any_of(self.not_types)
            yield lambda op: not is_excluded(op.type)
        if (name := self.name) is not None:
            yield lambda op: matches(op.name, name)
        if self.has:
            yield lambda op: all(key in op.attr for key in self.has)
        for key, wanted in self.where:
            yield _AttributeTest(key, wanted, ops)
        if (output_type := self.data_type) is not None:
            yield lambda op: output_type in map(data_type_of, op.output_desc)
        if (input_type := self.input_data_type) is not None:
            yield lambda op: input_type in _input_data_types(op)
        if (kernel := self.kernel) is not None:
            yield lambda op: any(matches(name, kernel) for name in kernel_names(op))
        if self.dynamic is not None:
            yield lambda op: is_dynamic(op) == self.dynamic

    def _tests_within(self, graph: GraphDef) -> Iterator[_Test]:
        if self.fed_by:
            is_wanted = _any_of(self.fed_by)
            producers = {op.name for op in graph.op if is_wanted(op.type)}
            yield lambda op: any(port and port.op in producers for port in data_inputs(op))


def select_ops(
    file: AnyModelFile,
    *,
    type: str | Collection[str] = (),
    not_type: str | Collection[str] = (),
    name: str | None = None,
    graph: str | None = None,
    has: str | Collection[str] = (),
    where: Mapping[str, object] | Iterable[tuple[str, object]] = (),
    data_type: DataType | None = None,
    input_data_type: DataType | None = None,
    fed_by: str | Collection[str] = (),
    kernel: str | None = None,
    dynamic: bool | None = None,
    ops: ModuleType | None = None,
) -> list[SelectedOp]:
    """Return the ops that pass every filter given.

    `type`, `not_type`, `name`, `graph`, `kernel` and `fed_by`, the type of an op that feeds it,
    are shell patterns. `has` names attributes. An attribute in `where` must equal the value, or be
    a list that holds it; a `str` is a pattern for strings, and is read as the stored kind
    otherwise. `data_type` is that of any output, and `input_data_type` that of any connected
    input. `dynamic` is whether any input or output has an unknown dimension. `ops` is a package of
    your own op types, from `geattr generate --ops`.
    """
    for given in (data_type, input_data_type):
        if given is not None and not isinstance(given, DataType):
            raise wrong_type("a DataType", given)
    filters = Filters(
        types=_several(type),
        not_types=_several(not_type),
        name=name,
        graph=graph,
        has=_several(has),
        where=list(where.items() if isinstance(where, Mapping) else where),
        data_type=data_type,
        input_data_type=input_data_type,
        fed_by=_several(fed_by),
        kernel=kernel,
        dynamic=dynamic,
    )
    return filters.select(file, ops)


def _several(given: str | Collection[str]) -> Collection[str]:
    return [given] if isinstance(given, str) else given


def _any_of(globs: Collection[str]) -> Callable[[str], bool]:
    """A model has few op types, so each is matched once."""
    return cache(lambda name: any(matches(name, glob) for glob in globs))


def _input_data_types(op: OpDef) -> Iterator[DataType]:
    """An optional input that is not connected has a descriptor all the same."""
    return map(data_type_of, compress(op.input_desc, data_inputs(op)))


class _AttributeTest:
    """Whether an op's attribute is a value, or is a list that holds it."""

    def __init__(self, key: str, wanted: object, ops: ModuleType | None) -> None:
        self._key, self._wanted, self._ops = key, wanted, ops
        self._as_kind: dict[AnyKind, list[object]] = {}

    def __call__(self, op: OpDef) -> bool:
        if self._key not in op.attr:
            return False
        attr = op.attr[self._key]
        if (kind := READER.kind_of(attr)) is None:
            return False
        value = kind.read(attr)
        declared = declared_attribute(op.type, self._key, self._ops)
        if declared and declared.is_data_type and declared.kind is kind:
            return self._fits(kind, value) or self._fits(declared.meaning, value)
        return self._fits(kind, value)

    def _fits(self, kind: AnyKind, value: Any) -> bool:
        in_list = kind.depth == 1 and any(self._equals(kind.element, item) for item in value)
        return in_list or self._equals(kind, value)

    def _equals(self, kind: AnyKind, value: object) -> bool:
        if isinstance(value, str):
            return isinstance(self._wanted, str) and matches(value, self._wanted)
        if kind not in self._as_kind:
            self._as_kind[kind] = _as_stored(self._wanted, kind)
        return value in self._as_kind[kind]


def _as_stored(wanted: object, kind: AnyKind) -> list[object]:
    """Return the value as that kind would read it back, in a list that is empty if it can't."""
    with suppress(GeAttrError):
        attr = AttrDef()
        value = parse_as_kind(wanted, kind) if isinstance(wanted, str) else wanted
        kind.store(attr, kind.encode(value))
        return [kind.read(attr)]
    return []
