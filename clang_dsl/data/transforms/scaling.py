"""The scalings of `scale`. Each takes the chosen columns and gives them back scaled."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Floats, Sparse, is_sparse
from clang_dsl.data.columns import as_text
from clang_dsl.data.dataset import Dataset, find_column
from clang_dsl.data.geometry import moments
from clang_dsl.errors import CdotError, counted, listing
from clang_dsl.limits import require_memory

Say = Callable[[str], None]
AXES = {"columns": 0, "rows": 1}


def scaled(
    dataset: Dataset, name: str, scaling: Callable[..., Any], say: Say, **options: Any
) -> Dataset:
    values = dataset.values
    if values is None or not values.shape[1]:
        raise CdotError(f"{dataset.name} ({dataset.kind}) has no numeric features to scale")
    columns = options.pop("columns", None)
    if columns is None:
        result = scaling(dataset, say, **options)
    else:
        known = dict.fromkeys([*dataset.features, *dataset.columns])
        names = list(dict.fromkeys(find_column(column, known) for column in columns))
        if others := [column for column in names if column not in dataset.features]:
            raise CdotError(
                f"only numeric features can be scaled, not {listing(others)}",
                hints=[f"choose from {listing(dataset.features)}"],
            )
        places = [dataset.features.index(column) for column in names]
        result = _dense(dataset).copy()
        part = replace(dataset, values=result[:, places], features=names)
        result[:, places] = scaling(part, say, **options)
    scalings = (*dataset.scalings, name)
    return replace(dataset, values=result, unscaled=dataset.loaded_values, scalings=scalings)


def zscore(dataset: Dataset, say: Say, *, axis: str) -> Floats:
    values = _dense(dataset)
    return _shifted(dataset, say, values, *moments(values, AXES[axis]), axis)


def minmax(dataset: Dataset, say: Say, *, axis: str) -> Floats:
    halves = _dense(dataset) / 2  # so that the range of huge values stays finite
    low, high = np.fmin.reduce(halves, AXES[axis]), np.fmax.reduce(halves, AXES[axis])
    return _shifted(dataset, say, halves, low, high - low, axis)


def tfidf(dataset: Dataset, say: Say) -> Sparse:
    from clang_dsl.core.coclustering import weighting
    from clang_dsl.data.readers.infer.counts import as_counts

    weights = weighting.tfidf(as_counts(dataset))
    return weights if is_sparse(dataset.values) else weights.toarray()


def _logarithm(
    function: Any, dataset: Dataset, say: Say, *, offset: float, axis: str
) -> Floats | Sparse:
    values: Any = dataset.values
    if is_sparse(values) and offset == 1 and values.data.min(initial=0) > -1:
        result = values.copy()  # zeros stay zeros
        result.data = function(result.data + 1)
        return result
    values = _dense(dataset)
    bad = np.argwhere(values + offset <= 0)
    if len(bad):
        row, column = bad[0]
        least = np.nanmin(values)
        raise CdotError(
            f"{as_text(float(values[row, column] + offset))} has no logarithm: row"
            f" {dataset.ids[row]}, column {dataset.features[column]} of {dataset.name}"
            f" ({counted(len(bad), 'such cell')} in all)",
            hints=[
                f"add offset={as_text(float(1 - least))}, or choose the columns with columns=[…]",
                *(["negative values may be logarithms already"] if least < 0 else []),
            ],
        )
    return function(values + offset)


log = partial(_logarithm, np.log)
log2 = partial(_logarithm, np.log2)
log10 = partial(_logarithm, np.log10)


def _shifted(
    dataset: Dataset, say: Say, values: Floats, origin: Floats, unit: Floats, axis: str
) -> Floats:
    constant = np.flatnonzero(unit == 0).tolist()
    if constant:
        names: Sequence[str] = dataset.features if axis == "columns" else dataset.ids.tolist()
        which = listing([names[place] for place in constant])
        say(f"{counted(len(constant), 'constant ' + axis[:-1])} set to 0: {which}")
    result = values - np.expand_dims(origin, AXES[axis])
    result /= np.expand_dims(np.where(unit == 0, np.inf, unit), AXES[axis])
    return result


def _dense(dataset: Dataset) -> Floats:
    values: Any = dataset.values
    if not is_sparse(values):
        return values
    hints = ["`scale tfidf` and `scale log offset=1` keep it sparse"]
    require_memory(32 * values.shape[0] * values.shape[1], f"filling in {dataset.name}", hints)
    return values.toarray()
