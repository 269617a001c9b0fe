"""The JSON result and the Newick tree."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np

from clang_dsl.catalog.entries import Method
from clang_dsl.core.arrays import Floats, is_sparse
from clang_dsl.core.fit import FirstLabels, Seeds
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.payloads import Features
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.labeling import medoid_ids
from clang_dsl.data.results.scores import Scores
from clang_dsl.errors import CdotError
from clang_dsl.interpreter.commands.given_tree import with_leaves_as_one
from clang_dsl.interpreter.commands.objects import dataset_of
from clang_dsl.interpreter.commands.saving.table import side_of
from clang_dsl.interpreter.commands.saving.tree import has_tree, newick_of
from clang_dsl.interpreter.state import State

FORMAT = 1


def write_newick(state: State, file: BinaryIO, **part: Any) -> None:
    state = with_leaves_as_one(state)
    clustering = _whole_side(state, **part)
    if not has_tree(clustering):
        asked, cure = state.current.clustering, "cluster with nj, or with a linkage such as average"
        which = "" if clustering is asked else " of the columns"
        raise CdotError(
            f"`cluster {asked.method.title}` gives no tree{which} to save",
            hints=[f"{cure}, and l=" if which else cure],
        )
    file.write(f"{newick_of(state, clustering)}\n".encode(errors="replace"))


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
        "silhouettes_sampled": clustering.cohesion.sampled or None,
        "cautions": [
            {"kind": it.kind.value, "sentence": it.sentence} for it in clustering.cautions
        ],
        "method": {"name": clustering.method.name, "options": _options(clustering)},
        "distance": distance and distance.name,
        "weights": clustering.geometry.weights or None,
        "scalings": clustering.dataset.scalings,
        "clusters": clustering.numbers,
        "names": [clustering.name(number) for number in clustering.numbers],
        "medoids": medoid_ids(clustering)[clustering.numbers],
        "memberships": None if fit.memberships is None else labeling.memberships(),
        "linkage": fit.linkage,
        "leaves": clustering.dataset.ids if fit.linkage is not None and clustering.hidden else None,
        "newick": None if fit.phylogeny is None else newick_of(state, clustering),
        "choice": fit.choice and fit.choice._asdict(),
    }
    if fit.centres is not None and _is_dense_table(clustering.dataset):
        result |= {"features": clustering.dataset.features, "centres": _centres(clustering)}
    if (columns := clustering.cut_columns) is not None:
        result |= {"column_ids": columns.dataset.ids, "column_labels": columns.labels}
        result["column_linkage"] = columns.fit.linkage
    present = {key: value for key, value in result.items() if value is not None}
    text = json.dumps(_plain(present), ensure_ascii=False)
    file.write(f"{text}\n".encode(errors="backslashreplace"))  # which is JSON's own escape


def _whole_side(state: State, axis: str = "rows", columns: object = None) -> Clustering:
    if columns is not None:
        raise CdotError("columns= is for tables: .csv, .tsv, .parquet or .xlsx")
    return side_of(state, axis)


def _options(clustering: Clustering) -> dict[str, object]:
    def written(value: object) -> object:
        if isinstance(value, Seeds):
            return clustering.dataset.ids[value.rows]
        return value.labels + 1 if isinstance(value, FirstLabels) else value

    return {name: written(value) for name, value in clustering.options.items()}


def _is_dense_table(dataset: Dataset) -> bool:
    return dataset.holds(Features) and not is_sparse(dataset.loaded_values)


def _centres(clustering: Clustering) -> Floats:
    """The mean of each cluster, in the units that the data was loaded in."""
    values, memberships = clustering.dataset.loaded_values, clustering.fit.memberships
    known = ~np.isnan(values)
    filled = np.where(known, values, 0)

    def centre(number: int) -> Floats:
        if memberships is None:
            weights = (clustering.labels == number).astype(float)
        else:
            assert isinstance(clustering.method, Method)
            weights = memberships[:, number - 1] ** clustering.method.fuzziness(clustering.options)
        with np.errstate(invalid="ignore"):
            return weights @ filled / (weights @ known)

    return np.array([centre(number) for number in clustering.numbers])


def _plain(value: Any) -> Any:
    """Convert arrays and mappings to JSON's types. JSON has no NaN, so a gap becomes null."""
    if isinstance(value, np.ndarray | np.generic):
        is_clean = value.dtype.kind != "f" or np.isfinite(value).all()
        return value.tolist() if is_clean else _plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value
