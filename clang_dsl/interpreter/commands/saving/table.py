"""The saved table, with a row for each object or each column."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from clang_dsl.catalog.commands.common import AXES
from clang_dsl.catalog.entries import load
from clang_dsl.data.columns import find_columns
from clang_dsl.data.dataset import Column, Dataset, texts
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.duplicates import canonical_names
from clang_dsl.data.results.labeling import Labeling, medoid_rows
from clang_dsl.data.results.titles import titled
from clang_dsl.errors import CdotError, unknown
from clang_dsl.interpreter.commands.objects import dataset_of
from clang_dsl.interpreter.state import State

FRACTIONS = ("silhouette", "membership_")  # even where every one of them happens to be whole


def table(
    state: State, axis: str = "rows", columns: Sequence[str] | None = None, *, quick: bool = False
) -> dict[str, Column]:
    """A row per object, in the data's order. Columns that are not wanted are not computed.

    `quick` leaves row numbers as numbers, which are written far faster than ids.
    """
    if axis == "rows":
        labeling = state.current
        dataset = dataset_of(state)
        lazy = _table(dataset, labeling, partial(_places, state))
        if quick and dataset.given_ids is None and not labeling.clustering.hidden:
            lazy["id"] = lambda: np.arange(1, dataset.n + 1)
            lazy["medoid"] = lambda: (medoid_rows(labeling.clustering) + 1)[labeling.labels()]
    else:
        side = side_of(state, axis)
        labeling = Labeling(side, np.arange(side.dataset.n))
        lazy = _table(side.dataset, labeling, partial(_column_places, state, side))
    names = list(lazy)
    if columns is not None:
        if "stability" in columns:  # it is slow, so it is there only when it is named
            lazy.setdefault("stability", labeling.stabilities)
        names = find_columns(columns, lazy)
    found = {name: lazy[name]() for name in names}
    if "silhouette" in found and labeling.clustering.cohesion.sampled:
        state.host.say("silhouettes and medoids are measured against a sample of each cluster")
    return found


def _write_table(separator: str, state: State, file: BinaryIO, **part: Any) -> None:
    from clang_dsl.data.export import write_table

    columns, dataset = table(state, **part, quick=True), dataset_of(state)
    titles = {id(column): title for title, column in columns.items()}
    inputs = {name: column for name, column in dataset.columns.items() if id(column) in titles}
    found = (text.of(inputs) for text in dataset.input_texts)
    typed = {titles[id(inputs[name])]: cells for each in found for name, cells in each.items()}
    write_table(columns, file, separator, typed=typed)


write_csv = partial(_write_table, ",")
write_tsv = partial(_write_table, "\t")


def write_parquet(state: State, file: BinaryIO, **part: Any) -> None:
    from clang_dsl.data import export

    arrays = {
        name: export.to_arrow(column, as_integers=not name.startswith(FRACTIONS))
        for name, column in table(state, **part, quick=True).items()
    }
    export.write_parquet([arrays], file)


def _places(state: State) -> Column:
    from clang_dsl.interpreter.commands.figure import figure_of  # the views are slow to import

    return figure_of(state).places


def _column_places(state: State, side: Clustering) -> Column:
    from clang_dsl.interpreter.commands.figure import figure_of

    figure = figure_of(state)
    if not figure.view.column_order:
        return np.argsort(side.order) + 1
    return np.argsort(load(figure.view.column_order)(figure.shown, **figure.options)) + 1


def _table(
    dataset: Dataset, labeling: Labeling, places: Callable[[], Column]
) -> dict[str, Callable[[], Column]]:
    added: dict[str, Callable[[], Column]] = {
        "cluster": labeling.labels,
        "order": places,
        "medoid": labeling.medoids,
        "silhouette": labeling.silhouettes,
    }
    clustering = labeling.clustering
    if clustering.finds_duplicates:
        added["canonical"] = lambda: labeling.spread(canonical_names(clustering), None)
    if (memberships := clustering.fit.memberships) is not None:
        for number, column in enumerate(memberships.T, 1):
            added[f"membership_{number}"] = partial(labeling.spread, column, 0)
    if clustering.unusual is not None:
        added["unusual"] = partial(labeling.spread, clustering.unusual, True)
    if clustering.names:
        names = texts([clustering.name(number) for number in range(len(clustering.sizes))])
        added["cluster_name"] = lambda: names[labeling.labels()]
    lazy: dict[str, Callable[[], Column]] = {"id": lambda: dataset.ids}
    for title, name in titled(dataset.columns, ["id", *added]).items():
        lazy[title] = partial(dataset.columns.__getitem__, name)
    return lazy | added


def all_memberships(labeling: Labeling) -> Column:
    """A column for each of a model's clusters, even if no object went to the last ones."""
    memberships, model = labeling.memberships(), labeling.clustering.model
    return np.pad(memberships, ((0, 0), (0, model.c - memberships.shape[1] if model else 0)))


def side_of(state: State, axis: str) -> Clustering:
    """The current clustering of the rows, or that of the columns."""
    if axis not in AXES:
        raise unknown("axis", axis, AXES)
    clustering = state.current.clustering
    side = clustering if axis == "rows" else clustering.columns
    if side is None:
        raise CdotError(f"{clustering.dataset.name} ({clustering.dataset.kind}) has no columns")
    return side
