"""The search for the best start: restarts, relocated centres, and samples of large data."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.descent import Opening, Rules, State, descend
from clang_dsl.core.cmeans.forms import Form, Members
from clang_dsl.core.cmeans.partition import Partition, nearest, rivals
from clang_dsl.core.cmeans.starts import around, draw, drawn, labelled
from clang_dsl.progress import track

SAMPLE = 2000  # objects on which restarts compete
SAMPLE_PER_CLUSTER = 20
WIDER_SAMPLE = 8  # times as many, on which the winner is improved
TINY = 500  # objects; on more, random labels are a slow and poor start
ROUGH = 1e-4  # the relative gain at which a trial has shown its worth
BETTER = 1 - 1e-9
MOST_RELOCATED = 5


class Found(NamedTuple):
    opening: Opening
    end: State


def sample_size(c: int) -> int:
    return max(SAMPLE, SAMPLE_PER_CLUSTER * c)


def is_large(form: Form, c: int) -> bool:
    """Whether only the last rounds see every object."""
    return form.n > 2 * WIDER_SAMPLE * sample_size(c)


def best_opening(
    form: Form, c: int, init: str | None, restarts: int, rules: Rules, rng: np.random.Generator
) -> Opening:
    """The start that ends lowest, of those tried."""
    if c == 1:
        return drawn(form, c, "random", rng)
    if restarts == 1 and not is_large(form, c):
        return drawn(form, c, init or "plusplus", rng)
    size = sample_size(c)
    trial = rules
    if form.n > TINY:
        trial = rules._replace(epsilon=max(rules.epsilon, ROUGH), refine=False)
    tries = restarts - 1 if rules.refine else 0
    if form.n <= 2 * size:
        return _relocate(_restart(form, c, init, restarts, trial, rng), tries, trial, rng).opening

    free = trial._replace(apart=None)
    rows = np.sort(rng.choice(form.n, size, replace=False))
    found = _restart(form.take(rows, form.mass[rows]), c, init, restarts, free, rng)
    opening = lifted(found.end.partition, rows)
    if not is_large(form, c):
        return _relocate(Found(opening, descend(form, opening, trial)), tries, trial, rng).opening

    centres = form.centres_of(opening.members)
    rows, mass = telling_sample(form, nearest(form, centres)[1], WIDER_SAMPLE * size, rng)
    sample = form.take(rows, mass)
    opening = around(sample, form.among(centres, rows))
    found = _relocate(Found(opening, descend(sample, opening, free)), tries, free, rng)
    return lifted(found.end.partition, rows)


def telling_sample(
    form: Form, errors: Floats, size: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """Rows and their masses. Objects with large errors are likelier, so a rare group shows."""
    errors = np.maximum(errors, 0) * form.mass
    chances = form.mass / form.mass.sum() + errors / (errors.sum() or 1)
    chances *= size / chances.sum()
    rows = np.flatnonzero(rng.random(form.n) < chances)
    return rows, form.mass[rows] / np.minimum(chances[rows], 1)


def lifted(partition: Partition, rows: Ints) -> Opening:
    """A start for all the objects, from where a sample of them ended."""
    return Opening(partition.members._replace(rows=rows))


def _restart(
    form: Form, c: int, init: str | None, restarts: int, rules: Rules, rng: np.random.Generator
) -> Found:
    best = None
    for attempt in track("restarts", range(restarts)):
        if init is None and attempt % 2 and form.n <= TINY and rules.refine:
            opening = drawn(form, c, "random", rng)._replace(exchange_only=True)
        else:
            opening = drawn(form, c, init or "plusplus", rng)
        end = descend(form, opening, rules)
        if best is None or end.objective < BETTER * best.end.objective:
            best = Found(opening, end)
    assert best is not None
    return best


def _relocate(best: Found, tries: int, rules: Rules, rng: np.random.Generator) -> Found:
    """Split the loosest clusters and drop as many of the least useful, while that helps.

    Restarts seldom put one centre in each of many groups; this does (after Fritzke 2020).
    """
    form, c = best.end.partition.form, best.end.partition.c
    count = min(MOST_RELOCATED, c - 1, form.n - c)
    rough = rules._replace(epsilon=max(rules.epsilon, 10 * ROUGH), refine=False, apart=None)
    for _ in track("relocating centres", range(tries * -(-c // 20))):
        if count < 1 or best.end.objective <= 0:
            break
        grown = _split(best.end.partition, count, rng)
        opening = _dropped(descend(form, grown, rough).partition, c)
        end = descend(form, opening, rules)
        if end.objective > (1 - ROUGH) * best.end.objective:
            count -= 1
        if end.objective < BETTER * best.end.objective:
            best = Found(opening, end)
    return best


def _split(partition: Partition, count: int, rng: np.random.Generator) -> Opening:
    """Halve up to `count` loose clusters, each between two members that lie far apart."""
    form, labels, c = partition.form, partition.labels.copy(), partition.c
    errors = np.maximum(rivals(form, partition.centres, labels).own, 0) * form.mass
    looseness = np.bincount(labels, errors, c) * rng.uniform(0.5, 1, c)
    for cluster in np.argsort(-looseness)[:count]:
        rows = np.flatnonzero(labels == cluster)
        first = rows[draw(errors[rows], 1, rng)]
        to_first = np.maximum(form.distances(form.at_objects(first), rows)[0], 0)
        second = rows[draw(to_first * form.mass[rows], 1, rng)]
        leaving = rows[form.distances(form.at_objects(second), rows)[0] < to_first]
        if 0 < len(leaving) < len(rows):
            labels[leaving] = c
            c += 1
    return labelled(form, labels, c)


def _dropped(partition: Partition, c: int) -> Opening:
    """Keep c centres. Those dropped are the least missed, but never one and its stand-in."""
    form, labels = partition.form, partition.labels
    own, other, rival = rivals(form, partition.centres, labels)
    missed = np.bincount(labels, (other - own) * form.mass, partition.c)
    kept = np.ones(partition.c, bool)
    for _ in range(partition.c - c):
        cluster = np.flatnonzero(kept)[missed[kept].argmin()]
        kept[cluster] = False
        missed[np.bincount(rival[labels == cluster]).argmax()] = np.inf
    rows = np.flatnonzero(kept[labels])
    return Opening(Members(rows, (kept.cumsum() - 1)[labels[rows]], form.mass[rows], c))
