"""`map=`: how objects get their places, and which way is taken when none is asked for."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.space import Space
from clang_dsl.core.distances.vectors import euclidean
from clang_dsl.core.projection import principal_axes
from clang_dsl.data.geometry import Geometry, naming_rows
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import CdotError
from clang_dsl.messages import CautionKind
from clang_dsl.views.scatter.globe import geographic_plane, lies_on_earth
from clang_dsl.views.scatter.plane import Plane, axes_plane, column_plane, natural_plane

MOST_MAPPED = 5000
PATIENCE = 10  # seconds for the distances among them
FEWEST_MAPPED = 100  # among fewer, t-SNE is never the default
MOST_JUDGED = 1000
#: Two axes show the clusters if they hold this share of the variance.
FULL_VARIANCE = 0.95
#: t-SNE shows them if so many neighbours are of one cluster, and this many more than on the axes.
SHOWN, GAIN = 0.75, 0.08
GREAT_GAIN = 0.3  # which is enough by itself
TSNE_NOTE = "A t-SNE map: near objects are alike, but distances between groups mean little."

Sample = Callable[[Ints, int], Ints]  # gives at most so many of these rows


def plane_of(
    clustering: Clustering, sample: Sample, x: str | None, y: str | None, map: str | None
) -> Plane:
    if x is not None or y is not None:
        if map:
            hints = ["remove map=, or x= and y="]
            raise CdotError("map= places the objects, and so do x= and y=", hints=hints)
        return column_plane(clustering, x, y)
    with naming_rows(clustering.dataset):
        if map == "geo" or (map is None and lies_on_earth(clustering)):
            return geographic_plane(clustering)
        if map == "tsne":
            return _tsne_plane(clustering, sample)
        if map == "mds":
            return axes_plane(principal_axes(clustering.space, 2)._replace(name="MDS"))
        if map == "pca":
            return axes_plane(principal_axes(_vectors(clustering), 2))
        return _clearest(clustering, sample)


def _vectors(clustering: Clustering) -> Space:
    dataset = clustering.dataset
    if clustering.space.points is not None:
        return clustering.space
    if not dataset.features:
        raise CdotError(
            f"map=pca needs columns of numbers, and {dataset.name} ({dataset.kind}) has none",
            hints=["map=mds does the same from the distances"],
        )
    return Geometry(dataset, clustering.geometry.say).space(whole=True)


def _tsne_plane(clustering: Clustering, sample: Sample) -> Plane:
    from clang_dsl.core.tsne import tsne

    rows, space = _mapped(clustering, sample)
    points = np.full((clustering.dataset.n, 2), np.nan)
    # A new style or theme draws the view again, and the map stays the same.
    points[rows] = clustering.space.remember(("tsne", rows.tobytes()), lambda: tsne(space))
    return Plane(points, isometric=True, note=TSNE_NOTE, is_warped=True)


def _mapped(clustering: Clustering, sample: Sample) -> tuple[Ints, Space]:
    space = clustering.space
    affordable = int((PATIENCE * space.quickest().pairs_per_second) ** 0.5)
    rows = sample(np.arange(space.n), min(MOST_MAPPED, max(affordable, FEWEST_MAPPED)))
    return rows, space if len(rows) == space.n else space.quickest().take(rows)


def _clearest(clustering: Clustering, sample: Sample) -> Plane:
    """The principal axes, unless they mix clusters that t-SNE keeps apart.

    The clusters only judge the maps. They have no part in making them.
    """
    plane = natural_plane(clustering)
    is_small = clustering.dataset.n < FEWEST_MAPPED or len(clustering.numbers) < 2
    # t-SNE makes noise look clumpy.
    is_noise = any(it.kind is CautionKind.NO_STRUCTURE for it in clustering.cautions)
    if is_small or is_noise or plane.variance >= FULL_VARIANCE:
        return plane
    rows, space = _mapped(clustering, sample)
    judged = np.sort(np.random.default_rng(0).permutation(len(rows))[:MOST_JUDGED])
    labels = clustering.labels[rows[judged]]

    def on(points: Floats) -> float:
        return _like_neighbours(euclidean(points[rows[judged]]), labels)

    on_axes = on(plane.points)
    needed = min(max(on_axes + GAIN, SHOWN), on_axes + GREAT_GAIN)
    # No map keeps clusters apart that are mixed in the data, so then none need be made.
    if needed > 1 or _like_neighbours(space.quickest().take(judged), labels) < needed - GAIN / 2:
        return plane
    mapped = _tsne_plane(clustering, sample)
    return mapped if on(mapped.points) >= needed else plane


def _like_neighbours(space: Space, labels: Ints) -> float:
    """The share of a member's nearest neighbours that are in its cluster, over all clusters."""
    from clang_dsl.core.tsne import neighbours_of

    near, sizes = labels[neighbours_of(space)], np.bincount(labels)
    alike = np.bincount(labels, (near == labels[:, None]).sum(axis=1))
    possible = sizes * np.minimum(sizes - 1, near.shape[1])
    counted = np.flatnonzero(possible[1:]) + 1
    weights = np.minimum(sizes[counted], near.shape[1])  # a cluster of a few says little
    return (
        float(np.average((alike[counted] / possible[counted]), weights=weights))
        if len(counted)
        else 1
    )
