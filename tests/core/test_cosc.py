import subprocess
import sys

import numpy as np
import pytest

from benchmarks import cosc_table
from clang_dsl.core.constraints.groups import hard_groups
from clang_dsl.core.constraints.pairs import Conflict, Pair
from clang_dsl.core.graphs.cosc import method as cosc
from clang_dsl.core.graphs.cosc.problem import CutProblem
from clang_dsl.core.graphs.cosc.relaxation import Relaxation
from tests.core.graph_cases import (
    cut_costs,
    graph_of,
    labellings,
    planted,
    random_connected,
    random_pairs,
    sets,
)

pytestmark = pytest.mark.filterwarnings("error")

WEB, AUTH, CART, STOCK, PAY, LEDGER, USERS = range(7)
SERVICES = graph_of(
    7, [(WEB, AUTH), (WEB, CART), (CART, STOCK), (CART, PAY), (PAY, LEDGER), (AUTH, USERS)]
)


def cut(graph, c, pairs=(), balance="normalized"):
    rng = np.random.default_rng(0)
    return cosc.fit(graph, rng=rng, c=c, balance=balance, restarts=10, pairs=pairs)


def problem_of(graph, pairs):
    return CutProblem.build(graph, None, pairs, hard_groups(graph.n, pairs, 2))


def test_the_relaxation_on_a_path():
    problem = problem_of(graph_of(4, [(0, 1), (1, 2), (2, 3)]), [Pair(0, 1, False)])
    relaxation, f = Relaxation(problem.softened(1.0)), np.array([0.0, 1, 3, 4])
    cost, labels = relaxation.threshold(f)
    assert relaxation.value(f) * problem.unit == pytest.approx(1.75)
    assert cost * problem.unit == pytest.approx(1.2)
    assert labels.tolist() == [0, 1, 1, 1]


def test_the_relaxation_is_tight_and_ratio_dca_descends():
    rng = np.random.default_rng(0)
    optimal = 0
    for _ in range(30):
        graph = random_connected(9, rng)
        pairs = [pair._replace(weight=0.3) for pair in random_pairs(9, 3, rng)]
        problem, f = problem_of(graph, pairs), rng.normal(size=9)
        relaxation = Relaxation(problem)
        cost, labels = relaxation.threshold(f)
        assert cost <= relaxation.value(f) + 1e-12
        assert relaxation.value(labels.astype(float)) == pytest.approx(cost)
        assert cut_costs(graph, labels[None], 2, pairs)[0] == pytest.approx(cost * problem.unit)
        reached = problem.cost(relaxation.minimise(f, 1000)[0], 2)
        assert reached <= cost + 1e-12
        least = cut_costs(graph, labellings(9, 2), 2, pairs).min()
        optimal += reached * problem.unit < least + 1e-9
    assert optimal >= 10  # a random order alone finds the optimum about once in thirty


@pytest.mark.parametrize(
    ("pairs", "side", "ncut", "violations"),
    [
        ([], {WEB, AUTH, USERS}, 12 / 35, 0),
        ([Pair(CART, PAY, False)], {PAY, LEDGER}, 4 / 9, 0),
        ([Pair(CART, PAY, False, 0.30)], {PAY, LEDGER}, 4 / 9, 0),
        ([Pair(CART, PAY, False, 0.29)], {WEB, AUTH, USERS}, 12 / 35, 1),
        ([Pair(CART, PAY, False, 1e300)], {PAY, LEDGER}, 4 / 9, 0),
    ],
)
def test_services(pairs, side, ncut, violations):
    fit = cut(SERVICES, 2, pairs)
    assert side in sets(fit.labels)
    assert fit.scores["ncut"] == pytest.approx(ncut)
    assert fit.scores["violations"] == violations


@pytest.mark.parametrize(
    ("c", "largest", "mixed", "cases", "misses"),
    [(2, 12, False, 30, 0), (3, 9, False, 25, 1), (2, 10, True, 15, 0), (3, 8, True, 20, 1)],
)
def test_the_optimum_of_small_graphs(c, largest, mixed, cases, misses):
    """`mixed` adds soft pairs and vertex weights."""
    rng = np.random.default_rng(c)
    missed = []
    while len(missed) < cases:
        n = int(rng.integers(5, largest + 1))
        graph, pairs = random_connected(n, rng), random_pairs(n, rng.integers(n), rng)
        sizes = rng.uniform(0.2, 5, n) if mixed else None
        if mixed:
            pairs[1:] = [pair._replace(weight=rng.uniform(0.1, 2)) for pair in pairs[1:]]
        try:
            fit = cut(graph, c, pairs, sizes if mixed else "normalized")
        except Conflict:
            continue
        feasible = labellings(n, c, pairs)
        assert (feasible == fit.labels).all(axis=1).any()
        assert fit.objective == pytest.approx(cut_costs(graph, fit.labels[None], c, pairs, sizes))
        missed.append(fit.objective > cut_costs(graph, feasible, c, pairs, sizes).min() + 1e-9)
    assert sum(missed) <= misses


@pytest.mark.parametrize(("name", "pairs"), [("karate", 20), ("karate", 80), ("iris", 320)])
def test_cells_of_the_table(name, pairs):
    assert cosc_table.measure(*cosc_table.load(name), pairs).reaches(name, pairs)


@pytest.mark.parametrize("name", ["karate", "moons", "cancer", "wine"])
def test_unconstrained_cells_of_the_table(name):
    assert cosc_table.measure(*cosc_table.load(name), 0, draws=1).reaches(name, 0)


def test_ratio_cut_counts_members():
    fit = cut(SERVICES, 2, balance="ratio")
    assert fit.objective == pytest.approx(1 / 3 + 1 / 4)


def test_constraints_against_the_graph_still_hold():
    graph, _ = planted(4, 15, 0.6, 0.02)
    rng = np.random.default_rng(0)
    classes = rng.integers(4, size=graph.n)
    pairs = cosc_table.draw_pairs(classes, 120, seed=0)
    fit = cut(graph, 4, pairs)
    assert all((fit.labels[pair.a] == fit.labels[pair.b]) == pair.together for pair in pairs)
    assert len(sets(fit.labels)) == 4


@pytest.mark.parametrize("c", [2, 3])
def test_constraints_reach_nodes_without_edges(c):
    pairs = [Pair(0, 1, False), Pair(1, 2, True), Pair(3, 4, False), Pair(4, 0, True, 1.0)]
    fit = cut(graph_of(6, []), c, pairs)
    assert fit.scores["violations"] == 0
    assert len(sets(fit.labels)) == c


def test_a_small_cut_does_not_import_scipy():
    code = """
import sys, numpy as np
from clang_dsl.core.graphs import leiden
from clang_dsl.core.graphs.cosc import method as cosc
from clang_dsl.core.graphs.graph import Graph
graph, rng = Graph(9, np.arange(8), np.arange(1, 9), np.ones(8)), np.random.default_rng(0)
leiden.fit(graph, rng=rng, resolution=1.0, restarts=None, hubs="none")
for c in 2, 3:
    cosc.fit(graph, rng=rng, c=c, balance="normalized", restarts=4)
print("scipy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
