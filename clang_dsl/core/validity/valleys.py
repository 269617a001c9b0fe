"""Whether the objects thin out between clusters. In one cloud, however skewed, they never do."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.core.components import components

DEEP = 3.2  # in standard deviations of the counts
LEAST_MEMBERS = 3
BORDER = 0.1  # two clusters are neighbours if this share of one has the other as its runner-up
TUBE = 0.8  # the share of two clusters that the tube between them is wide enough for
THIN = 40  # objects; fewer are all counted
WINDOW = 1.2  # half the width of a cluster's middle, in its standard deviations
STOPS = np.linspace(0, 1, 15)[1:-1]  # where a valley may begin and end, between two centres
BEGINS, ENDS = (STOPS[it] for it in np.triu_indices(len(STOPS), 1))


class Borders(NamedTuple):
    """The pairs of neighbouring clusters, and the depth of the valley between each."""

    sizes: Ints
    pairs: Ints  # 2 × count
    depths: Floats

    def groups(self, deep: float = DEEP) -> int:
        """How many groups are left once the clusters that no valley divides are joined."""
        shallow = self.pairs[:, self.depths < deep]
        joined = components(len(self.sizes), *shallow)
        return len(set(joined[self.sizes >= LEAST_MEMBERS].tolist()))


def borders(points: Floats, labels: Ints) -> Borders:
    labels = np.unique(labels, return_inverse=True)[1]
    sizes = np.bincount(labels)
    c, large = len(sizes), sizes >= LEAST_MEMBERS
    if large.sum() < 2:
        return Borders(sizes, np.zeros((2, 0), int), np.zeros(0))
    centres = np.column_stack([np.bincount(labels, it) for it in points.T]) / sizes[:, None]
    distances = np.where(large, (centres**2).sum(axis=1), np.inf) - 2 * points @ centres.T
    distances[np.arange(len(points)), labels] = np.inf
    rivals = distances.argmin(axis=1)
    facing = np.bincount(labels * c + rivals, minlength=c * c).reshape(c, c)
    near = (facing >= np.minimum(BORDER * sizes, facing.max(axis=1))[:, None]) & large[:, None]
    pairs = np.array(np.nonzero(np.triu(near | near.T)))
    involved = (labels == np.arange(c)[:, None]) | (rivals == np.arange(c)[:, None])
    depths = []
    for a, b in pairs.T:
        rows = np.flatnonzero(involved[a] | involved[b])
        depths.append(_depth(points[rows], labels[rows] == a, labels[rows] == b))
    return Borders(sizes, pairs, np.array(depths))


def _depth(points: Floats, first: Bools, second: Bools) -> float:
    """Count the objects along a tube through two clusters, in the direction that best parts them.

    The result says how surely some stretch between them is emptier than the middle of both.
    """
    along, across, variance = _on_fisher_axis(points, first, second)
    both = first | second
    # The tube takes in other clusters too: two cells of an even spread would meet at a waist.
    radius = np.sort(across[both])[int(TUBE * both.sum())]
    places = np.sort(along[across <= radius] if both.sum() > THIN else along[both])
    between = places.searchsorted(ENDS) - places.searchsorted(BEGINS)

    def surplus(own: Floats, places: Floats, edges: Floats) -> Floats:
        half = WINDOW * np.sqrt((own @ own + 3 * variance) / (len(own) + 2))
        edges = np.minimum(half, edges)
        inside = places.searchsorted(edges, "right") - places.searchsorted(-half)
        return _surplus(inside, half + edges, between, ENDS - BEGINS)

    depths = surplus(along[first], places, BEGINS)
    return float(np.minimum(depths, surplus(1 - along[second], 1 - places[::-1], 1 - ENDS)).max())


def _on_fisher_axis(points: Floats, first: Bools, second: Bools) -> tuple[Floats, Floats, float]:
    """Places along the axis, where the centres are 0 and 1; squared distances from it; and the
    clusters' variance along it.
    """
    start, end = points[first].mean(axis=0), points[second].mean(axis=0)
    residuals = np.vstack([points[first] - start, points[second] - end])
    n, s = residuals.shape
    scatter = residuals.T @ residuals / n
    # With few objects the scatter is drawn towards a sphere, or chance would find a direction.
    scatter += np.eye(s) * (scatter.trace() * 2 / n * min(1, 10 * s / n) + 1e-18)
    sphering = np.linalg.inv(np.linalg.cholesky(scatter)).T
    white, axis = (points - start) @ sphering, (end - start) @ sphering
    length = float(axis @ axis) or 1.0
    along = white @ axis / length
    across = np.einsum("ij,ij->i", white, white) - along**2 * length
    return along, across * (s > 1), 1 / length


def _surplus(count: Ints, width: Floats, other: Ints, other_width: Floats) -> Floats:
    """The signed root of the deviance of two counts from an even density."""
    density = (count + other + 1e-12) / (width + other_width)
    deviance = sum(
        seen * np.log(np.maximum(seen, 1e-12) / (density * room))
        for seen, room in ((count, width), (other, other_width))
    )
    return np.sign(count * other_width - other * width) * np.sqrt(2 * np.maximum(deviance, 0))
