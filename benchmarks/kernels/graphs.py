"""Graphs, and tables of counts."""

import numpy as np
from inputs import blobs, counts, dot, real
from kernels import ari

from clang_dsl import run
from clang_dsl.core.distances.vectors import euclidean
from clang_dsl.core.graphs.neighbours import neighbour_graph


def gpcc(who, size):
    matrix, truth = counts(int(20_000 * size), int(10_000 * size), int(1e6 * size))
    if who == "cdot":
        return lambda: run("data $x; cluster gpcc c=8", x=matrix).labels, ari(truth)
    from sklearn.cluster import SpectralCoclustering

    return lambda: SpectralCoclustering(8, random_state=0).fit(matrix).row_labels_, ari(truth)


def parse(who, size):
    text = dot(int(4_000 * size))
    if who == "cdot":
        return lambda: run(text), lambda result: len(result.state.written.edges)
    import pydot

    return lambda: pydot.graph_from_dot_data(text), lambda graphs: len(graphs[0].get_edges())


def _faiss_neighbours(x):
    import faiss

    index = faiss.IndexHNSWFlat(x.shape[1], 16)
    index.add(x.astype(np.float32))
    found = index.search(x.astype(np.float32), 11)[1]
    return np.arange(len(x)).repeat(11), found.ravel()


def leiden(who, size):
    x, truth = blobs(int(100_000 * size), 50, groups=10)

    def work():
        if who == "cdot":
            return run("data $x; cluster leiden", x=x).labels
        import igraph

        edges = np.column_stack(_faiss_neighbours(x))
        graph = igraph.Graph(len(x), edges[edges[:, 1] >= 0]).simplify()
        return graph.community_leiden("modularity").membership

    return work, ari(truth)


def _neighbours(who, x):
    """The quality is the share of the ten nearest that the graph joins, for 1,000 of the rows."""

    def work():
        if who != "cdot":
            return _faiss_neighbours(x)
        graph = neighbour_graph(euclidean(x), 10)
        return graph.low, graph.high

    def recall(edges):
        from sklearn.neighbors import NearestNeighbors

        rows, (a, b) = np.random.default_rng(1).choice(len(x), 1000), edges
        true = NearestNeighbors(n_neighbors=11, algorithm="brute").fit(x).kneighbors(x[rows])[1]
        wanted = (rows[:, None] * len(x) + true)[true != rows[:, None]]
        return np.isin(wanted, np.append(a * len(x) + b, b * len(x) + a)).mean()

    return work, recall


def neighbours(who, size):
    return _neighbours(who, blobs(int(100_000 * size), 50, groups=10)[0])


def neighbours_flights(who, size):
    return _neighbours(who, real("timetable", size / 2))
