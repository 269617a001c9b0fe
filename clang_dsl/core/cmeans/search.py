"""The search for the best start: restarts, relocated centres, and samples of large data."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.core.cmeans.abreast import MOST_CLUSTERS, Abreast
from clang_dsl.core.cmeans.descent import Initialisation, Iterate, RunSettings, descend
from clang_dsl.core.cmeans.forms import Centres, Form, Vectors
from clang_dsl.core.cmeans.partition import Partition, nearest, own_errors, rivals
from clang_dsl.core.cmeans.starts import around, draw, drawn
from clang_dsl.core.distances.blocks import evenly_spaced
from clang_dsl.progress import track

SAMPLE = 2000  # objects on which restarts compete
SAMPLE_PER_CLUSTER = 20
WIDER_SAMPLE = 8  # the winner is then improved on a sample this many times larger
TINY = 500  # objects; on more, random labels are a slow and poor start
TINY_TRIALS = 3  # for each restart, where trials abreast cost next to nothing
ROUGH = 1e-4  # a trial stops once a round's relative gain is below this
ROUNDING = 1e-9
PRECISE = 1e-9  # with less of the scatter inside clusters, trials abreast have too few digits
COARSE = 1e-3  # the same for trials in float32
HEAVY = 1000  # centres × (columns + 8); from here, trials on samples use float32
MOST_RELOCATED = 5
WORTH_MORE = 0.02  # if a relocation gains less of a cluster's cost, the next moves fewer centres
HOPELESS = 0.1  # splits that gain less of the price of a centre are not followed up
OVERLAPPING = 0.1  # clusters overlap if more than this share of the scatter lies inside them


class Trial(NamedTuple):
    start: Initialisation
    end: Iterate

    def beats(self, other: Trial, by: float = ROUNDING) -> bool:
        return self.end.objective < (1 - by) * other.end.objective


class Search(NamedTuple):
    c: int
    init: str | None
    restarts: int
    settings: RunSettings
    rng: np.random.Generator

    def from_scratch(self, form: Form, restarts: int) -> Trial:
        """The best of the restarts, improved by relocation unless half of them agree."""
        best, agreeing = self._tried(form, self._drawn(form, 0)), 1
        for attempt in track("restarts", range(1, restarts)):
            found = self._tried(form, self._drawn(form, attempt))
            if found.beats(best):
                best, agreeing = found, 1
            elif not best.beats(found):
                agreeing += 1
        if agreeing >= max(2, restarts / 2):
            return best
        return self._relocated(best, MOST_RELOCATED)

    def best_of(self, form: Form) -> Initialisation:
        """The start that wins on `form`."""
        return self._abreast(form) or self.from_scratch(form, self.restarts).start

    def settled(self, sample: Form) -> Partition:
        """The clusters that win on a sample."""
        if start := self._abreast(sample):
            return self._tried(sample, start).end.partition
        # With many centres, relocating them gains far more than another start does.
        relocates = self.c > MOST_CLUSTERS and self.settings.refine
        restarts = -(-self.restarts // 5) if relocates else self.restarts
        return self.from_scratch(sample, restarts).end.partition

    def _abreast(self, form: Form) -> Initialisation | None:
        """`from_scratch` with all restarts at once, or None where that does not suit.

        On tiny data they lack the exchange moves, so they count only if many reach the same end.
        """
        is_tiny = form.n <= TINY
        count = self.restarts * (TINY_TRIALS if is_tiny else 1)
        plain = self.init != "random" and not self.settings.apart
        plain &= self.settings.refine or not is_tiny
        if not (plain and self.restarts > 1 and Abreast.suits(form, self.c, count)):
            return None
        assert isinstance(form, Vectors)
        abreast = Abreast(form, self.settings.rounds, max(self.settings.epsilon, 3 * ROUGH))
        rng = self.rng.spawn(1)[0] if is_tiny else self.rng
        starts, ends, objectives = abreast.seeded(self.c, count, rng)
        best, lowest = _winner(objectives)
        start, end = starts[best], ends[best]
        agreeing = np.count_nonzero(objectives < (1 + 10 * ROUGH) * lowest)
        agreed = agreeing >= max(2, self.restarts * (1 if is_tiny else 0.5))
        if is_tiny and not agreed:
            return None
        for _ in range(0 if agreed or not self.settings.refine else self.c):
            starts, ends, objectives = abreast.relocated(end, self.restarts, self.rng)
            best, found = _winner(objectives)
            if found < lowest:
                start, end = starts[best], ends[best]
            if not found < (1 - WORTH_MORE / self.c) * lowest:
                break
            lowest = found
        return around(form, form.at(start)) if lowest > PRECISE * form.total else None

    def from_sample(self, form: Form, start: Initialisation) -> Trial:
        """Run a start that won on a sample, and relocate centres to groups that it missed."""
        return self._relocated(self._tried(form, start), 1 + self.c // 16)

    def _drawn(self, form: Form, attempt: int) -> Initialisation:
        if self.init is None and attempt % 2 and form.n <= TINY and self.settings.refine:
            return drawn(form, self.c, "random", self.rng)._replace(exchange_only=True)
        return drawn(form, self.c, self.init or "plusplus", self.rng)

    def _tried(self, form: Form, start: Initialisation) -> Trial:
        settings = self.settings if form.n <= TINY else self.settings._replace(refine=False)
        # Without its partition, the start also suits the same objects in another form.
        return Trial(start._replace(partition=None), descend(form, start, settings))

    def _relocated(self, best: Trial, most: int) -> Trial:
        """Split the loosest clusters and drop as many of the least useful, while that helps.

        This is breathing k-means (after Fritzke 2020). With many groups, restarts alone seldom put
        one centre in each.
        """
        form, c = best.end.partition.form, self.c
        count = min(most, MOST_RELOCATED, c - 1, form.n - c) if self.settings.refine else 0
        rough = self.settings._replace(epsilon=10 * ROUGH, refine=False, apart=None)
        price = 0.0  # of dropping a centre, as the last failure showed it
        for _ in track("relocating centres", range((self.restarts - 1) * -(-c // 20))):
            if count < 1 or best.end.objective <= 0:
                break
            grown = descend(form, _split(best.end.partition, count, self.rng), rough)
            if best.end.objective - grown.objective < HOPELESS * price:
                count -= 1
                continue
            start, losses = _dropped(grown.partition, c)
            found, price = self._tried(form, start), 0.0
            if not found.beats(best, by=WORTH_MORE / c):
                # The halves of the split clusters are cheap only to join again.
                price = np.sort(losses)[2 * count] if c > MOST_CLUSTERS else 0.0
                count -= 1
            if found.beats(best):
                best = found
        return best


def _winner(objectives: Floats) -> tuple[int, float]:
    """The first of the lowest, so that rounding does not decide."""
    lowest = objectives.min()
    return int(np.argmax(objectives <= lowest + ROUNDING * abs(lowest))), lowest


def sample_size(c: int) -> int:
    return max(SAMPLE, SAMPLE_PER_CLUSTER * c)


def is_large(form: Form, c: int) -> bool:
    """Whether the search must stay on samples, so that only the final run sees every object."""
    return form.n > max(2 * WIDER_SAMPLE * SAMPLE, WIDER_SAMPLE * sample_size(c))


def best_start(
    form: Form,
    c: int,
    init: str | None,
    restarts: int,
    settings: RunSettings,
    rng: np.random.Generator,
) -> Initialisation:
    """The start that reached the lowest objective. On large data, starts compete on samples."""
    if c == 1:
        return drawn(form, c, "random", rng)
    if restarts == 1 and not is_large(form, c):
        return drawn(form, c, init or "plusplus", rng)
    if form.n > TINY:
        settings = settings._replace(epsilon=max(settings.epsilon, ROUGH))
    search = Search(c, init, restarts, settings, rng)
    size = sample_size(c)
    if form.n <= 2 * size:
        return search.best_of(_rounded(form, _typical_error(form, c)))

    unconstrained = search._replace(settings=settings._replace(apart=None))
    rows = np.sort(rng.choice(form.n, size, replace=False))
    sample = form.take(rows, form.mass[rows])
    error = _typical_error(sample, c)
    first = unconstrained.settled(_rounded(sample, error))
    start = start_for_all(first, rows)
    if not is_large(form, c):
        return search.from_sample(_rounded(form, error), start).start

    centres = form.centres_of(start.members)
    wider = max(WIDER_SAMPLE * SAMPLE, WIDER_SAMPLE * size // 2)
    rows, mass = importance_sample(form, _errors(form, centres, first), wider, rng)
    sample = _rounded(form.take(rows, mass), error)
    found = unconstrained.from_sample(sample, around(sample, form.among(centres, rows)))
    return start_for_all(found.end.partition, rows)


def _typical_error(sample: Form, c: int) -> float:
    """The median squared distance to the nearest of c objects; 0 where float32 would not pay."""
    if not isinstance(sample, Vectors) or sample.sparse or sample.n <= TINY:
        return 0
    if c * (sample.data.shape[1] + 8) < HEAVY or Abreast.suits(sample, c, 1):
        return 0
    _, own, _ = nearest(sample, sample.at_objects(evenly_spaced(sample.n, c)))
    return float(np.sort(own)[sample.n // 2])


def _rounded(form: Form, error: float) -> Form:
    """The form in float32, if that has digits enough for distances of the size of `error`."""
    if not isinstance(form, Vectors) or not 1e-20 < form.total < 1e30:
        return form
    return form.rounded() if error * form.mass.sum() > COARSE * form.total else form


def importance_sample(
    form: Form, errors: Floats, size: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """Sample rows, favouring large errors so that rare groups appear. Masses undo the bias."""
    errors = np.maximum(errors, 0) * form.mass
    chances = form.mass / form.mass.sum() + errors / (errors.sum() or 1)
    chances *= size / chances.sum()
    rows = np.flatnonzero(rng.random(form.n) < chances)
    return rows, form.mass[rows] / np.minimum(chances[rows], 1)


def start_for_all(partition: Partition, rows: Ints) -> Initialisation:
    """A start for all the objects, from the final partition of the sample `rows`."""
    return Initialisation(partition.members._replace(rows=rows))


def _errors(form: Form, centres: Centres, sampled: Partition) -> Floats:
    """Distances to the nearest centre or, where clusters overlap, cheaper ones to the origin."""
    sample = sampled.form
    overlap = isinstance(sample, Vectors) and sampled.objective > OVERLAPPING * sample.total
    if overlap and isinstance(form, Vectors):
        return form.norms
    return nearest(form, centres)[1]


def _split(partition: Partition, count: int, rng: np.random.Generator) -> Initialisation:
    """Halve up to `count` loose clusters, each between two members that lie far apart."""
    form, labels, c = partition.form, partition.labels.copy(), partition.c
    errors = own_errors(partition) * form.mass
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
    return _start_after(partition, labels, np.ones(c, bool))


def _dropped(partition: Partition, c: int) -> tuple[Initialisation, Floats]:
    """Keep c centres. Drop the least useful, but never the one that inherits a dropped cluster.

    Also gives what the objective would lose with each centre.
    """
    form, labels = partition.form, partition.labels
    own, other, rival = rivals(form, partition.centres, labels)
    losses = np.bincount(labels, (other - own) * form.mass, partition.c)
    missed, kept = losses.copy(), np.ones(partition.c, bool)
    for _ in range(partition.c - c):
        cluster = np.flatnonzero(kept)[missed[kept].argmin()]
        kept[cluster] = False
        missed[np.bincount(rival[labels == cluster]).argmax()] = np.inf
    rows, labels = np.flatnonzero(~kept[labels]), labels.copy()
    heirs = form.distances(partition.centres, rows)[kept].argmin(axis=0)
    labels[rows] = np.flatnonzero(kept)[heirs]
    return _start_after(partition, labels, kept), losses


def _start_after(partition: Partition, labels: Ints, kept: Bools) -> Initialisation:
    after = partition.relabelled(labels, np.flatnonzero(labels != partition.labels), kept)
    return Initialisation(after.members, labelled=True, partition=after)
