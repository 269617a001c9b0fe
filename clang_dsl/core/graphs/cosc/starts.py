"""First partitions for a cut into many clusters. They may still break hard constraints."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from functools import partial
from itertools import islice

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.graphs.cosc.multilevel import resplit
from clang_dsl.core.graphs.cosc.problem import FIRST_PENALTY, CutProblem
from clang_dsl.core.graphs.cosc.relaxation import penalised_splits
from clang_dsl.core.graphs.eigenvectors import embedding
from clang_dsl.core.graphs.graph import Graph
from clang_dsl.core.graphs.quality import outer_degrees
from clang_dsl.core.graphs.spectral import normalised_kmeans

SPARE_VECTORS = 10
PENALTIES = 6
WORK = 1e8  # edges that RatioDCA may visit, shared among the clusters


class Starts:
    """Makes starts of several kinds in turn, since each kind fails on different graphs."""

    def __init__(self, problem: CutProblem, c: int, rng: np.random.Generator) -> None:
        self._problem, self._c, self._rng = problem, c, rng
        count = min(c + min(c, SPARE_VECTORS), problem.graph.n)
        self._vectors = embedding(problem.graph, count, rng)

    def make(self, index: int) -> Ints:
        if index == 0:
            return self._by_splitting(self._relaxed)
        if index == 1:
            return normalised_kmeans(self._vectors[:, : self._c], self._rng, 1)
        penalty = FIRST_PENALTY * 2 ** self._rng.integers(PENALTIES)
        if index % 2:
            return self._by_merging(self._problem.softened(penalty))
        return self._by_splitting(partial(self._searched, penalty=penalty))

    def _relaxed(self, part: CutProblem, clusters: int) -> Ints:
        """Bisect by RatioDCA, until at least 2 / `clusters` of the hard cannot-links are cut."""
        allowed = len(part.hard.weights) * (clusters - 2) / clusters
        f = embedding(part.graph, 2, self._rng)[:, 1]
        for labels in islice(
            penalised_splits(part, f, self._rng, WORK / self._c, False), PENALTIES
        ):
            if part.clashes(labels) <= allowed:
                break
        return labels

    def _searched(self, part: CutProblem, clusters: int, penalty: float) -> Ints:
        whole = np.zeros(part.graph.n, int)
        return resplit(
            part.softened(penalty * 2 / clusters), whole, (0, 1), self._rng, from_scratch=True
        )

    def _by_splitting(self, split: Callable[[CutProblem, int], Ints]) -> Ints:
        """Recursive bisection: split the cluster that is cheapest to split, until there are c."""
        problem, c = self._problem, self._c
        labels = np.zeros(problem.graph.n, int)
        offers: list[tuple[float, int, Ints]] = []
        changed = [0]
        for new in range(1, c):
            for cluster in changed:
                inside = labels == cluster
                if inside.sum() > 1:
                    part = problem.among(inside)
                    halves = split(part, c - new + 1)
                    outside = outer_degrees(problem.graph, inside)[inside]
                    change = self._split_cost(part.softened(FIRST_PENALTY), outside, halves)
                    heapq.heappush(offers, (change, cluster, np.flatnonzero(inside)[halves == 1]))
            _, cluster, leaving = heapq.heappop(offers)
            labels[leaving], changed = new, [cluster, new]
        return labels

    def _split_cost(self, part: CutProblem, outside: Floats, halves: Ints) -> float:
        cuts = np.bincount(halves, outside + outer_degrees(part.graph, halves))
        volumes = np.bincount(halves, part.volumes)
        mended = part.soft.weights.sum() - part.broken(halves)
        return (cuts / volumes).sum() - outside.sum() / volumes.sum() - self._charge() * mended

    def _by_merging(self, problem: CutProblem) -> Ints:
        """Make more than c spectral clusters, then merge the cheapest pair until c remain."""
        most = self._vectors.shape[1]
        count = int(self._rng.integers(self._c + 1, most + 1))
        pieces = normalised_kmeans(self._vectors[:, :count], self._rng, 1)
        edges, soft = (links.merged(pieces, count) for links in (problem.graph, problem.soft))
        volumes = np.bincount(pieces, problem.volumes)
        while count > self._c:
            cuts = edges.degrees()
            joined = (cuts[:, None] + cuts - 2 * _square(edges)) / (volumes[:, None] + volumes)
            change = joined - np.add.outer(cuts / volumes, cuts / volumes)
            change += self._charge() * _square(soft) + np.diag(np.full(count, np.inf))
            kept, gone = sorted(divmod(int(change.argmin()), count))
            count -= 1
            parent = np.insert(np.arange(count), gone, kept)
            edges, soft = edges.merged(parent, count), soft.merged(parent, count)
            pieces, volumes = parent[pieces], np.bincount(parent, volumes)
        return pieces

    def _charge(self) -> float:
        """What a broken soft pair of weight 1 costs, if the clusters come out equally large."""
        return 2 * self._c / self._problem.volumes.sum()


def _square(graph: Graph) -> Floats:
    matrix = np.zeros((graph.n, graph.n))
    matrix[graph.low, graph.high] = matrix[graph.high, graph.low] = graph.weights
    return matrix
