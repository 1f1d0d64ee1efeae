"""What a file is: the record that `geattr info` prints."""

from __future__ import annotations

from typing import NamedTuple

from geattr._analysis.summary.aipp import AippInfo, aipp_of
from geattr._analysis.summary.buffers import model_inputs, model_outputs
from geattr._analysis.summary.compilation import (
    EngineInfo,
    count_types,
    engines_of,
    precision_mode_of,
)
from geattr._analysis.summary.gears import Gears, gears_of
from geattr._analysis.summary.tensors import TensorInfo
from geattr._errors import GeAttrError
from geattr._files import AnyModelFile, is_constant, is_external
from geattr._generated import keys
from geattr._generated.ge.messages import GraphDef, OpDef
from geattr._tensors import recorded


class GraphInfo(NamedTuple):
    """One graph."""

    name: str
    """Its name, which may be empty."""
    op_count: int
    """How many ops it has, without those of its subgraphs."""


class Summary(NamedTuple):
    """A file. What it does not record is `None`, or an empty list."""

    format: str
    """The file's format, as in `ModelFile.format`."""
    name: str | None
    """The model's name."""
    chip: str | None
    """The chip that it was compiled for, such as `Ascend310P3`."""
    compiler_version: str | None
    """The version of the compiler, atc."""
    command_line: str | None
    """The command that compiled it."""
    memory_size: int | None
    """How many bytes of working memory it needs on the device, apart from its weights."""
    weight_size: int | None
    """How many bytes its weights take, those in weight files included."""
    model_count: int
    """How many models the file holds. A dynamic model has one for each compiled subgraph."""
    inputs: list[TensorInfo]
    """The inputs, in the order in which they are fed."""
    outputs: list[TensorInfo]
    """The outputs, in the order in which they are returned."""
    graphs: list[GraphInfo]
    """Every graph, the root first."""
    op_types: dict[str, int]
    """How many ops have each type, the commonest first."""
    gears: Gears | None
    """The input sizes that it was compiled for, if there are several."""
    aipp: list[AippInfo]
    """The image preprocessing that is built into it."""
    precision_mode: str | None
    """The compiler's precision mode, such as `force_fp16`."""
    engines: list[EngineInfo]
    """Which engines run its ops, the busiest first."""
    omitted: list[str]
    """The lists here that may be incomplete, because the file's format leaves them out."""


def summarize(file: AnyModelFile) -> Summary:
    """Return what `geattr info` prints. No weights are read."""
    model, graphs = file.model, list(file.graphs())
    root = model.graph[0] if model.graph else GraphDef()
    ops = [op for graph in graphs for op in graph.op[:]]
    is_compiled = file.format_info.is_compiled
    is_mobile = "hiai_version" in root.attr or bool(file.header and file.header.is_mobile)
    command_line = recorded(model, keys.ATC_CMDLINE) or None
    output_names = recorded(model, keys.ATTR_MODEL_OUT_NODES_NAME) or []
    outputs = model_outputs(root, output_names, is_compiled=is_compiled)
    return Summary(
        format=file.format,
        name=model.name or None,
        chip=recorded(model, keys.SOC_VERSION) or None,
        compiler_version=recorded(model, keys.ATC_VERSION) or None,
        command_line=command_line,
        memory_size=recorded(model, keys.MEMORY_SIZE) or None,  # GE writes 0 until it knows.
        weight_size=_weight_size(file, list(filter(is_constant, ops))),
        model_count=len(file.models),
        inputs=model_inputs(root, is_compiled=is_compiled),
        outputs=outputs,
        graphs=[GraphInfo(graph.name, len(graph.op)) for graph in graphs],
        op_types=count_types([op.type for op in ops]),
        gears=gears_of(root),
        aipp=aipp_of(ops, is_mobile=is_mobile),
        precision_mode=precision_mode_of(root, command_line),
        engines=engines_of(ops),
        omitted=_omitted(file, outputs),
    )


def _omitted(file: AnyModelFile, outputs: list[TensorInfo]) -> list[str]:
    is_omitted = {
        "outputs": not outputs and "GraphDef.output" in file.omissions.fields,
        "graphs": file.omissions.subgraphs,
    }
    return [field for field, applies in is_omitted.items() if applies]


def _weight_size(file: AnyModelFile, constants: list[OpDef]) -> int | None:
    """Return the compiler's total and the weight files, or with no total, all the constants."""
    total = sum(recorded(model, keys.WEIGHT_SIZE) or 0 for model in file.models)
    if not total and (file.external_models or file.omissions.subgraphs):
        return None
    uncounted = filter(is_external, constants) if total else constants
    try:
        return total + sum(file.const_location(op).size for op in uncounted)
    except GeAttrError:
        return None
