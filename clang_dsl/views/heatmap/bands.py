"""One axis of a heat map: its objects in order, pooled into bands where they are too many."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.views.drawing.titles import Run, run_starts, runs_of

MOST_GAPS = 60  # more would outweigh the cells


class Bands(NamedTuple):
    """Band i holds the objects `order[starts[i] : starts[i + 1]]`."""

    order: Ints
    labels: Ints  # the cluster at each place of `order`
    starts: Ints
    breaks: Ints  # the bands that follow a gap

    @classmethod
    def of(cls, order: Ints, labels: Ints, most: int) -> Bands:
        """About `most` bands at the most, none of which crosses a gap. `labels` are by object."""
        labels, each = labels[order], -(-len(order) // most)
        runs = run_starts(labels)
        if len(runs) > MOST_GAPS + 2:
            runs = runs[[0, -1]]
        counts = -(-np.diff(runs) // each)
        firsts = np.r_[0, np.cumsum(counts)]
        starts = np.interp(np.arange(firsts[-1] + 1), firsts, runs).round().astype(int)
        return cls(order, labels, starts, firsts[1:-1])

    @classmethod
    def by_cluster(cls, clustering: Clustering, most: int) -> Bands:
        """A band for each cluster, unless they are too many for gaps."""
        labels = clustering.labels
        # The order within a band never shows, so typical members need not be found.
        has_tree = clustering.fit.linkage is not None
        order = clustering.order if has_tree else np.lexsort((labels, labels == 0))
        is_few = len(run_starts(labels[order])) <= MOST_GAPS + 2
        return cls.of(order, labels, 1 if is_few else most)

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @property
    def is_pooled(self) -> bool:
        return len(self.sizes) < len(self.order)

    def band_of(self, count: int) -> Ints:
        """The band of each of `count` objects; -1 for those that are left out."""
        bands = np.full(count, -1)
        bands[self.order] = np.repeat(np.arange(len(self.sizes)), self.sizes)
        return bands

    def means(self, values: Floats) -> Floats:
        """The mean of each band's rows of `values`, skipping gaps."""
        ordered = values[self.order]
        if not self.is_pooled:
            return ordered
        missing, largest = np.isnan(ordered), self.sizes.max()
        ordered[missing] = 0
        ordered /= largest  # so that no sum overflows
        counts = np.add.reduceat(~missing, self.starts[:-1], dtype=int)
        with np.errstate(invalid="ignore"):
            return np.add.reduceat(ordered, self.starts[:-1]) / counts * largest


class Track:
    """Bands laid along a line, from 0 to `length`."""

    def __init__(self, bands: Bands, thickness: float | Floats) -> None:
        self.bands = bands
        thicknesses = np.broadcast_to(np.round(thickness, 2), bands.sizes.shape)
        gaps = np.zeros(len(thicknesses))
        gaps[bands.breaks] = 4 if len(bands.breaks) < 20 else 2
        self.highs = np.cumsum(thicknesses + gaps)
        self.lows = self.highs - thicknesses
        self.length = float(self.highs[-1])
        # Where each object lies, by its place in the order.
        steps = np.repeat(thicknesses / bands.sizes, bands.sizes)
        self.ends = np.cumsum(steps) + np.repeat(np.cumsum(gaps), bands.sizes)
        self.middles = self.ends - steps / 2
        self.runs: list[Run] = runs_of(bands.labels, self.ends - steps, self.ends)
