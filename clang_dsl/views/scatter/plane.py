"""Where the objects lie in two dimensions, for `scatter` and `steps`."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import dense
from clang_dsl.core.projection import Axes, principal_axes
from clang_dsl.data.dataset import Column, Dataset, find_column, is_text
from clang_dsl.data.payloads import Edges, Features
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import CdotError
from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing.ticks import Scale, padded

LIKE_RANGES = 2.5  # two features whose ranges differ by less are drawn to one scale


class Plane(NamedTuple):
    points: Floats  # n × 2, with NaN where a value is missing
    x_title: str = ""  # a plane with no title has no axes
    y_title: str = ""  # with only this one empty, y is random jitter
    isometric: bool = False  # both axes must have the same scale
    project: Callable[[Floats], Floats] | None = None  # places the method's own centres
    note: str = ""
    variance: float = 1  # the share of it that the two axes hold
    is_warped: bool = False  # only neighbourhoods are true, and NaN is for objects not sampled
    degree: float | None = None  # on the earth: the length of one of longitude, along x

    @property
    def is_strip(self) -> bool:
        return bool(self.x_title) and not self.y_title

    @property
    def complete_rows(self) -> Ints:
        return np.flatnonzero(np.isfinite(self.points).all(axis=1))

    def area_for(self, points: Floats, width: float, height: float) -> Box:
        """A plotting area of at most this size. Under one scale, it is nearer the data's shape."""
        across, up = (high / 2 - low / 2 for low, high in _ranges(points, 0.05))
        if self.isometric:
            least = 0.72 if self.degree is None else 0.4
            height = min(height, max(width * (up / across), least * height))
            width = min(width, max(height * (across / up), least * width))
        return Box(0, 0, width, height)

    def scales(self, points: Floats, area: Box, margin: float = 14) -> tuple[Scale, Scale]:
        """Scales that keep `points` about `margin` inside `area`."""
        margin = min(margin, area.width / 8, area.height / 8)
        ranges = _ranges(points, margin / (min(area.width, area.height) - 2 * margin))
        if self.isometric:
            sides = area.width, area.height
            unit = max((high - low) / side for (low, high), side in zip(ranges, sides, strict=True))
            middles = [low / 2 + high / 2 for low, high in ranges]
            ranges = [
                (middle - unit * side / 2, middle + unit * side / 2)
                for middle, side in zip(middles, sides, strict=True)
            ]
        return Scale(*ranges[0], area.left, area.right), Scale(*ranges[1], area.bottom, area.top)


def natural_plane(clustering: Clustering) -> Plane:
    """A graph's layout, one or two features as they are, or else the two principal axes."""
    dataset = clustering.dataset
    if dataset.holds(Edges):
        from clang_dsl.core.graphs.layout import force_layout

        return Plane(force_layout(clustering.graph, clustering.rng()), isometric=True)
    points = clustering.space.points
    plain = dataset.holds(Features) and not dataset.is_sparse
    mixed = dataset.chosen_categories or getattr(clustering.geometry.distance, "mixed", False)
    if plain and not mixed and 0 < len(dataset.features) <= 2:
        return _feature_plane(clustering, points)
    return axes_plane(principal_axes(clustering.space, 2))


def axes_plane(axes: Axes) -> Plane:
    shares = axes.variances / axes.total if 0 < axes.total < np.inf else np.zeros(2)
    first, second = (f"{axes.name}{axis} ({share:.1%})" for axis, share in enumerate(shares, 1))
    note = f"The axes and their shares are fitted to a random {axes.fitted:,} objects."
    note *= axes.fitted < len(axes.coordinates)
    return Plane(axes.coordinates, first, second, True, axes.project, note, float(shares.sum()))


def column_plane(clustering: Clustering, x: str | None, y: str | None) -> Plane:
    """Columns as they were loaded. With x alone, each cluster is a strip."""
    if x is None:
        raise CdotError("y= needs an x= beside it", hints=["give both, x= alone, or neither"])
    x, across = _column(clustering.dataset, x)
    y, up = _column(clustering.dataset, y) if y is not None else ("", _jitter(clustering))
    plane = Plane(np.c_[across, up], x, y)
    if not len(plane.complete_rows):
        raise CdotError(f"no object has a value for {' and '.join(filter(None, (x, y)))}")
    return plane


def on_page(points: Floats, x: Scale, y: Scale) -> Floats:
    return np.c_[x(points[:, 0]), y(points[:, 1])]


def means(points: Floats, labels: Ints, count: int) -> Floats:
    """The mean point of each label below `count`; NaN for one that no point has."""
    sizes = np.bincount(labels, minlength=count)
    shares = points / sizes[labels, None]
    sums = np.c_[tuple(np.bincount(labels, column, count) for column in shares.T)]
    return np.where(sizes[:, None] > 0, sums, np.nan)


def _feature_plane(clustering: Clustering, seen: Floats | None) -> Plane:
    """One or two features as axes, in their loaded units unless the scaling was not linear."""
    dataset = clustering.dataset
    scaled, loaded = dense(dataset.values), dense(dataset.loaded_values)
    titles = list(dataset.features)
    points = loaded.copy()
    for column in range(len(titles)):
        if dataset.scalings and not _in_proportion(scaled[:, column], loaded[:, column]):
            points[:, column] = scaled[:, column]
            titles[column] += f" ({', '.join(dataset.scalings)})"
    if len(titles) == 1:
        return Plane(np.c_[points, _jitter(clustering)], titles[0])
    plane = Plane(points, titles[0], titles[1])
    rows = plane.complete_rows
    if not len(rows):
        raise CdotError(f"no object has both {titles[0]} and {titles[1]}", hints=["give x= alone"])
    shown, scaled = points[rows], scaled[rows]
    if seen is None or seen.shape != points.shape or not np.array_equal(seen[rows], scaled):
        return plane
    (x, y), (x_back, y_back) = _ranges(scaled, 0), _ranges(shown, 0)
    back = Scale(*x, *x_back), Scale(*y, *y_back)
    spans = sorted(high / 2 - low / 2 for low, high in (x, y))
    return plane._replace(
        isometric=not dataset.scalings and spans[1] / LIKE_RANGES < spans[0],
        project=lambda centres: np.c_[back[0](centres[:, 0]), back[1](centres[:, 1])],
    )


def _in_proportion(a: Floats, b: Floats) -> bool:
    known = np.isfinite(a) & np.isfinite(b)
    if not known.any():
        return True
    both = np.c_[a[known], b[known]]
    shares = [Scale(*ends, 0, 1)(side) for ends, side in zip(_ranges(both, 0), both.T, strict=True)]
    return np.allclose(shares[0], shares[1], atol=1e-6)


def cells_of(dataset: Dataset, name: str) -> Column:
    """A column as it was loaded. Sparse data keeps its features only in its matrix."""
    if name in dataset.columns:
        return dataset.columns[name]
    return dense(dataset.loaded_values[:, [list(dataset.features).index(name)]])[:, 0]


def _column(dataset: Dataset, name: str) -> tuple[str, Floats]:
    name = find_column(name, dict.fromkeys([*dataset.columns, *dataset.features]))
    if is_text(cells := cells_of(dataset, name)):
        raise CdotError(f"{name} holds text, and an axis needs numbers")
    return name, cells


def _jitter(clustering: Clustering) -> Floats:
    """Heights around minus the cluster's number, so that cluster 1 is on top."""
    return clustering.rng().uniform(-0.28, 0.28, clustering.dataset.n) - clustering.labels


def _ranges(points: Floats, share: float) -> list[tuple[float, float]]:
    return [padded(column.min(), column.max(), share) for column in points.T]
