"""Graphs: walking them, their edges, and their ops' names. Nothing here touches a file."""

from geattr._graph.walk import PlacedGraph, attributes_in, graphs_in

__all__ = ["PlacedGraph", "attributes_in", "graphs_in"]
