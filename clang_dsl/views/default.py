"""The view for a clustering that was given none: one that is readable at page size."""

from __future__ import annotations

from clang_dsl.catalog.entries import Input, Method
from clang_dsl.data.given_tree import GivenTree
from clang_dsl.data.payloads import Edges, Features, Strings
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.series import series_of

MOST_GRAPH_NODES = 700
MOST_GRAPH_EDGES = 5000
MOST_GRAPH_LETTERS = 16_000  # in all the nodes' names, which is about a page of them
MOST_BOXED = 200  # objects that can all be named in boxes
MOST_PANELS = 24  # of lines
MOST_BRANCHES = 40  # clusters that a tree can tell apart


def default_view(clustering: Clustering) -> str:
    dataset, fit, method = clustering.dataset, clustering.fit, clustering.method
    if fit.phylogeny is not None or (dataset.holds(GivenTree) and fit.linkage is None):
        return "tree"
    if clustering.finds_duplicates:
        return "duplicates"
    if fit.column_labels is not None:
        return "bipartite"
    if dataset.holds(Edges):
        fits = (
            dataset.n <= MOST_GRAPH_NODES
            and len(dataset.edges.weights) <= MOST_GRAPH_EDGES
            and sum(map(len, dataset.ids)) <= MOST_GRAPH_LETTERS
        )
        return "clusters" if fits else "summary"
    if _is_a_series(clustering):
        return "lines"
    if fit.linkage is not None:
        if clustering.options.get("l"):
            return "heatmap"
        return "dendrogram" if len(clustering.numbers) <= MOST_BRANCHES else "clusters"
    if fit.memberships is not None:
        return "scatter"
    if dataset.is_sparse or dataset.prose:
        return "summary"
    if dataset.holds(Strings):
        return "clusters"
    is_relational = isinstance(method, Method) and method.takes is Input.RELATION
    if (is_relational or not dataset.holds(Features)) and dataset.n <= MOST_BOXED:
        return "clusters"
    return "scatter"


def _is_a_series(clustering: Clustering) -> bool:
    """With one cluster, or with `l=`, it was a tree or a heat map that the user was after."""
    dataset = clustering.dataset
    is_grouped = 1 < len(clustering.numbers) <= MOST_PANELS and not clustering.options.get("l")
    return is_grouped and dataset.kind != "documents" and series_of(dataset) is not None
