"""Graphs: walking them, their edges, and their ops' names. Nothing here touches a file."""

from geattr._graph.building import Source
from geattr._graph.edges import (
    CONST_TYPES,
    CONTROL,
    INPUT_TYPES,
    Edge,
    Link,
    Port,
    control_inputs,
    data_inputs,
    links_of,
    parse_port,
    readers_by_name,
)
from geattr._graph.graph import Graph
from geattr._graph.names import OpFinder, names_in
from geattr._graph.pieces import cut_out
from geattr._graph.references import subgraph_positions
from geattr._graph.renaming import rename_in
from geattr._graph.walk import (
    PlacedGraph,
    SelectedOp,
    attributes_in,
    graphs_in,
    is_a,
    listed_graphs,
)

__all__ = [
    "CONST_TYPES",
    "CONTROL",
    "INPUT_TYPES",
    "Edge",
    "Graph",
    "Link",
    "OpFinder",
    "PlacedGraph",
    "Port",
    "SelectedOp",
    "Source",
    "attributes_in",
    "control_inputs",
    "cut_out",
    "data_inputs",
    "graphs_in",
    "is_a",
    "links_of",
    "listed_graphs",
    "names_in",
    "parse_port",
    "readers_by_name",
    "rename_in",
    "subgraph_positions",
]
