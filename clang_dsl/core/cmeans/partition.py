"""A hard partition with its centres and objective, and the search for nearest centres."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints, Rows, smallest
from clang_dsl.core.cmeans.forms import EVERY_ROW, Centres, Form, Members, Vectors
from clang_dsl.core.distances.blocks import squared_lengths

Adjust = Callable[[Floats, Rows], None]  # changes a block of distances in place

COLLAPSE = 1e-4  # if the objective falls to this share, running sums have too few digits left


class Partition:
    """Labels for all of a form's objects, with no cluster empty."""

    def __init__(
        self, form: Form, labels: Ints, c: int, totals: tuple[Floats, Floats] | None = None
    ) -> None:
        """`totals` are the clusters' sizes and sums, if they are known."""
        self.form = form
        self.labels = labels
        self.c = c
        self.members = form.everyone(labels, c)
        self.sizes: Floats = totals[0] if totals else np.bincount(labels, form.mass, c)
        self.sums = totals[1] if totals else form.sums(self.members)
        self.centres = form.centres(self.sums / self.sizes[:, None], self.members)
        self.objective = form.objective(self.centres, labels, self.sizes)

    def relabelled(self, labels: Ints, moved: Ints, kept: Bools | None = None) -> Partition:
        """The partition with these labels, which differ only for the objects `moved`.

        `kept` marks the labels in use, if clusters were added or emptied. They are renumbered.
        """
        form, c = self.form, self.c if kept is None else len(kept)
        mass, left, joined = form.mass[moved], self.labels[moved], labels[moved]
        used, count = (EVERY_ROW, c) if kept is None else (kept, int(kept.sum()))
        if kept is not None:
            labels = (np.cumsum(kept) - 1)[labels]
        if 2 * len(moved) < form.n:
            sizes = np.bincount(joined, mass, c) - np.bincount(left, mass, c).astype(float)
            sums = form.sums(Members(moved, joined, mass, c), leaving=left)
            sizes[: self.c] += self.sizes
            sums[: self.c] += self.sums
            after = Partition(form, labels, count, (sizes[used], sums[used]))
            if after.objective > COLLAPSE * self.objective:
                return after
        return Partition(form, labels, count)


class Rivals(NamedTuple):
    """Each object's distance to its own centre and to the nearest other, which is `rival`."""

    own: Floats
    other: Floats
    rival: Ints


def rivals(
    form: Form,
    centres: Centres,
    labels: Ints,
    rows: Ints | None = None,
    adjust: Adjust | None = None,
    movers_only: bool = False,
) -> Rivals:
    """With `movers_only`, an object that is nearest its own centre gets that as its `rival`."""

    def measure(block: slice) -> tuple[Floats, Floats, Ints]:
        chosen = block if rows is None else rows[block]
        distances = form.distances(centres, chosen)
        if adjust:
            adjust(distances, chosen)
        own = _withdraw(distances, labels[chosen])
        if not movers_only:
            return own, *smallest(distances)
        other, rival = distances.min(axis=0), labels[chosen].copy()
        movers = np.flatnonzero(other < own)
        rival[movers] = distances[:, movers].argmin(axis=0)
        return own, other, rival

    count = form.n if rows is None else len(rows)
    return Rivals(*_joined(form.in_blocks(measure, count, len(centres.means))))


def own_errors(partition: Partition) -> Floats:
    """Each object's distance to its own centre."""
    form, labels = partition.form, partition.labels
    if isinstance(form, Vectors) and not form.sparse:
        means = partition.centres.means.astype(form.precision)

        def measure(block: slice) -> Floats:
            return squared_lengths(form.data[block] - means.take(labels[block], axis=0))

        return np.concatenate(form.in_blocks(measure, form.n, form.data.shape[1]))
    return np.maximum(rivals(form, partition.centres, labels, movers_only=True).own, 0)


def nearest(form: Form, centres: Centres) -> tuple[Ints, Floats, Floats]:
    """Each object's nearest centre, the distance to it, and the distance to the second nearest."""

    def measure(block: slice) -> tuple[Ints, Floats, Floats]:
        distances = form.distances(centres, block)
        _, labels = smallest(distances)
        return labels, _withdraw(distances, labels), distances.min(axis=0)

    labels, own, other = _joined(form.in_blocks(measure, form.n, len(centres.means)))
    return labels, own, other


def fill_empty(labels: Ints, c: int, own: Callable[[], Floats]) -> Ints:
    """Give each empty cluster the object farthest from its centre. Returns those objects."""
    counts = np.bincount(labels, minlength=c)
    taken = []
    if not counts.all():
        distances = own()
        for empty in np.flatnonzero(counts == 0):
            row = np.where(counts[labels] > 1, distances, -np.inf).argmax()
            counts[labels[row]] -= 1
            labels[row] = empty
            taken.append(row)
    return np.array(taken, int)


def _withdraw(distances: Floats, labels: Ints) -> Floats:
    """Return each object's distance to its own centre, and set that entry to infinity."""
    cells = labels * len(labels) + np.arange(len(labels))
    flat = distances.reshape(-1)
    own = flat[cells]
    flat[cells] = np.inf
    return own


def _joined(blocks: list[tuple[Floats, Floats, Floats]]) -> tuple[Floats, ...]:
    if len(blocks) == 1:
        return blocks[0]
    return tuple(np.concatenate(parts) for parts in zip(*blocks, strict=True))
