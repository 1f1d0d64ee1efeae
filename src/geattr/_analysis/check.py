"""Whether GE will load a file as it is meant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from geattr._errors import GeAttrError, short_repr, suggestion
from geattr._files import CONST_TYPES, is_external
from geattr._generated.ge.kinds import BOOL, INT, KINDS
from geattr._generated.ge.messages import AttrDef, GraphDef, OpDef, TensorDef
from geattr._paths import key_step
from geattr._tensors import data_size_of, recorded, stored_shape
from geattr.runtime import is_blank

if TYPE_CHECKING:
    from geattr._files import ModelFile

Severity = Literal["fault", "warning"]
_Problem = tuple[Severity, str, str]  # With a path, and what is wrong there.

# GE writes these with no tag, or no value, and reads them by name.
_READ_BY_NAME = frozenset(
    """
    _input_name_key _input_name_value _output_name_key _output_name_value _opt_input _ir_attr_names
    _ir_inputs_key _ir_inputs_value _ir_outputs_key _ir_outputs_value origin_shape
    _src_out_peer_index_for_ge_txt_load
    """.split()
)
_UNTAGGED_BY_TORCHAIR = frozenset(("_output_dtypes", "_input_placements"))
_PLAIN_FIELDS = frozenset(("s", "i", "f", "b", "bt", "dt", "list_list_int", "list_list_float"))
_MAX_SUGGESTIONS = 20  # Each one searches all of a graph's names.


class Finding(NamedTuple):
    """Something wrong. `path` leads to it from the op, or else the graph, or else the model."""

    severity: Severity
    """A fault makes GE fail or lose a value. A warning may be harmless, as in GE's own files."""
    graph: str | None
    op: str | None
    path: str
    problem: str


def check(file: ModelFile) -> list[Finding]:
    """Return what GE would drop or fail on when it loads the file."""
    graphs = list(file.graphs())
    checker = _Checker(file, {graph.name for graph in graphs})
    findings = [
        Finding("warning", None, None, "", f"our schema lacks {name}, so it is not checked")
        for name in file.unknown_names
    ]

    def add(graph: str | None, op: str | None, problems: Iterable[_Problem]) -> None:
        findings.extend(Finding(severity, graph, op, *rest) for severity, *rest in problems)

    for model in file.distinct_models().values():
        add(None, None, checker.attributes(model.attr, ""))
        add(None, None, _duplicates(Counter(graph.name for graph in model.graph), "graph"))
    for graph in graphs:
        ops = {op.name: op for op in graph.op}
        add(graph.name, None, checker.graph(graph, ops))
        for op in graph.op:
            add(graph.name, op.name, checker.op(op, ops))
    return findings


def _duplicates(counts: Counter[str], field: str) -> Iterator[_Problem]:
    for name, count in counts.items():
        if count > 1:
            yield "fault", field + key_step(name), f"{count} {field}s have this name"


class _Checker:
    def __init__(self, file: ModelFile, graph_names: set[str]) -> None:
        self._file, self._graph_names = file, graph_names
        self._suggestions = _MAX_SUGGESTIONS
        # No one edits an .om, so what GE drops from one is what its compiler meant to.
        self._dropped: Severity = "warning" if file.format == "om" else "fault"
        self._unknown: Severity = "warning" if file.unknown_names else "fault"

    def graph(self, graph: GraphDef, ops: dict[str, OpDef]) -> Iterator[_Problem]:
        yield from _duplicates(Counter(op.name for op in graph.op), "op")
        for field in ("input", "output"):
            for index, edge in enumerate(getattr(graph, field)):
                if (name := edge.rpartition(":")[0]) and name not in ops:
                    yield "fault", f"{field}[{index}]", self._no_such("op", name, ops)
        yield from self.attributes(graph.attr, "")

    def op(self, op: OpDef, ops: dict[str, OpDef]) -> Iterator[_Problem]:
        for index, edge in enumerate(op.input[:]):
            if edge and (problem := self._edge_problem(edge, ops)):
                yield "fault", f"input[{index}]", problem
        for index, name in enumerate(op.subgraph_name[:]):
            # A flow model's subgraphs are its nested models, which may be in other files.
            if name and name not in self._graph_names and not self._file.external_models:
                problem = self._no_such("graph", name, self._graph_names)
                yield "fault", f"subgraph_name[{index}]", problem
        yield from self.attributes(op.attr, "")
        for field in ("input_desc", "output_desc"):
            for index, desc in enumerate(getattr(op, field)[:]):
                yield from self.attributes(desc.attr, f"{field}[{index}].")
        if op.type in CONST_TYPES and "value" in op.attr and not op.attr["value"].t.data:
            yield from self._data_elsewhere(op)

    def _no_such(self, noun: str, name: str, known: Iterable[str]) -> str:
        self._suggestions -= 1
        near = suggestion(name, list(known)) if self._suggestions >= 0 else ""
        return f"there is no {noun} {name!r}{near}"

    def _edge_problem(self, edge: str, ops: dict[str, OpDef]) -> str | None:
        name, colon, port = edge.rpartition(":")
        if not (colon and len(port) < 10 and (port.isdecimal() or port == "-1")):
            return f"expected name:index, found {edge!r}"
        if name not in ops:
            return self._no_such("op", name, ops)
        if 0 < (outputs := len(ops[name].output_desc)) <= int(port):
            return f"op {name!r} has no output {port}, only {outputs}"
        return None

    def attributes(self, attrs: Any, prefix: str, *, nested: bool = False) -> list[_Problem]:
        problems: list[_Problem] = []
        for key in attrs:
            attr = attrs[key]
            if (field := attr.WhichOneof("value")) not in _PLAIN_FIELDS:
                if found := self._verdict(key, attr, field, nested):
                    problems.append((found[0], f"{prefix}attr{key_step(key)}", found[1]))
                elif field != "list" or attr.list.val_type > AttrDef.ListValue.VT_LIST_BYTES:
                    problems += self._inside(attr, f"{prefix}attr{key_step(key)}")
        return sorted(problems, key=lambda problem: problem[1]) if problems else problems

    def _verdict(
        self, key: str, attr: AttrDef, field: str | None, nested: bool
    ) -> tuple[Severity, str] | None:
        if field == "expression":
            return "fault", "GE's open source cannot load an expression"
        if field == "list" and attr.list.val_type:
            return self._tagged_list_verdict(attr)
        if field not in ("list", None):
            return None
        if field is None and not is_blank(attr):
            return "warning", "our schema lacks this kind, so it is not checked"
        state = "the list has no tag" if field else "it has no value"
        if nested:
            severity = "fault" if field else self._unknown
            return severity, f"{state}, and inside a NamedAttrs that fails the load"
        if key in _READ_BY_NAME:
            return None
        # GE itself saves the empty bytes of its internal attributes as no value.
        harmless = key in _UNTAGGED_BY_TORCHAIR if field else key.startswith("_")
        if harmless or (field is None and self._file.unknown_names):
            return "warning", f"{state}, so GE drops it"
        return self._dropped, f"{state}, so GE drops it"

    def _tagged_list_verdict(self, attr: AttrDef) -> tuple[Severity, str] | None:
        kind: Any = KINDS.kind_of(attr)
        if kind is None:
            return self._unknown, f"the list's tag, {attr.list.val_type}, is unknown"
        for filled, _ in attr.list.ListFields():
            if filled.name not in (kind.items.name, kind.tag.field):
                problem = f"it is tagged {kind.label}, so GE drops its elements in {filled.name!r}"
                return self._dropped, problem
        return None

    def _inside(self, attr: AttrDef, path: str) -> Iterator[_Problem]:
        """Check the messages that an attribute holds. Graphs are checked on their own."""
        kind = KINDS.kind_of(attr)
        value: Any = kind and kind.read(attr)
        if isinstance(value, list):
            held = [(f"{path}[{index}]", item) for index, item in enumerate(value)]
        else:
            held = [(path, value)]
        for place, item in held:
            if isinstance(item, TensorDef):
                yield from self.attributes(item.desc.attr, f"{place}.desc.")
                if size := len(item.data):
                    yield from _size_problems(item, size, f"{place}.data")
            elif hasattr(item, "attr") and not isinstance(item, GraphDef):
                nested = item.DESCRIPTOR.name == "NamedAttrs"
                yield from self.attributes(item.attr, f"{place}.", nested=nested)

    def _data_elsewhere(self, op: OpDef) -> Iterator[_Problem]:
        path, tensor = 'attr["value"].data', op.attr["value"].t
        if recorded(op, "_is_reuse_external_weight", BOOL):
            return
        if is_external(op) and (recorded(op, "length", INT) or 0) <= 0:
            yield "fault", 'attr["length"]', "a constant with a location needs a length above 0"
        try:
            size = len(self._file.const_data(op))
        except GeAttrError as error:
            # Dumps leave data out, and a compiled graph points into the weights of its .om.
            left_out = self._file.format == "text" or (
                self._file.format == "air" and tensor.desc.data_offset and not is_external(op)
            )
            yield "warning" if left_out else "fault", path, error.problem
        else:
            yield from _size_problems(tensor, size, path)


def _size_problems(tensor: TensorDef, size: int, path: str) -> Iterator[_Problem]:
    expected = data_size_of(tensor.desc)
    if expected is not None and stored_shape(tensor.desc, size) is None:
        yield "fault", path, f"its shape and type take {short_repr(expected)} bytes, not {size}"
