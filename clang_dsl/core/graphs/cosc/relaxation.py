"""The tight relaxation of a two-way cut, and RatioDCA (Rangapuram and Hein 2012)."""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.graphs.cosc.problem import FIRST_PENALTY, CutProblem
from clang_dsl.core.graphs.graph import Graph

ROUNDS = 100
CHECKS = 10  # tests for descent in one round
STEPS = 20  # FISTA steps between two such tests
DESCENT = 0.999
PENALTIES = 40
STEP_EDGES = 2000  # a step's fixed cost, in edges


def penalised_splits(
    problem: CutProblem, f: Floats, rng: np.random.Generator, work: float, free_first: bool
) -> Iterator[Ints]:
    """Yield RatioDCA's split at each doubling of the penalty on hard pairs, until none is broken.

    It also stops after visiting `work` edges. With `free_first`, the first penalty is zero.
    """
    checks = max(int(work / STEPS / (len(problem.graph.weights) + STEP_EDGES)), CHECKS)
    penalties = [0.0] * free_first + [FIRST_PENALTY * 2**power for power in range(PENALTIES)]
    for penalty in penalties:
        labels, checks = Relaxation(problem.softened(penalty)).minimise(f, checks)
        yield labels
        if checks <= 0 or not problem.clashes(labels):
            return
        f = labels + rng.uniform(0, 0.01, len(labels))


class Relaxation:
    """The continuous function F(f) whose minimum equals the least cost of a two-way cut.

    It sees only soft cannot-links: `CutProblem.softened` sets the penalty for hard ones.
    """

    def __init__(self, problem: CutProblem) -> None:
        self._graph, self._soft, self._volumes = problem.graph, problem.soft, problem.volumes
        self._cannot = problem.soft.weights.sum() + problem.lost
        self._total = problem.volumes.sum()
        degrees = problem.graph.degrees()
        self._metric = np.maximum(degrees, 1e-3 * degrees.mean() or 1.0)
        self._duals = np.zeros(len(problem.graph.weights))

    def value(self, f: Floats) -> float:
        cut = _variation(self._graph, f) + self._cannot * np.ptp(f) - _variation(self._soft, f)
        spread = (self._volumes * np.abs(self._centred(f))).sum() / 2
        return float(cut / spread) if spread > 0 else np.inf

    def threshold(self, f: Floats) -> tuple[float, Ints]:
        """Sweep cut: the cost and labels of the best threshold on f. The cost is at most F(f)."""
        order = np.argsort(f, kind="stable")
        rank = np.empty_like(order)
        rank[order] = np.arange(len(f))
        cuts = _prefix_cuts(self._graph, rank) + self._cannot - _prefix_cuts(self._soft, rank)
        volumes = self._volumes[order]
        costs = cuts * (1 / np.cumsum(volumes)[:-1] + 1 / np.cumsum(volumes[::-1])[-2::-1])
        best = int(costs.argmin())
        return float(costs[best]), (rank > best).astype(int)

    def minimise(self, f: Floats, checks: int) -> tuple[Ints, int]:
        """Run RatioDCA from f. Return the best split seen, and how many checks are left."""
        best, labels = self.threshold(f)
        ratio = self.value(f)
        for _ in range(ROUNDS):
            if best <= 0 or checks <= 0:
                break
            lower, used = self._descend(f, ratio) if ratio < np.inf else (None, 0)
            checks -= used
            if lower is not None:
                f, ratio = lower, self.value(lower)
                best, labels = min((best, labels), self.threshold(f), key=lambda split: split[0])
            elif best < DESCENT * ratio:
                f, ratio = labels.astype(float), best
            else:
                break
        return labels, checks

    def _centred(self, values: Floats) -> Floats:
        return values - (self._volumes * values).sum() / self._total

    def _descend(self, f: Floats, ratio: float) -> tuple[Floats | None, int]:
        """A vector with a lower F, by FISTA on the dual of the convex part; and the checks used."""
        low, high = self._graph.low, self._graph.high
        pull = ratio / 2 * self._volumes * self._centred(np.sign(self._centred(f)))
        pull += _outflow(self._soft, np.sign(f[self._soft.low] - f[self._soft.high]))
        duals, ahead, pace = self._duals, self._duals, 1.0
        for check in range(1, CHECKS + 1):
            for _ in range(STEPS):
                half = (pull - _outflow(self._graph, ahead)) / (2 * self._metric)
                stepped = ahead + half.take(low) - half.take(high)
                np.minimum(np.maximum(stepped, -1, out=stepped), 1, out=stepped)
                next_pace = (1 + sqrt(1 + 4 * pace**2)) / 2
                ahead = stepped + (pace - 1) / next_pace * (stepped - duals)
                duals, pace = stepped, next_pace
            self._duals = duals
            u = self._narrowed((pull - _outflow(self._graph, duals)) / self._metric)
            if np.ptp(u) <= 1e-9 * ratio:
                return None, check  # the duals prove that nothing lower lies this way
            if self.value(u) < DESCENT * ratio:
                return u / np.ptp(u), check
        return None, CHECKS

    def _narrowed(self, u: Floats) -> Floats:
        """The proximal step for the cannot-links' term in max u − min u: clip both ends of u."""
        if not self._cannot:
            return u
        order = np.argsort(u)
        top = _water_level(u[order[::-1]], self._metric[order[::-1]], self._cannot)
        bottom = -_water_level(-u[order], self._metric[order], self._cannot)
        return np.clip(u, bottom, top) if top > bottom else np.zeros_like(u)


def _water_level(descending: Floats, metric: Floats, mass: float) -> float:
    """The level t at which Σ metric × max(value − t, 0) equals `mass`."""
    return float(((np.cumsum(metric * descending) - mass) / np.cumsum(metric)).max())


def _variation(graph: Graph, f: Floats) -> float:
    return float((graph.weights * np.abs(f[graph.low] - f[graph.high])).sum())


def _outflow(graph: Graph, along: Floats) -> Floats:
    flow = graph.weights * along
    return np.bincount(graph.low, flow, graph.n) - np.bincount(graph.high, flow, graph.n)


def _prefix_cuts(graph: Graph, rank: Ints) -> Floats:
    """The cut after the first 1, 2, … n − 1 vertices in the order of `rank`."""
    outflow = _outflow(graph, np.sign(rank[graph.high] - rank[graph.low]))
    return np.cumsum(np.bincount(rank, outflow))[:-1]
