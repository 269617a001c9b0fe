"""Measures the quality of a job's result, off the clock."""

import json
import sys

import numpy as np

import clang_dsl


def _run(data, statements):
    return clang_dsl.run(f"data $path; {statements}", path=data)


def objective(data, statements):
    return _run(data, statements).scores["objective"]


def modularity(data, statements):
    return _run(data, statements).scores["modularity"]


def top_height(data, statements):
    return _run(data, statements).linkage[-1, 2]


def boxes(path):
    """The modularity of a DOT file's subgraphs."""
    import networkx as nx
    import pygraphviz

    dot = pygraphviz.AGraph(path)
    return nx.community.modularity(nx.Graph(dot.edges()), [set(box) for box in dot.subgraphs()])


def inertia(data, labels):
    import polars as pl

    x, cluster = pl.read_csv(data).to_numpy(), pl.read_csv(labels)["cluster"].to_numpy()
    return sum(x[cluster == k].var(axis=0).sum() * (cluster == k).sum() for k in np.unique(cluster))


if __name__ == "__main__":
    print(json.dumps({"quality": float(globals()[sys.argv[1]](*sys.argv[2:]))}))
