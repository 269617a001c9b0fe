"""What a heat map's cells hold: measurements, distances, edges, or the density of sparse data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Sparse, is_sparse
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.geometry import naming_rows
from clang_dsl.data.payloads import Edges, Features, Similarities
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.series import series_of
from clang_dsl.errors import CdotError
from clang_dsl.views.drawing.names import MOST_NAMES
from clang_dsl.views.heatmap.bands import Bands
from clang_dsl.views.style.colormaps import ColourMap, from_paper
from clang_dsl.views.style.colour_range import colours_for, usual_range
from clang_dsl.views.style.theme import Theme

MOST_CELLS = 62_500
POOLED_CELLS = 25_600  # once cells are means anyway, fewer will do
MOST_BANDS = 500
MOST_NAMED_COLUMNS = 130
MOST_SPARSE_ROWS = 60  # that are shown one by one beside blocks of columns
MOST_MEASURED = 2000  # objects whose distances are averaged
SCALED = {"zscore": "z-score", "minmax": "share of range", "tfidf": "tf-idf"}


class Grid(NamedTuple):
    rows: Bands
    columns: Bands
    values: Floats  # by band
    colours: ColourMap
    title: str
    notes: Sequence[str]
    column_clustering: Clustering | None  # the rows' own, if the matrix is square
    is_blocks: bool = False  # cells are whole clusters
    has_column_tree: bool = True  # False where the columns are not in their tree's order
    column_words: Sequence[Sequence[str]] = ()  # by band, in place of names


def grid_of(
    clustering: Clustering, theme: Theme, cells: str | None = None, order: str | None = None
) -> Grid:
    """Each kind of cell has a function here that gives a `Grid`. The view draws any of them."""
    dataset = clustering.dataset
    has_columns = cells != "consensus" and bool(dataset.features)
    if order and not has_columns:
        raise CdotError(
            "order= is for a table's columns, and this heat map has the objects on both axes",
            hints=["remove order="],
        )
    if cells == "consensus":
        return _consensus(clustering, theme)
    if dataset.holds(Edges):
        return _adjacency(clustering, theme)
    if not has_columns:
        return _distances(clustering, theme)
    given = _given_order(clustering, order)
    is_large = dataset.n > MOST_NAMES or len(dataset.features) > MOST_NAMED_COLUMNS
    if dataset.is_sparse and is_large and given is None:
        return _densities(clustering, dataset.values, theme)
    return _measurements(clustering, dataset.values, theme, given)


def column_order(clustering: Clustering, order: str | None = None, **_: Any) -> Ints:
    """The columns from left to right."""
    given, side = _given_order(clustering, order), clustering.columns
    assert side is not None
    return side.order if given is None else given


def _given_order(clustering: Clustering, order: str | None) -> Ints | None:
    """The columns in the data's order, or in their series'; None if they follow their tree."""
    if order == "data":
        return np.arange(len(clustering.dataset.features))
    if order or clustering.cut_columns is not None:
        return None
    series = series_of(clustering.whole.dataset)
    return None if series is None else series.order


def _measurements(clustering: Clustering, values: Any, theme: Theme, given: Ints | None) -> Grid:
    n, count = values.shape
    cells = MOST_CELLS if n * count <= MOST_CELLS else POOLED_CELLS
    most_columns = min(cells // min(n, round(cells**0.5)), MOST_BANDS)
    side = clustering.columns if given is None else clustering.cut_columns
    if side is not None and given is None:
        columns = Bands.of(side.order, side.labels, most_columns)
    else:
        order = np.arange(count) if given is None else given
        columns = Bands.of(order, np.ones(count, int), most_columns)
        columns = columns._replace(labels=side.labels[order]) if side else columns
    most_rows = min(cells // len(columns.sizes), MOST_BANDS)
    rows = Bands.of(clustering.order, clustering.labels, most_rows)
    if is_sparse(values):
        entries = values.tocoo()
        means = _block_means(entries.row, entries.col, entries.data, rows, columns, values.shape)
    else:
        means = columns.means(rows.means(values).T).T

    is_counts = is_sparse(values) and not (means < 0).any()
    colours = _from_zero(means, theme) if is_counts else colours_for(means, theme)
    notes, title = (
        [_pooling_note(rows, columns)],
        quantity(clustering.dataset, clustering.dataset.scalings),
    )
    return Grid(rows, columns, means, colours, title, notes, side, has_column_tree=given is None)


def _consensus(clustering: Clustering, theme: Theme) -> Grid:
    from clang_dsl.core.validity.stability import consensus
    from clang_dsl.data.results.selection import Selection

    whole, bands = clustering.whole, _square_bands(clustering)
    runs = whole.resamples.runs()
    if isinstance(clustering, Selection):
        runs = [run[clustering.rows] for run in runs]
    shares = consensus(runs, bands.band_of(clustering.dataset.n), len(bands.sizes))
    notes = [
        f"The data was resampled and clustered {len(runs)} times.",
        _pooling_note(bands, bands),
    ]
    title = "share of resamples together"
    return Grid(bands, bands, shares, from_paper(theme, 0, 1), title, notes, clustering)


def _distances(clustering: Clustering, theme: Theme) -> Grid:
    bands, space = _square_bands(clustering), clustering.space.quickest()
    affordable = min(MOST_MEASURED, int(space.pairs_per_second**0.5))
    counts = np.minimum(bands.sizes, max(affordable // len(bands.sizes), 1))
    firsts = np.r_[0, np.cumsum(counts)]
    places = np.interp(np.arange(firsts[-1]) + 0.5, firsts, bands.starts).astype(int)
    measured = bands.order[places]
    with naming_rows(clustering.dataset):
        block = space.between(measured, measured)
    sample = bands._replace(order=np.arange(len(measured)), starts=firsts)
    means = sample.means(sample.means(block).T)

    notes = [_pooling_note(bands, bands)]
    if len(measured) < space.n:
        notes.append(f"They are measured among {len(measured):,} of the {space.n:,} objects.")
    if isinstance(payload := clustering.dataset.payload, Similarities):
        means = payload.top - means
        return Grid(bands, bands, means, colours_for(means, theme), "similarity", notes, clustering)
    colours = _from_zero(means, theme).reversed()
    distance = clustering.geometry.distance_for()
    title = f"{distance.name.removeprefix('sq')} distance" if distance else "distance"
    return Grid(bands, bands, means, colours, title, notes, clustering)


def _adjacency(clustering: Clustering, theme: Theme) -> Grid:
    bands, n, edges = _square_bands(clustering), clustering.dataset.n, clustering.dataset.edges
    means = _block_means(edges.sources, edges.targets, edges.weights, bands, bands, (n, n))
    if not edges.directed:  # then each edge also runs backwards, unless it is a loop
        back = edges.weights * (edges.sources != edges.targets)
        means += _block_means(edges.targets, edges.sources, back, bands, bands, (n, n))
    title = "similarity" if clustering.dataset.kind == "similarity" else "edge weight"
    notes = [_pooling_note(bands, bands), "Edges run from a row to a column." * edges.directed]
    is_signed = (means < 0).any()
    colours = colours_for(means[means != 0], theme) if is_signed else _from_zero(means, theme)
    return Grid(bands, bands, means, colours, title, notes, clustering)


def _densities(clustering: Clustering, values: Sparse, theme: Theme) -> Grid:
    """Co-clusters as blocks; or, with no clusters of columns, each cluster's leading columns."""
    from clang_dsl.views.heatmap.words import block_words, leading_columns

    rows = clusters = Bands.by_cluster(clustering, MOST_NAMES)
    if clustering.dataset.n <= MOST_SPARSE_ROWS:
        rows = Bands.of(clustering.order, clustering.labels, MOST_SPARSE_ROWS)
    present, names = (values != 0).astype(float), clustering.dataset.features
    if (side := clustering.cut_columns) is not None:
        columns = Bands.by_cluster(side, MOST_NAMED_COLUMNS)
        words = [[names[at] for at in block] for block in block_words(present, clusters, columns)]
        note = "Each block of columns is named after those that best tell the clusters apart."
    else:
        columns, words = leading_columns(clustering, abs(values)), []
        note = f"The leading {len(columns.order)} of the {len(names):,} columns are shown."
    entries = present.tocoo()
    shares = 100 * _block_means(entries.row, entries.col, entries.data, rows, columns, values.shape)
    colours = _from_zero(shares, theme)
    return Grid(
        rows, columns, shares, colours, "density (% not 0)", [note], side, True, column_words=words
    )


def _square_bands(clustering: Clustering) -> Bands:
    cells = MOST_CELLS if clustering.dataset.n**2 <= MOST_CELLS else POOLED_CELLS
    return Bands.of(clustering.order, clustering.labels, round(cells**0.5))


def _block_means(
    row: Ints, column: Ints, weights: Floats, rows: Bands, columns: Bands, shape: tuple[int, ...]
) -> Floats:
    """The mean of each block of a sparse matrix, which is given by its entries."""
    areas = np.outer(rows.sizes, columns.sizes)
    down, across = rows.band_of(shape[0])[row], columns.band_of(shape[1])[column]
    shown = across >= 0
    sums = np.bincount((down * areas.shape[1] + across)[shown], weights[shown], areas.size)
    return sums.reshape(areas.shape) / areas


def _from_zero(values: Floats, theme: Theme) -> ColourMap:
    return from_paper(theme, 0, usual_range(values[values > 0])[1])


def quantity(dataset: Dataset, scalings: Sequence[str]) -> str:
    """`value`, `log2 count`, `z-score`."""
    title = dataset.require(Features).measure if dataset.holds(Features) else ""
    title = title or ("count" if dataset.kind in ("counts", "documents") else "value")
    for scaling in scalings:
        if scaling != "pca":  # which changes the distances, and not the columns
            title = SCALED.get(scaling, f"{scaling} {title}")
    return title


def _pooling_note(rows: Bands, columns: Bands) -> str:
    pooled = [
        f"{bands.sizes.max():,} of the {len(bands.order):,} {noun}"
        for bands, noun in ((rows, "rows"), (columns, "columns"))
        if bands.is_pooled
    ]
    return f"Binned: each cell is the mean of up to {' and '.join(pooled)}." if pooled else ""
