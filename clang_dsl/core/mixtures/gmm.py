"""`gmm`: the starts of a Gaussian mixture, and the choice of its covariance and of c."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, is_sparse
from clang_dsl.core.cmeans.descent import RunSettings, descend
from clang_dsl.core.cmeans.forms import Vectors
from clang_dsl.core.cmeans.hard import unconverged_note
from clang_dsl.core.cmeans.prepare import require_clusters, vectors_of, with_one_blas_thread
from clang_dsl.core.cmeans.search import best_start
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import Fit
from clang_dsl.core.mixtures.em import FORMS, FULL, TIED, Estimator, Runs, StandardUnits
from clang_dsl.core.mixtures.sphering import least_peaked_axis, sphered
from clang_dsl.errors import CdotError

SAMPLE = 4000  # objects on which the starts compete
SAMPLE_PER_PARAMETER = 4
ROUGH = 1e-3  # the gain at which starts are compared
FINALISTS = 3
WIDEST_MATRIX = 200  # columns, beyond which covariance=auto tries only diagonals
WIDEST_SPHERED = 30  # columns; in more, sphering drowns the groups
START = RunSettings(rounds=6, epsilon=1e-2, refine=False)
MANY = 8  # with this many components, one start is worth a thorough k-means
COLLAPSED = (
    "a component is flat, as it holds too few objects or only one value of a column, so the"
    " likelihood means little; try a lower c, or covariance=spherical"
)


@with_one_blas_thread
def gmm(
    space: Space,
    *,
    c: int,
    rng: np.random.Generator,
    covariance: str,
    restarts: int,
    rounds: int,
    epsilon: float,
) -> Fit:
    if is_sparse(space.points):
        hints = ["put `scale pca components=30` before `cluster`, or use kmeans"]
        raise CdotError("gmm needs dense columns, and this data is sparse", hints=hints)
    require_clusters(vectors_of(space), c)
    points = np.asarray(space.points, float)
    n, s = points.shape
    units, size = StandardUnits.of(points), max(SAMPLE, SAMPLE_PER_PARAMETER * c * (s + 10))
    sample = points if n <= 2 * size else points[_spread_rows(space, c, size, rng)]
    labels = _starts(sample, units, c, restarts, rng)
    trials = []
    for form in estimable(n, s, c) if covariance == "auto" else [covariance]:
        estimator = Estimator(sample, units, form)
        runs = estimator.climb(estimator.started(labels, c), rounds, max(epsilon, ROUGH))
        runs = _best(estimator, runs, FINALISTS)
        if len(runs.rounds) > 1:
            runs = estimator.climb(runs.components, rounds, max(epsilon, ROUGH / 10))
        trials.append((estimator, _best(estimator, runs, 1)))
    estimator, runs = min(trials, key=lambda trial: _rank(trial[0], trial[1], n))
    if sample is not points:
        estimator = Estimator(points, units, estimator.form)
    return as_fit(estimator, estimator.climb(runs.components, rounds, epsilon))


def from_labels(points: Floats, starts: Sequence[Ints], form: str) -> Fit:
    """A rough mixture, from the best of some partitions into equally many clusters."""
    estimator = Estimator(points, StandardUnits.of(points), form)
    runs = estimator.climb(estimator.started(np.array(starts), starts[0].max() + 1), 30, ROUGH)
    return as_fit(estimator, _best(estimator, runs, 1))


def as_fit(estimator: Estimator, run: Runs) -> Fit:
    memberships = estimator.memberships(run.components)
    mixture = estimator.mixture(run.components)
    likelihood, bic = _scores(estimator, run, estimator.n)
    notes = [] if run.settled[0] else [unconverged_note(int(run.rounds[0]))]
    notes += [COLLAPSED] if estimator.collapsed(run.components)[0] else []
    return Fit(
        memberships.argmax(axis=1),
        rounds=int(run.rounds[0]),
        scores={"log_likelihood": likelihood, "bic": bic},
        memberships=memberships,
        centres=mixture.means,
        mixture=mixture,
        used={"covariance": estimator.form},
        notes=tuple(notes),
    )


def _scores(estimator: Estimator, run: Runs, n: int) -> tuple[float, float]:
    """The log-likelihood of n such objects, and the Bayesian information criterion."""
    likelihood = float(n * (run.likelihoods[0] - np.log(estimator.units.spreads).sum()))
    c = run.components.weights.shape[1]
    return likelihood, float(estimator.parameters(c) * np.log(n) - 2 * likelihood)


def _rank(estimator: Estimator, run: Runs, n: int) -> tuple[bool, float]:
    return bool(estimator.collapsed(run.components)[0]), _scores(estimator, run, n)[1]


def _best(estimator: Estimator, runs: Runs, count: int) -> Runs:
    """The likeliest runs that differ. Collapsed ones come last: their likelihood has no bound."""
    order = np.lexsort((-runs.likelihoods, estimator.collapsed(runs.components)))
    differs = abs(np.diff(runs.likelihoods[order], prepend=np.inf)) > 1e-9
    return runs.take(order[differs][:count])


def estimable(n: int, s: int, c: int) -> list[str]:
    """The forms that have at least two objects for each column of a matrix."""
    needs = {FULL: 2 * c * (s + 1), TIED: 2 * s + c}
    return [it for it in FORMS if it not in needs or (n >= needs[it] and s <= WIDEST_MATRIX)]


def _spread_rows(space: Space, c: int, size: int, rng: np.random.Generator) -> Ints:
    """A random sample, with some members of any small, distant group that k-means finds."""
    form = vectors_of(space)
    labels = descend(form, best_start(form, c, None, 2, START, rng), START).partition.labels
    least = 2 * (form.data.shape[1] + 10)
    chances = np.maximum(size / space.n, least / np.bincount(labels))
    return np.flatnonzero(rng.random(space.n) < chances[labels])


def _starts(
    points: Floats, units: StandardUnits, c: int, count: int, rng: np.random.Generator
) -> Ints:
    """Rough k-means partitions. Some are of sphered points, which suits stretched groups."""
    centred = points - units.origin
    forms = [Vectors(centred)] * count
    if count > 2 and centred.shape[1] <= min(len(centred) // 4, WIDEST_SPHERED):
        standard = centred / units.spreads
        forms[2::3] = [Vectors(sphered(standard))] * (count // 3)
        forms[2] = Vectors(least_peaked_axis(standard))
    found = {}
    for attempt, form in enumerate(forms):
        tries = 3 if attempt == 0 and c >= MANY else 1
        start = best_start(form, c, None, tries, START._replace(refine=tries > 1), rng)
        end = descend(form, start, START).partition
        found[f"{end.objective:.10g}"] = end.labels  # equal partitions are run once
    return np.array(list(found.values()))
