from itertools import combinations

import numpy as np
import pytest

from clang_dsl.core.constraints import colouring
from clang_dsl.core.constraints.groups import hard_groups
from clang_dsl.core.constraints.pairs import Conflict, Pair
from clang_dsl.errors import CdotError
from tests.core.graph_cases import labellings, random_pairs


def must(a, b):
    return Pair(a, b, True)


def cannot(a, b):
    return Pair(a, b, False)


def conflict(n, pairs, c):
    with pytest.raises(Conflict) as caught:
        hard_groups(n, pairs, c)
    return caught.value


def test_must_links_merge_and_soft_pairs_are_ignored():
    pairs = [must(3, 1), must(1, 4), cannot(4, 0), cannot(0, 3), Pair(0, 2, True, 2.0)]
    groups = hard_groups(5, pairs, 2)
    assert (groups.of.tolist(), groups.count) == ([0, 1, 2, 1, 1], 3)
    assert groups.apart.tolist() == [[0, 1]]


def test_a_contradiction_shows_the_chain_in_order():
    assert conflict(3, [cannot(0, 2), must(1, 2), must(0, 1)], 2).culprits == [2, 1, 0]


def test_a_contradiction_shows_the_shortest_chain():
    pairs = [*(must(i, i + 1) for i in range(8)), cannot(0, 8), cannot(3, 5)]
    assert conflict(12, pairs, 2).culprits == [3, 4, 9]


def test_an_object_is_not_apart_from_itself():
    error = conflict(3, [must(2, 2), cannot(1, 1)], 2)
    assert "itself" in error.message
    assert error.culprits == [1]


def test_two_clusters_fail_on_the_shortest_odd_cycle():
    ring = [cannot(i, (i + 1) % 7) for i in range(7)]
    error = conflict(8, [*ring, must(0, 7), cannot(7, 2)], 2)
    assert sorted(error.culprits) == [0, 1, 7, 8]
    assert "c=3 would work" in error.hints


def test_a_long_list_of_cannot_links_names_the_c_that_fits():
    error = conflict(40, [cannot(a, b) for a, b in combinations(range(30), 2)], 5)
    assert len(error.culprits) == 15
    assert "c=30 would work" in error.hints


def test_a_conflict_need_not_be_a_clique():
    wheel = [*(cannot(i, (i + 1) % 5) for i in range(5)), *(cannot(i, 5) for i in range(5))]
    beside = [cannot(6, 0), cannot(6, 2), cannot(6, 3)]
    pairs = wheel + beside
    culprits = [pairs[place] for place in conflict(7, pairs, 3).culprits]
    assert len(culprits) <= 11
    assert not len(labellings(7, 3, culprits))


def test_too_few_groups():
    error = conflict(4, [must(0, 1), must(1, 2), must(0, 2)], 3)
    assert "2 groups" in error.message
    assert len(error.culprits) == 2


def test_more_clusters_than_objects_is_no_fault_of_the_constraints():
    with pytest.raises(CdotError, match="5 clusters from 3 objects") as caught:
        hard_groups(3, [], 5)
    assert not isinstance(caught.value, Conflict)


@pytest.mark.parametrize("c", [1, 2, 3])
def test_verdicts_agree_with_brute_force(c):
    rng = np.random.default_rng(c)
    verdicts = set()
    for _ in range(150):
        pairs = random_pairs(7, rng.integers(7 * c), rng, together=0.15)
        usable = [row for row in labellings(7, c, pairs) if len(set(row)) == c]
        verdicts.add(bool(usable))
        if usable:
            assert hard_groups(7, pairs, c).count >= c
        else:
            culprits = [pairs[place] for place in conflict(7, pairs, c).culprits]
            assert all(len(set(row)) < c for row in labellings(7, c, culprits))
    assert verdicts == {True, False}


@pytest.mark.parametrize(("c", "share"), [(2, 1.0), (3, 0.85), (4, 0.7)])
def test_colouring_is_feasible_and_cheap(c, share):
    rng = np.random.default_rng(c)
    cheapest = []
    for _ in range(100):
        classes = rng.integers(c, size=7)
        pairs = [p for p in random_pairs(7, 4 * c, rng, 0) if classes[p.a] != classes[p.b]]
        costs = rng.random((7, c))
        labels = hard_groups(7, pairs, c).colour(costs)
        assert all(labels[pair.a] != labels[pair.b] for pair in pairs)
        least = costs[np.arange(7), labellings(7, c, pairs)].sum(axis=1).min()
        cheapest.append(costs[np.arange(7), labels].sum() < least + 1e-12)
    assert np.mean(cheapest) >= share


@pytest.mark.parametrize("value", [0.0, np.inf, np.nan])
def test_colouring_takes_any_costs(value):
    groups = hard_groups(3, [cannot(a, b) for a, b in combinations(range(3), 2)], 3)
    assert sorted(groups.colour(np.full((3, 3), value))) == [0, 1, 2]


def test_tabu_search_colours_what_backtracking_gives_up_on():
    rng = np.random.default_rng(0)
    edges = {(a, b) for a, b in rng.integers(200, size=(5000, 2)).tolist() if a % 5 < b % 5}
    neighbours = colouring.neighbours_of(edges)
    with pytest.raises(colouring.Undecided):
        colouring.backtrack(neighbours, colouring.peel(neighbours, 5)[1][0], 5, 2000)
    colours = colouring.any_colouring(neighbours, 5, 2000)
    assert all(colours[a] != colours[b] for a, b in edges)


def test_a_search_that_gives_up_says_so(monkeypatch):
    def hasty(neighbours, c):
        return colouring.any_colouring(neighbours, c, steps=1)

    monkeypatch.setattr("clang_dsl.core.constraints.groups.any_colouring", hasty)
    ends = np.random.default_rng(0).integers(60, size=(300, 2)).tolist()
    assert "could not decide" in conflict(60, [cannot(a, b) for a, b in ends if a != b], 4).message
