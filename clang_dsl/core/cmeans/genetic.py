"""A genetic algorithm for the k-means objective, in which an individual is a set of c centres."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.constrained import Grouping
from clang_dsl.core.cmeans.descent import INNER_RUN, Initialisation, descend
from clang_dsl.core.cmeans.forms import Vectors
from clang_dsl.core.cmeans.hard import fit_from
from clang_dsl.core.cmeans.partition import Partition, nearest
from clang_dsl.core.cmeans.prepare import require_clusters, vectors_of, with_one_blas_thread
from clang_dsl.core.cmeans.search import importance_sample, sample_size, start_for_all
from clang_dsl.core.cmeans.starts import around, draw, drawn, given
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import FirstLabels, Fit, Seeds, Start
from clang_dsl.progress import track

LOCAL_SEARCH = INNER_RUN._replace(rounds=3, refine=False)
ELITE = 2
MUTATION = 0.3
PATIENCE = 10  # generations without gain


@with_one_blas_thread
def genetic(
    space: Space,
    *,
    c: int,
    rng: np.random.Generator,
    init: Start,
    restarts: int,
    rounds: int,
    epsilon: float,
) -> Fit:
    """`restarts` is the size of the population, and `rounds` the most generations."""
    form = whole = vectors_of(space)
    require_clusters(whole, c)
    rows = np.arange(whole.n)
    if whole.n > 4 * sample_size(c):
        rows, mass = importance_sample(whole, whole.norms, 2 * sample_size(c), rng)
        form = whole.take(rows, mass)
    kind = init if isinstance(init, str) else "plusplus"
    starts = [drawn(form, c, kind, rng) for _ in range(restarts)]
    if isinstance(init, Seeds | FirstLabels):
        starts[0] = around(form, whole.centres_of(given(whole, c, init).members))
    population = [_improved(form, start) for start in starts]
    best, generations = _evolve(form, population, rounds, epsilon, rng)
    fit = fit_from(start_for_all(best, rows), Grouping.of(whole), INNER_RUN)
    return fit._replace(rounds=generations, notes=())


def _evolve(
    form: Vectors,
    population: list[Partition],
    rounds: int,
    epsilon: float,
    rng: np.random.Generator,
) -> tuple[Partition, int]:
    population = _ranked(population)
    record, last_gain = population[0].objective, 0
    elite = min(ELITE, max(len(population) - 1, 1))
    for generation in track("generations", range(1, rounds + 1)):
        # Tournament selection: the population is sorted, so the lower index of two wins.
        parents = rng.integers(len(population), size=(max(len(population) - elite, 1), 2, 2))
        children = [_child(form, population[a], population[b], rng) for a, b in parents.min(axis=2)]
        population = _ranked(population[:elite] + children)[: len(population)]
        if population[0].objective < (1 - epsilon) * record:
            record, last_gain = population[0].objective, generation
        if generation - last_gain >= PATIENCE:
            break
    return population[0], generation


def _child(
    form: Vectors, mother: Partition, father: Partition, rng: np.random.Generator
) -> Partition:
    means, others = mother.centres.means, father.centres.means
    others = others[_pairing(means, others)]
    means = np.where(rng.random((len(means), 1)) < 0.5, means, others)
    if rng.random() < MUTATION:
        errors = np.maximum(nearest(form, form.at(means))[1], 0) * form.mass
        means[rng.integers(len(means))] = form.rows(draw(errors, 1, rng))[0]
    elif np.array_equal(means, mother.centres.means):
        return mother
    return _improved(form, around(form, form.at(means)))


def _pairing(left: Floats, right: Floats) -> Ints:
    """Match each row of `left` to a row of `right`, greedily, closest pairs first."""
    gaps = (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T
    partners, free = np.empty(len(left), int), np.arange(len(left))
    while len(free):
        choices = gaps[free].argmin(axis=1)
        mutual = gaps[:, choices].argmin(axis=0) == free
        partners[free[mutual]] = choices[mutual]
        gaps[free[mutual]] = gaps[:, choices[mutual]] = np.inf
        free = free[~mutual]
    return partners


def _improved(form: Vectors, start: Initialisation) -> Partition:
    return descend(form, start, LOCAL_SEARCH).partition


def _ranked(population: list[Partition]) -> list[Partition]:
    return sorted(population, key=lambda partition: partition.objective)
