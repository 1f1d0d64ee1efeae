"""Renaming and removing an op, with everything else that names it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, MutableSequence

from geattr._generated import keys
from geattr._generated.ge.messages import AttrDef, GraphDef, ModelDef, OpDef
from geattr._graph.edges import CONTROL, INPUT_TYPES, Port, data_inputs, links_of, parse_port
from geattr._graph.names import names_in
from geattr._tensors import recorded

# Before CANN 7, the keys of these attributes started with their op's name.
_KEYS_AFTER_THE_NAME = (keys.KERNELNAME, keys.ATOMIC_KERNELNAME, keys.PATTERN)

# Attributes that point at an op of the same graph. Those that record where an op came from, such
# as _datadump_original_op_names, speak of an earlier graph and stay as they are.
_POINTING_KEYS = ("aipp_input_name", keys.REF_VAR_SRC_VAR_NAME, "ref_var_pre_peer_out_name")


def rename(graph: GraphDef, model: ModelDef | None, op: OpDef, new: str) -> None:
    """Give an op a name that no op of its graph has."""
    old = op.name

    def renamed(port: Port) -> Port:
        return Port(new, port.output) if port.op == old else port

    for ports in (graph.input, graph.output):
        _rewrite_ports(ports, renamed)
    for other in graph.op:
        # `input_name` may hold the names of ports instead, so it follows only with an edge.
        if _rewrite_ports(other.input, renamed):
            _rename_in_lists(other.input_name, old, new)
        _rename_in_lists(other.src_name, old, new)
        _rename_in_lists(other.dst_name, old, new)
        for attr in _pointing_attributes(other):
            if attr.s == old.encode():
                attr.s = new.encode()
    for ending in _KEYS_AFTER_THE_NAME:
        if old + ending in op.attr and new + ending not in op.attr:
            op.attr[new + ending].CopyFrom(op.attr[old + ending])
            del op.attr[old + ending]
    if model is not None:
        _rename_in_model(model, graph, old, new)
    op.name = new


def remove(graph: GraphDef, model: ModelDef | None, op: OpDef) -> None:
    """Remove an op and its subgraphs. If it has one data input, that takes its output's place."""
    name = op.name
    sources = [port for port in data_inputs(op) if port and port.op != name]
    bypass = {Port(name, 0): sources[0]} if len(sources) == 1 else {}
    links = [link for link in links_of(op) if link.source.op != name]
    before = [link.source.op for link in links]
    ordered_before = [link.source.op for link in links if link.is_control]

    for other in graph.op:
        if own := [link for link in links_of(other) if link.source.op == name]:
            for link in reversed(own):
                if link.is_control:
                    del other.input[link.position]
                else:
                    other.input[link.position] = str(bypass.get(link.source, ""))
            # What had to run before the op still runs before those that came after it.
            _run_after(other, before if any(link.is_control for link in own) else ordered_before)
            forget_producers(other)
        if other.name in before:
            forget_consumers(other)
        forget_edge_order(other)
    _rewrite_ports(graph.output, lambda port: bypass.get(port, port))
    for ports in (graph.input, graph.output):
        ports[:] = [text for text in ports if (parse_port(text) or Port("", 0)).op != name]
    if model is not None:
        _redirect_output_names(model, graph, bypass)
        for position in reversed(subgraph_positions(model, [op])):
            del model.graph[position]
    _close_input_gap(graph, op)
    del graph.op[names_in(graph).index(name)]


def _close_input_gap(graph: GraphDef, removed: OpDef) -> None:
    """A root graph's inputs are numbered from 0. A subgraph's also answer to its op's inputs."""
    if removed.type in INPUT_TYPES and keys.PARENT_NODE_INDEX not in removed.attr:
        gap = recorded(removed, keys.INDEX)
        for op in graph.op:
            index = recorded(op, keys.INDEX) if op.type in INPUT_TYPES else None
            if gap is not None and index is not None and index > gap:
                op.attr[keys.INDEX].i = index - 1


def subgraph_positions(model: ModelDef, ops: Iterable[OpDef]) -> list[int]:
    """Return where the model lists the subgraphs of some ops, and theirs in turn."""
    by_name = {graph.name: position for position, graph in enumerate(model.graph) if position}
    found, pending = [], list(ops)
    while pending:
        for name in pending.pop().subgraph_name:
            if name and name in by_name:
                found.append(by_name.pop(name))
                pending += model.graph[found[-1]].op
    return sorted(found)


def _rewrite_ports(texts: MutableSequence[str], rewrite: Callable[[Port], Port]) -> bool:
    """Return whether any port changed."""
    changed = False
    for position, port in enumerate(map(parse_port, texts[:])):
        if port and (rewritten := rewrite(port)) != port:
            texts[position], changed = str(rewritten), True
    return changed


def _rename_in_lists(entries: MutableSequence[str], old: str, new: str) -> None:
    """The compiler joins the names of an output's several consumers with colons."""
    for position, entry in enumerate(entries[:]):
        if old in entry:
            padded = f":{entry.replace(':', '::')}:"
            padded = padded.replace(f":{old.replace(':', '::')}:", f":{new.replace(':', '::')}:")
            entries[position] = padded[1:-1].replace("::", ":")


def _pointing_attributes(op: OpDef) -> Iterator[AttrDef]:
    for attrs in (op.attr, *(desc.attr for desc in op.output_desc[:])):
        yield from (attrs[key] for key in _POINTING_KEYS if key in attrs)


def _rename_in_model(model: ModelDef, graph: GraphDef, old: str, new: str) -> None:
    old_bytes, new_bytes = old.encode(), new.encode()
    outputs = _output_names(model, graph)
    for position, text in enumerate(outputs[:]):
        if (text + b":").startswith(old_bytes + b":"):
            outputs[position] = new_bytes + text.removeprefix(old_bytes)
    if (
        keys.TASK_INDEX_OP_NAME in model.attr
        and sum(old in names_in(each) for each in model.graph) == 1
    ):
        tasks = model.attr[keys.TASK_INDEX_OP_NAME].list.s
        for position, text in enumerate(tasks[:]):
            if text == old_bytes:
                tasks[position] = new_bytes


def _output_names(model: ModelDef, graph: GraphDef) -> MutableSequence[bytes]:
    """Each is `op`, `op:index` or `op:index:the framework's name`, and the op is the root's."""
    if keys.ATTR_MODEL_OUT_NODES_NAME in model.attr and model.graph[0] is graph:
        return model.attr[keys.ATTR_MODEL_OUT_NODES_NAME].list.s
    return []


def _run_after(op: OpDef, names: Iterable[str]) -> None:
    already = {op.name, *(link.source.op for link in links_of(op))}
    op.input.extend(
        str(Port(name, CONTROL)) for name in dict.fromkeys(names) if name not in already
    )


def _redirect_output_names(model: ModelDef, graph: GraphDef, bypass: dict[Port, Port]) -> None:
    outputs = _output_names(model, graph)
    for old, new in bypass.items():
        for position, text in enumerate(outputs[:]):
            if text == old.op.encode() or (text + b":").startswith(f"{old}:".encode()):
                outputs[position] = str(new).encode()


def forget_producers(op: OpDef) -> None:
    """Clear the compiler's record of an op's producers, which it makes anew from the edges."""
    del op.input_name[:], op.src_name[:], op.src_index[:]


def forget_consumers(op: OpDef) -> None:
    """Clear the same record of its consumers."""
    del op.dst_name[:], op.dst_index[:]


def forget_edge_order(op: OpDef) -> None:
    """Drop a dump's numbering of edges. GE loses one of two that come to share a number."""
    if keys.SRC_OUT_PEER_INDEX_FOR_GE_TXT_LOAD in op.attr:
        del op.attr[keys.SRC_OUT_PEER_INDEX_FOR_GE_TXT_LOAD]
