"""Initialisations for c-means: k-means++, random labels, or the user's own."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.descent import Initialisation
from clang_dsl.core.cmeans.forms import Centres, Form, Members
from clang_dsl.core.cmeans.partition import fill_empty, nearest
from clang_dsl.core.fit import FirstLabels, Seeds
from clang_dsl.errors import CdotError, RowError, counted


def drawn(form: Form, c: int, kind: str, rng: np.random.Generator) -> Initialisation:
    """A `plusplus` or a `random` start."""
    if kind == "random":
        return labelled(form, rng.permutation(form.n) % c, c)
    return at_objects(plusplus(form, c, rng))


def given(
    form: Form, c: int, init: Seeds | FirstLabels, groups: Ints | None = None
) -> Initialisation:
    """The start from `init=`. A must-link group takes the label of its first member."""
    if isinstance(init, Seeds):
        rows = checked_seeds(init, c)
        return at_objects(rows if groups is None else groups[rows])
    labels = checked_labels(init, c)
    if groups is not None:
        labels = labels[np.unique(groups, return_index=True)[1]]
        fill_empty(labels, c, lambda: -form.mass)
    return labelled(form, labels, c)


def labelled(form: Form, labels: Ints, c: int) -> Initialisation:
    return Initialisation(form.everyone(labels, c), labelled=True)


def around(form: Form, centres: Centres) -> Initialisation:
    """A start that labels each object by the nearest of these centres."""
    labels, own, _ = nearest(form, centres)
    fill_empty(labels, len(centres.means), lambda: own)
    return labelled(form, labels, len(centres.means))


def at_objects(rows: Ints) -> Initialisation:
    return Initialisation(Members(rows, np.arange(len(rows)), np.ones(len(rows)), len(rows)))


def plusplus(form: Form, c: int, rng: np.random.Generator) -> Ints:
    """Greedy k-means++: each centre is the best of a few objects drawn far from the others."""
    trials = 2 + int(np.log(c))
    rows = np.empty(c, int)
    closest = np.full(form.n, np.inf, form.precision)
    mass = form.mass.astype(closest.dtype)
    candidates = draw(form.mass, 1, rng)
    for centre in range(c):
        distances = form.distances(form.at_objects(candidates))
        np.minimum(distances, closest, out=distances)
        best = np.einsum("ik,k->i", distances, mass).argmin()
        rows[centre], closest = candidates[best], np.maximum(distances[best], 0)
        candidates = draw(closest * form.mass, trials, rng)
    return rows


def draw(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Indices drawn in proportion to their weights, or uniformly if all are zero."""
    totals = weights.cumsum()
    if not totals[-1] > 0:
        return rng.integers(len(weights), size=count)
    return np.minimum(totals.searchsorted(rng.random(count) * totals[-1], "right"), len(totals) - 1)


def checked_seeds(init: Seeds, c: int) -> Ints:
    rows = np.asarray(init.rows, int)
    _require_count(len(rows), "first centre", c)
    if len(set(rows.tolist())) < c:
        raise RowError([int(np.bincount(rows).argmax())], "named more than once in init")
    return rows


def checked_labels(init: FirstLabels, c: int) -> Ints:
    found, labels = np.unique(init.labels, return_inverse=True)
    _require_count(len(found), "different label", c)
    return labels


def _require_count(count: int, noun: str, c: int) -> None:
    if count != c:
        raise CdotError(
            f"init gives {counted(count, noun)}, and c is {c}",
            hints=[f"use c={count}, or give {c}"],
        )
