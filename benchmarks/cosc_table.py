"""Prints cosc's mean NCut and ARI under random constraints, beside the values that it must reach.

Usage: python benchmarks/cosc_table.py [--draws N] [DATA ...]. Exits with 1 if a cell falls short.
"""

import argparse
import sys
import time
from typing import NamedTuple

import networkx as nx
import numpy as np
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from clang_dsl.core.constraints.pairs import Pair
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.graphs import spectral
from clang_dsl.core.graphs.cosc import method as cosc
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.neighbours import neighbour_graph

PAIR_COUNTS = (0, 20, 80, 320)
DRAWS = 10
#: NCut and ARI for each number of pairs.
TARGETS = {
    "karate": ((0.2564, 0.77), (0.2721, 0.95), (0.2825, 1.00), (0.2825, 1.00)),
    "moons": ((0.0139, 0.29), (0.0204, 0.93), (0.0244, 0.98), (0.0268, 0.99)),
    "cancer": ((0.0698, 0.79), (0.0746, 0.80), (0.0935, 0.85), (0.1219, 0.95)),
    "iris": ((0.0503, 0.76), (0.0963, 0.82), (0.1320, 0.93), (0.1628, 1.00)),
    "wine": ((0.1901, 0.87), (0.1924, 0.91), (0.1965, 0.94), (0.2076, 0.99)),
    "digits": ((0.1939, 0.81), (0.1973, 0.81), (0.2160, 0.83), (0.2755, 0.86)),
}


class Cell(NamedTuple):
    ncut: float
    ari: float
    violations: float
    seconds: float

    def reaches(self, name: str, pair_count: int) -> bool:
        ncut, ari = TARGETS[name][PAIR_COUNTS.index(pair_count)]
        slack = 0.05 if name == "digits" else 0.03
        return not self.violations and self.ncut <= 1.03 * ncut and self.ari >= ari - slack


def load(name: str) -> tuple[Graph, np.ndarray]:
    """A graph and its known classes."""
    if name == "karate":
        club = nx.karate_club_graph()
        ends = np.array(club.edges).T
        classes = np.array([club.nodes[node]["club"] == "Officer" for node in club], int)
        return Graph.from_edges(len(club), *ends, np.ones(ends.shape[1])), classes
    if name == "moons":
        points, classes = datasets.make_moons(500, noise=0.15, random_state=0)
    else:
        loader = getattr(datasets, "load_breast_cancer" if name == "cancer" else f"load_{name}")
        points, classes = loader(return_X_y=True)
    if name in ("cancer", "wine"):
        points = scale(points)
    return neighbour_graph(PointSpace(points), 10), classes


def draw_pairs(classes: np.ndarray, count: int, seed: int) -> list[Pair]:
    rng = np.random.default_rng(seed)
    pairs: dict[tuple[int, int], Pair] = {}
    while len(pairs) < count:
        a, b = sorted(rng.integers(len(classes), size=2).tolist())
        if a != b:
            pairs[a, b] = Pair(a, b, bool(classes[a] == classes[b]))
    return list(pairs.values())


def measure(graph: Graph, classes: np.ndarray, pair_count: int, draws: int = DRAWS) -> Cell:
    runs = []
    for seed in range(draws):
        pairs = draw_pairs(classes, pair_count, seed)
        options = {"c": len(set(classes)), "balance": "normalized", "restarts": 10, "pairs": pairs}
        start = time.perf_counter()
        fit = cosc.fit(graph, rng=np.random.default_rng(seed), **options)
        seconds = time.perf_counter() - start
        ari = adjusted_rand_score(classes, fit.labels)
        runs.append((fit.scores["ncut"], ari, fit.scores["violations"], seconds))
    return Cell(*np.mean(runs, axis=0))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="DATA", default=list(TARGETS))
    parser.add_argument("--draws", type=int, default=DRAWS, help="the targets are means of 10")
    arguments = parser.parse_args()
    header = ["Data", "Edges", *(f"{count} pairs" for count in PAIR_COUNTS), "spectral"]
    print("|", " | ".join(header), "|\n|" + " --- |" * len(header))
    reached = True
    for name in arguments.names:
        graph, classes = load(name)
        row = [name, str(len(graph.weights))]
        for count, (ncut, ari) in zip(PAIR_COUNTS, TARGETS[name], strict=True):
            cell = measure(graph, classes, count, arguments.draws)
            reached &= cell.reaches(name, count)
            row.append(
                f"{cell.ncut:.4f}/{cell.ari:.2f} ({ncut:.4f}/{ari:.2f}), {cell.seconds:.2f} s"
                + ("" if cell.reaches(name, count) else " MISSED")
            )
        plain = spectral.fit(graph, rng=np.random.default_rng(0), c=len(set(classes)), restarts=10)
        row.append(f"{plain.scores['ncut']:.4f}/{adjusted_rand_score(classes, plain.labels):.2f}")
        print("|", " | ".join(row), "|", flush=True)
    return 0 if reached else 1


if __name__ == "__main__":
    sys.exit(main())
