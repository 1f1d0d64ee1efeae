"""Making a file of a model or a graph that the user built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from geattr._errors import wrong_type
from geattr._files.ownership import Ownership
from geattr._files.schemas import is_model_class
from geattr._files.source import Source
from geattr._files.weights import Weights
from geattr._formats import DEFAULT_FORMAT, Contents, StoredModel
from geattr._generated import keys
from geattr._generated.ge.messages import ModelDef
from geattr._graph import Graph

if TYPE_CHECKING:
    from geattr._generated.ge.messages import GraphDef

# What GE's Graph::SaveToFile records for a model that has not been compiled.
_ZERO_COUNTS = (
    keys.MEMORY_SIZE,
    "p2p_memory_size",
    keys.STREAM_NUM,
    keys.EVENT_NUM,
    keys.LABEL_NUM,
    "weight_size",
)
_TARGET_TYPE = b"MINI"


def wrap(built: object, parent: Source | None) -> Source:
    """Wrap a model or a graph, whose ops may be copies of those of `parent`."""
    model = _model_of(built) if isinstance(built, Graph) else built
    if not is_model_class(cls := type(model)) or not isinstance(model, cls):
        raise wrong_type("a ge.proto.ModelDef or a geattr.Graph", built)
    contents = Contents([StoredModel(model)])
    ownership = Ownership([model])
    if parent is not None:
        ownership.claim_copies(parent.weights.ownership)
        # What the parent's models lack, their copies lack too.
        contents = contents._replace(
            unknowns=parent.contents.unknowns, omissions=parent.contents.omissions
        )
    return Source(DEFAULT_FORMAT, contents, Weights(ownership, contents.omissions))


def _model_of(graph: Graph) -> ModelDef:
    owner = graph._model
    model = ModelDef() if owner is None else type(owner)()
    for each in _with_subgraphs(graph.graph_def, owner):
        model.graph.add().MergeFromString(each.SerializeToString())  # It may be of another schema.
    for key in _ZERO_COUNTS:
        model.attr[key].i = 0
    model.attr[keys.TARGET_TYPE].s = _TARGET_TYPE
    return model


def _with_subgraphs(root: GraphDef, owner: ModelDef | None) -> list[GraphDef]:
    unused = {graph.name: graph for graph in (owner.graph if owner else ()) if graph is not root}
    graphs = [root]
    for graph in graphs:
        names = (name for op in graph.op for name in op.subgraph_name)
        graphs += [unused.pop(name) for name in names if name in unused]
    return graphs
