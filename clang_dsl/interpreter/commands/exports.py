"""The saved table, the JSON result and the Newick tree."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from clang_dsl.catalog.commands import AXES
from clang_dsl.core.arrays import Floats, is_sparse
from clang_dsl.core.fit import FirstLabels, Seeds
from clang_dsl.data.dataset import Column, Dataset, find_column
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.labeling import Labeling, medoid_ids, medoid_rows
from clang_dsl.data.results.scores import Scores
from clang_dsl.errors import CdotError, unknown
from clang_dsl.interpreter.commands.objects import dataset_of
from clang_dsl.interpreter.state import State

FORMAT = 1


def table(
    state: State, axis: str = "rows", columns: Sequence[str] | None = None, *, quick: bool = False
) -> dict[str, Column]:
    """A row per object, in the data's order. Columns that are not wanted are not computed.

    `quick` leaves row numbers as numbers, which are written far faster than ids.
    """
    if axis == "rows":
        labeling = state.current
        dataset = dataset_of(state)
        lazy = _table(dataset, labeling, lambda: state.figure.places)
        if quick and dataset.given_ids is None and not labeling.clustering.hidden:
            lazy["id"] = lambda: np.arange(1, dataset.n + 1)
            lazy["medoid"] = lambda: (medoid_rows(labeling.clustering) + 1)[labeling.labels()]
    else:
        side = _side(state, axis)
        labeling = Labeling(side, np.arange(side.dataset.n))
        lazy = _table(side.dataset, labeling, lambda: np.argsort(side.order) + 1)
    names = list(lazy) if columns is None else [find_column(name, lazy) for name in columns]
    found = {name: lazy[name]() for name in names}
    if "silhouette" in found and labeling.clustering.cohesion.sampled:
        state.host.say("silhouettes and medoids are measured against a sample of each cluster")
    return found


def _write_table(separator: str, state: State, file: BinaryIO, **part: Any) -> None:
    from clang_dsl.data.export import write_table

    write_table(table(state, **part, quick=True), file, separator)


write_csv = partial(_write_table, ",")
write_tsv = partial(_write_table, "\t")


def write_newick(state: State, file: BinaryIO, **part: Any) -> None:
    clustering = _whole_side(state, **part)
    if clustering.fit.linkage is None and clustering.fit.phylogeny is None:
        asked, cure = state.current.clustering, "cluster with nj, or with a linkage such as average"
        which = "" if clustering is asked else " of the columns"
        raise CdotError(
            f"`cluster {asked.method.title}` gives no tree{which} to save",
            hints=[f"{cure}, and l=" if which else cure],
        )
    file.write(f"{_newick(clustering)}\n".encode())


def write_json(state: State, file: BinaryIO, **part: Any) -> None:
    if _whole_side(state, **part) is not state.current.clustering:
        raise CdotError("the JSON holds both axes", hints=["remove axis="])
    labeling = state.current
    clustering, fit = labeling.clustering, labeling.clustering.fit
    distance = clustering.geometry.distance
    result = {
        "format": FORMAT,
        "ids": dataset_of(state).ids,
        "labels": labeling.labels(),
        "scores": dict(Scores(clustering)),
        "method": {"name": clustering.method.name, "options": _options(clustering)},
        "distance": distance and distance.name,
        "scalings": clustering.dataset.scalings,
        "names": [clustering.name(number) for number in clustering.numbers],
        "medoids": medoid_ids(clustering)[clustering.numbers],
        "memberships": None if fit.memberships is None else labeling.memberships(),
        "linkage": fit.linkage,
        "leaves": clustering.dataset.ids if fit.linkage is not None and clustering.hidden else None,
        "newick": None if fit.phylogeny is None else _newick(clustering),
        "choice": fit.choice and fit.choice._asdict(),
    }
    if fit.centres is not None and not is_sparse(clustering.dataset.loaded_values):
        result |= {"features": clustering.dataset.features, "centres": _centres(clustering)}
    if (columns := clustering.cut_columns) is not None:
        result |= {"column_ids": columns.dataset.ids, "column_labels": columns.labels}
        result["column_linkage"] = columns.fit.linkage
    present = {key: value for key, value in result.items() if value is not None}
    file.write(json.dumps(_plain(present), ensure_ascii=False).encode() + b"\n")


def _table(
    dataset: Dataset, labeling: Labeling, places: Callable[[], Column]
) -> dict[str, Callable[[], Column]]:
    added: dict[str, Callable[[], Column]] = {
        "cluster": labeling.labels,
        "order": places,
        "medoid": labeling.medoids,
        "silhouette": labeling.silhouettes,
    }
    if (memberships := labeling.clustering.fit.memberships) is not None:
        for number, column in enumerate(memberships.T, 1):
            added[f"membership_{number}"] = partial(labeling.spread, column, 0)
    lazy: dict[str, Callable[[], Column]] = {"id": lambda: dataset.ids}
    for name in dataset.columns:
        title = name
        while title in lazy or title in added or (title != name and title in dataset.columns):
            title += "_input"
        lazy[title] = partial(dataset.columns.__getitem__, name)
    return lazy | added


def _side(state: State, axis: str) -> Clustering:
    if axis not in AXES:
        raise unknown("axis", axis, AXES)
    clustering = state.current.clustering
    side = clustering if axis == "rows" else clustering.columns
    if side is None:
        raise CdotError(f"{clustering.dataset.name} ({clustering.dataset.kind}) has no columns")
    return side


def _whole_side(state: State, axis: str = "rows", columns: object = None) -> Clustering:
    if columns is not None:
        raise CdotError("columns= is for tables: .csv or .tsv")
    return _side(state, axis)


def _newick(clustering: Clustering) -> str:
    from clang_dsl.core.trees.newick import newick

    return newick(clustering.fit, clustering.dataset.ids.tolist()).strip()


def _options(clustering: Clustering) -> dict[str, object]:
    def written(value: object) -> object:
        if isinstance(value, Seeds):
            return clustering.dataset.ids[value.rows]
        return value.labels + 1 if isinstance(value, FirstLabels) else value

    return {name: written(value) for name, value in clustering.options.items()}


def _centres(clustering: Clustering) -> Floats:
    """In the units that the data was loaded in."""
    values, memberships = clustering.dataset.loaded_values, clustering.fit.memberships
    assert values is not None
    known = ~np.isnan(values)
    filled = np.where(known, values, 0)

    def centre(number: int) -> Floats:
        if memberships is None:
            weights = (clustering.labels == number).astype(float)
        else:
            weights = memberships[:, number - 1] ** clustering.options["m"]
        with np.errstate(invalid="ignore"):
            return weights @ filled / (weights @ known)

    return np.array([centre(number) for number in clustering.numbers])


def _plain(value: Any) -> Any:
    """Only what JSON has: it lacks NaN, so a gap is null."""
    if isinstance(value, np.ndarray | np.generic):
        is_clean = value.dtype.kind != "f" or np.isfinite(value).all()
        return value.tolist() if is_clean else _plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value
