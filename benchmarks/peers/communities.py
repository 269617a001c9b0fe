"""Boxes around a DOT graph's communities, with networkx and pygraphviz."""

import sys

import networkx
import pygraphviz

source, target = sys.argv[1:]
graph = pygraphviz.AGraph(source)
communities = networkx.community.louvain_communities(networkx.Graph(graph.edges()), seed=0)
for number, community in enumerate(communities):
    graph.add_subgraph(sorted(community), f"cluster_{number}")
graph.write(target)
