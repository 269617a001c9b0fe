from functools import cache

import networkx as nx
import numpy as np
import pytest

from clang_dsl.core.coclustering.hierarchy import Hierarchy


def relevance(pairs, terms):
    return Hierarchy(pairs).spread(np.eye(len(terms)), terms)


@pytest.mark.parametrize("seed", range(10))
def test_relevance_follows_the_definition_with_cycles_and_several_parents(seed):
    terms = list("abcdefghijklmn")
    pairs = [tuple(pair) for pair in np.random.default_rng(seed).choice(terms, (17, 2)).tolist()]
    graph = nx.DiGraph(pairs)
    graph.add_nodes_from(terms)
    upward = nx.condensation(graph)
    depth = cache(lambda node: 1 + max(map(depth, upward[node]), default=0))

    def wu_palmer(a, b):
        common = ({a} | nx.descendants(upward, a)) & ({b} | nx.descendants(upward, b))
        return 2 * max(map(depth, common), default=0) / (depth(a) + depth(b))

    nodes = [upward.graph["mapping"][term] for term in terms[:9]]
    expected = np.array([[wu_palmer(a, b) for b in nodes] for a in nodes])
    assert relevance(pairs, terms[:9]) == pytest.approx(expected)


def test_a_chain_of_thousands():
    pairs = [(str(depth + 1), str(depth)) for depth in range(1, 3000)]
    assert relevance(pairs, ["1000", "3000"])[0, 1] == 0.5


def test_most_specific_drops_ancestors_and_keeps_equals():
    hierarchy = Hierarchy([("cat", "feline"), ("feline", "cat"), ("feline", "animal")])
    assert hierarchy.most_specific(["animal", "cat", "feline", "pet"]) == ["cat", "feline", "pet"]
