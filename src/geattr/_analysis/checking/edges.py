"""A graph's op names and edges, as GE links them when it loads the graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from geattr._analysis.checking.cycles import find_cycle, spelled_out
from geattr._analysis.checking.findings import Finding, counted, fault, placed, warning
from geattr._generated import keys
from geattr._graph import CONTROL, Link, Port, links_of, parse_port
from geattr._paths import key_step

if TYPE_CHECKING:
    from geattr._analysis.checking.context import Context
    from geattr._generated.ge.messages import GraphDef, OpDef

_EDGE_NUMBERS = keys.SRC_OUT_PEER_INDEX_FOR_GE_TXT_LOAD
_LOOP_BACK_TYPES = frozenset(("NextIteration", "RefNextIteration"))


def check_edges(context: Context, graph: GraphDef) -> list[Finding]:
    """Check everything in a graph that names one of its ops."""
    edges = _Edges(context, graph)
    findings = [
        *edges.check_names(),
        *edges.check_graph_inputs(),
        *edges.check_graph_outputs(),
        *edges.check_op_inputs(),
        *edges.check_numbers(),
        *edges.check_order(),
    ]
    return placed(findings, graph.name)


class _Edges:
    def __init__(self, context: Context, graph: GraphDef) -> None:
        self._context, self._graph = context, graph
        self._ops = graph.op[:]
        self._names = [op.name for op in self._ops]
        # Of two ops with one name, GE takes the later.
        self._positions = {name: position for position, name in enumerate(self._names)}
        self._inputs = [op.input[:] for op in self._ops]
        # Most inputs are found here, which is far quicker than parsing them.
        self._outputs = {
            str(Port(name, output)): position
            for name, position in self._positions.items()
            for output in range(len(self._ops[position].output_desc))
        }

    def check_names(self) -> Iterator[Finding]:
        if len(self._positions) < len(self._names):
            for name, count in Counter(self._names).items():
                if count > 1:
                    yield fault(f"op{key_step(name)}", f"{count} ops have this name")

    def check_graph_inputs(self) -> Iterator[Finding]:
        for index, text in enumerate(self._graph.input):
            port = parse_port(text)
            if port is None or str(port) != text:
                yield _malformed(f"input[{index}]", text)
            elif port.op not in self._positions:  # GE ignores the index here.
                yield fault(f"input[{index}]", self._no_such_op(port))

    def check_graph_outputs(self) -> Iterator[Finding]:
        seen = set()
        for index, text in enumerate(self._graph.output):
            port, path = parse_port(text), f"output[{index}]"
            if port is None or str(port) != text:
                yield _malformed(path, text)
            elif problem := self._source_problem(port):
                yield fault(path, problem)
            elif port in seen and not self._context.is_compiled:
                yield warning(path, f"{text!r} is an output already, so GE drops this one")
            seen.add(port)

    def check_op_inputs(self) -> Iterator[Finding]:
        is_output = self._outputs.__contains__
        for op, texts in zip(self._ops, self._inputs, strict=True):
            if texts and (len(texts) > len(op.input_desc) or not all(map(is_output, texts))):
                yield from placed(self._check_inputs_of(op), self._graph.name, op.name)

    def _check_inputs_of(self, op: OpDef) -> Iterator[Finding]:
        links = {link.position: link for link in links_of(op)}
        for position, text in enumerate(op.input[:]):
            link, path = links.get(position), f"input[{position}]"
            if text != (str(link.source) if link else ""):
                yield _malformed(path, text)
            elif link and (
                problem := self._source_problem(link.source) or _target_problem(op, link)
            ):
                yield fault(path, problem)

    def check_numbers(self) -> Iterator[Finding]:
        """A dump numbers the edges from each output, and GE keeps one edge for each number."""
        if not any(_EDGE_NUMBERS in op.attr for op in self._ops):
            return
        targets: dict[tuple[Port, int], OpDef] = {}
        edges_so_far = 0
        for op in self._ops:
            numbers = _edge_numbers(op)
            for link in links_of(op):
                edges_so_far += 1
                number = numbers[link.position]
                slot = link.source, number if number >= 0 else edges_so_far
                if slot in targets:
                    problem = (
                        f"GE drops this edge, which has the same number as the one to "
                        f"{targets[slot].name!r}; delete {_EDGE_NUMBERS} from all the graph's ops"
                    )
                    loss = self._context.loss(f"input[{link.position}]", problem)
                    yield loss._replace(op=op.name)
                targets.setdefault(slot, op)

    def check_order(self) -> Iterator[Finding]:
        """GE must be able to sort the ops. It first cuts the data edges back to a loop's start."""
        if all(
            self._source_position(text) < position
            for position, texts in enumerate(self._inputs)
            for text in texts
        ):
            return  # They are sorted already.
        loop_ends = {op.name for op in self._ops if op.type in _LOOP_BACK_TYPES}
        needs = {
            name: [
                port.op
                for port in map(parse_port, texts)
                if port and (port.output == CONTROL or port.op not in loop_ends)
            ]
            for name, texts in zip(self._names, self._inputs, strict=True)
            if texts
        }
        if cycle := find_cycle(needs):
            problem = f"it is in a cycle that is no loop construct: {spelled_out(cycle)}"
            yield fault("input", problem)._replace(op=cycle[0])

    def _source_position(self, text: str) -> int:
        """Return the position of the op that an input names, or -1 if there is none."""
        if text in self._outputs:
            return self._outputs[text]
        port = parse_port(text)
        return self._positions.get(port.op, -1) if port else -1

    def _source_problem(self, port: Port) -> str | None:
        position = self._positions.get(port.op)
        if position is None:
            return self._no_such_op(port)
        if port.output >= (count := len(self._ops[position].output_desc)):
            descs = counted(count, "output_desc")
            return f"op {port.op!r} has no output {port.output}: it has {descs}"
        return None

    def _no_such_op(self, port: Port) -> str:
        return self._context.no_such("op", port.op, self._positions)


def _target_problem(op: OpDef, link: Link) -> str | None:
    if link.input != CONTROL and link.input >= (count := len(op.input_desc)):
        return f"this is data input {link.input}, and the op has {counted(count, 'input_desc')}"
    return None


def _malformed(path: str, text: str) -> Finding:
    return fault(path, f"expected name:index, found {text!r}")


def _edge_numbers(op: OpDef) -> list[int]:
    """Return a number for each of an op's inputs, which is negative where GE picks its own."""
    numbers = op.attr[_EDGE_NUMBERS].list.i[:] if _EDGE_NUMBERS in op.attr else []
    return numbers if len(numbers) == len(op.input) else [-1] * len(op.input)
