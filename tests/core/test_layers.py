from itertools import permutations

import networkx as nx
import numpy as np
import pytest

from clang_dsl.core.layers.layering import Layering


def random_edges(seed, n, count):
    return np.random.default_rng(seed).integers(n, size=(2, count))


def left_after_the_cut(layering, sources, targets):
    kept = ~layering.is_cut(sources, targets) & (sources != targets)
    graph = nx.empty_graph(layering.arcs.n, nx.DiGraph)
    graph.add_edges_from(zip(sources[kept].tolist(), targets[kept].tolist(), strict=True))
    return graph


@pytest.mark.parametrize(
    ("n", "count"), [(1, 2), (5, 0), (12, 20), (60, 75), (60, 200), (300, 700)]
)
@pytest.mark.parametrize("seed", range(3))
def test_cycles_and_layers_agree_with_networkx(seed, n, count):
    sources, targets = random_edges(seed, n, count)
    layering = Layering(n, sources, targets)
    whole = nx.DiGraph(zip(sources.tolist(), targets.tolist(), strict=True))
    groups = [it for it in nx.strongly_connected_components(whole) if len(it) > 1]
    assert {frozenset(it.tolist()) for it in layering.cycles} == set(map(frozenset, groups))

    left = left_after_the_cut(layering, sources, targets)
    for layer, nodes in enumerate(nx.topological_generations(left.reverse())):
        assert set(layering.layers[nodes]) == {layer}
    arcs = np.c_[layering.arcs.tails, layering.arcs.heads]
    assert all(nx.has_path(left, head, tail) for tail, head in arcs[layering.cut].tolist())
    direct = arcs[~layering.cut & ~layering.implied].tolist()
    assert set(map(tuple, direct)) == set(nx.transitive_reduction(left).edges)


@pytest.mark.parametrize("seed", range(12))
def test_a_small_cut_is_the_least_there_is(seed):
    sources, targets = random_edges(seed, 7, 10 + 4 * seed)
    places = np.array(list(permutations(range(7))))
    least = (places[:, sources] > places[:, targets]).sum(axis=1).min()
    layering = Layering(7, sources, targets)
    assert layering.is_exact
    assert layering.is_cut(sources, targets).sum() == least


def test_planted_upward_edges_are_found_in_a_large_cycle():
    rng = np.random.default_rng(0)
    ends = np.sort(random_edges(1, 60, 3000), axis=0)
    ends[:, :25] = ends[::-1, :25]
    layering = Layering(60, *rng.permutation(60)[ends])
    assert not layering.is_exact
    assert 0 < layering.arcs.counts[layering.cut].sum() <= 25
