"""The search for the best start: restarts, relocated centres, and samples of large data."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.cmeans.descent import Iterate, Opening, Rules, descend
from clang_dsl.core.cmeans.forms import Centres, Form, Members, Vectors
from clang_dsl.core.cmeans.partition import Partition, nearest, rivals
from clang_dsl.core.cmeans.starts import around, draw, drawn, labelled
from clang_dsl.progress import track

SAMPLE = 2000  # objects on which restarts compete
SAMPLE_PER_CLUSTER = 20
WIDER_SAMPLE = 8  # times as many, on which the winner is improved
TINY = 500  # objects; on more, random labels are a slow and poor start
ROUGH = 1e-4  # the relative gain at which a trial has shown its worth
ROUNDING = 1e-9
MOST_RELOCATED = 5
WORTH_MORE = 0.02  # a relocation must gain this share of a cluster for the next to be as bold
OVERLAPPING = 0.1  # the share of the scatter that is left inside the clusters


class Found(NamedTuple):
    opening: Opening
    end: Iterate

    def beats(self, other: Found, by: float = ROUNDING) -> bool:
        return self.end.objective < (1 - by) * other.end.objective


class Search(NamedTuple):
    c: int
    init: str | None
    restarts: int
    rules: Rules
    rng: np.random.Generator

    def afresh(self, form: Form) -> Found:
        """The best of the restarts, improved by relocation unless half of them agree."""
        best, agreeing = self._tried(form, self._drawn(form, 0)), 1
        for attempt in track("restarts", range(1, self.restarts)):
            found = self._tried(form, self._drawn(form, attempt))
            if found.beats(best):
                best, agreeing = found, 1
            elif not best.beats(found):
                agreeing += 1
        if agreeing >= max(2, self.restarts / 2):
            return best
        return self._relocated(best, MOST_RELOCATED)

    def onward(self, form: Form, opening: Opening) -> Found:
        """A start that did well on fewer objects, mended where they hid something."""
        return self._relocated(self._tried(form, opening), 1 + self.c // 16)

    def _drawn(self, form: Form, attempt: int) -> Opening:
        if self.init is None and attempt % 2 and form.n <= TINY and self.rules.refine:
            return drawn(form, self.c, "random", self.rng)._replace(exchange_only=True)
        return drawn(form, self.c, self.init or "plusplus", self.rng)

    def _tried(self, form: Form, opening: Opening) -> Found:
        rules = self.rules if form.n <= TINY else self.rules._replace(refine=False)
        return Found(opening, descend(form, opening, rules))

    def _relocated(self, best: Found, most: int) -> Found:
        """Split the loosest clusters and drop as many of the least useful, while that helps.

        Restarts seldom put one centre in each of many groups; this does (after Fritzke 2020).
        """
        form, c = best.end.partition.form, self.c
        count = min(most, MOST_RELOCATED, c - 1, form.n - c) if self.rules.refine else 0
        hasty = self.rules._replace(epsilon=10 * ROUGH, refine=False, apart=None)
        for _ in track("relocating centres", range((self.restarts - 1) * -(-c // 20))):
            if count < 1 or best.end.objective <= 0:
                break
            grown = descend(form, _split(best.end.partition, count, self.rng), hasty)
            found = self._tried(form, _dropped(grown.partition, c))
            if not found.beats(best, by=WORTH_MORE / c):
                count -= 1
            if found.beats(best):
                best = found
        return best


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
    if form.n > TINY:
        rules = rules._replace(epsilon=max(rules.epsilon, ROUGH))
    search = Search(c, init, restarts, rules, rng)
    size = sample_size(c)
    if form.n <= 2 * size:
        return search.afresh(form).opening

    unbound = search._replace(rules=rules._replace(apart=None))
    rows = np.sort(rng.choice(form.n, size, replace=False))
    first = unbound.afresh(form.take(rows, form.mass[rows])).end.partition
    opening = lifted(first, rows)
    if not is_large(form, c):
        return search.onward(form, opening).opening

    centres = form.centres_of(opening.members)
    rows, mass = telling_sample(form, _errors(form, centres, first), WIDER_SAMPLE * size, rng)
    sample = form.take(rows, mass)
    found = unbound.onward(sample, around(sample, form.among(centres, rows)))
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


def _errors(form: Form, centres: Centres, sampled: Partition) -> Floats:
    """Distances to the nearest centre. Where clusters overlap, those to the origin will do."""
    sample = sampled.form
    overlap = isinstance(sample, Vectors) and sampled.objective > OVERLAPPING * sample.total
    if overlap and isinstance(form, Vectors):
        return form.norms
    return nearest(form, centres)[1]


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
