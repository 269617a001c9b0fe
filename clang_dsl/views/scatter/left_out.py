"""Where the objects would lie that a plot has no room for."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.threads import slices
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.views.drawing.ticks import Scale
from clang_dsl.views.drawing.whereabouts import Shown, Spots
from clang_dsl.views.scatter.plane import Plane

SIDE = 4.0  # of an object's spot
PATIENCE = 1.0  # seconds, as `Space.pairs_per_second` promises them
FEWEST_COMPARED = 3


def sampled_out(
    clustering: Clustering, plane: Plane, drawn: Ints, x: Scale, y: Scale
) -> Iterator[Spots]:
    """A warped map has no place for them, so each gets that of a near member of its cluster."""
    if plane.is_warped:
        rows, shown = np.setdiff1d(np.arange(clustering.dataset.n), drawn), Shown.BY_NEIGHBOUR
        stand_ins = _nearest(clustering, rows, drawn)
        rows, points = rows[stand_ins >= 0], plane.points[stand_ins[stand_ins >= 0]]
    else:
        rows, shown = np.setdiff1d(plane.complete_rows, drawn), Shown.SAMPLED_OUT
        points = plane.points[rows]
    # The axes are fitted to the sample, and a stray beyond them is marked at their end.
    across = np.clip(x(points[:, 0]), x.start, x.end)
    up = np.clip(y(points[:, 1]), y.start, y.end)
    yield Spots(rows, across, up, SIDE, SIDE, shown)


def _nearest(clustering: Clustering, rows: Ints, drawn: Ints) -> Ints:
    """For each row, the nearest among some drawn members of its cluster; -1 if there are none."""
    space, labels = clustering.space.quickest(), clustering.labels
    most = max(int(PATIENCE * space.pairs_per_second / max(len(rows), 1)), FEWEST_COMPARED)
    nearest = np.full(len(rows), -1)
    for number in np.intersect1d(labels[drawn], labels[rows]):
        places, members = np.flatnonzero(labels[rows] == number), drawn[labels[drawn] == number]
        members = clustering.rng().permutation(members)[:most]
        for part in slices(len(places), space.tile()):
            found = space.between(rows[places[part]], members).argmin(axis=1)
            nearest[places[part]] = members[found]
    return nearest
