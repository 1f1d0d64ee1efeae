"""Making a file of a model or a graph that the user built."""

from __future__ import annotations

from google.protobuf.message import Message

from geattr._errors import KindError
from geattr._files.ownership import Ownership
from geattr._files.source import Source
from geattr._files.weights import Weights
from geattr._formats import DEFAULT_FORMAT, Contents, StoredModel
from geattr._generated import keys
from geattr._generated.ge.messages import ModelDef
from geattr._graph import Graph, is_a, subgraph_positions

# What GE's Graph::SaveToFile records for a model that has not been compiled.
_ZERO_COUNTS = (
    keys.MEMORY_SIZE,
    "p2p_memory_size",
    keys.STREAM_NUM,
    keys.EVENT_NUM,
    keys.LABEL_NUM,
    keys.WEIGHT_SIZE,
)
_TARGET_TYPE = b"MINI"


def wrap(built: object, parent: Source | None) -> Source:
    """Wrap a model or a graph, whose ops may be copies of those of `parent`."""
    model = _model_of(built) if isinstance(built, Graph) else built
    if not is_a(model, ModelDef):
        found = built.DESCRIPTOR.full_name if isinstance(built, Message) else type(built).__name__
        raise KindError(f"expected a ge.proto.ModelDef or a geattr.Graph, found {found}")
    contents = Contents([StoredModel(model)])
    ownership = Ownership([model])
    if parent is not None:
        ownership.claim_copies(parent.weights.ownership)
        # A copy lacks the same fields as the file that it was copied from.
        contents = contents._replace(
            unknowns=parent.contents.unknowns, omissions=parent.contents.omissions
        )
    return Source(DEFAULT_FORMAT, contents, Weights(ownership, contents.omissions))


def _model_of(graph: Graph) -> ModelDef:
    graphs = [graph.graph_def]
    if (owner := graph.model) is not None:
        called = (owner.graph[n] for n in subgraph_positions(owner, graph.graph_def.op))
        graphs += [each for each in called if each is not graph.graph_def]
    model = ModelDef() if owner is None else type(owner)()
    for each in graphs:
        model.graph.add().MergeFromString(each.SerializeToString())  # It may be of another schema.
    for key in _ZERO_COUNTS:
        model.attr[key].i = 0
    model.attr[keys.TARGET_TYPE].s = _TARGET_TYPE
    return model
