"""The scalings of `scale`. Each fits a transform to the chosen columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Floats, is_sparse
from clang_dsl.data.columns import as_text, find_columns
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.payloads import Features
from clang_dsl.data.transforms.components import require_unprojected
from clang_dsl.data.transforms.fitted import (
    Logarithm,
    Projection,
    RowShift,
    Scaling,
    Shift,
    TfIdf,
    Transform,
)
from clang_dsl.errors import CdotError, counted, listing
from clang_dsl.limits import require_memory

Say = Callable[[str], None]


def scaled(
    dataset: Dataset, name: str, fit: Callable[..., Transform], say: Say, **options: Any
) -> Dataset:
    if not dataset.features:
        raise CdotError(f"{dataset.name} ({dataset.kind}) has no numeric features to scale")
    require_unprojected(dataset)
    names = options.pop("columns", None)
    if names is not None:
        known = dict.fromkeys([*dataset.features, *dataset.columns])
        names = list(dict.fromkeys(find_columns(names, known)))
        if others := [column for column in names if column not in dataset.features]:
            raise CdotError(
                f"only numeric features can be scaled, not {listing(others)}",
                hints=[f"choose from {listing(dataset.features)}"],
            )
    transform = fit(_part(dataset, names), say, **options)
    if names is None and isinstance(transform, Projection):
        names = list(dataset.features)  # a later `derive` may add others
    return applied(dataset, Scaling(name, transform, names))


def applied(dataset: Dataset, scaling: Scaling) -> Dataset:
    """The dataset after a scaling, which may have been fitted to other rows."""
    scalings = (*dataset.require(Features).scalings, scaling._replace(features=dataset.features))
    if isinstance(scaling.transform, Projection):
        return dataset.with_features(scalings=scalings)
    result = _transformed(_part(dataset, scaling.columns), scaling.transform)
    if scaling.columns is not None:
        result, part = _dense(dataset).copy(), result
        result[:, list(map(dataset.features.index, scaling.columns))] = part
    return dataset.with_features(values=result, unscaled=dataset.loaded_values, scalings=scalings)


def _shift(rule: str, dataset: Dataset, say: Say, *, axis: str) -> Transform:
    values, by_row = _dense(dataset), RowShift(rule)
    shift = by_row.shift(values) if axis == "rows" else getattr(Shift, rule)(values)
    if constant := np.flatnonzero(shift.unit == 0).tolist():
        names: Sequence[str] = dataset.features if axis == "columns" else dataset.ids.tolist()
        which = listing([names[place] for place in constant])
        say(f"{counted(len(constant), 'constant ' + axis[:-1])} set to 0: {which}")
    return by_row if axis == "rows" else shift


def _logarithm(function: str, dataset: Dataset, say: Say, *, offset: float, axis: str) -> Transform:
    return Logarithm(function, offset)


zscore = partial(_shift, "zscore")
minmax = partial(_shift, "minmax")
log = partial(_logarithm, "log")
log2 = partial(_logarithm, "log2")
log10 = partial(_logarithm, "log10")


def tfidf(dataset: Dataset, say: Say) -> Transform:
    from clang_dsl.data.readers.infer.counts import as_counts

    return TfIdf.of(as_counts(dataset))


def _part(dataset: Dataset, names: list[str] | None) -> Dataset:
    if names is None:
        return dataset
    values = _dense(dataset)[:, list(map(dataset.features.index, names))]
    return dataset.with_features(values=values, names=names)


def _transformed(dataset: Dataset, transform: Transform) -> Any:
    """Gives a transform the values in the form that it needs, or says which cell is unfit."""
    if isinstance(transform, TfIdf):
        from clang_dsl.data.readers.infer.counts import as_counts

        weights = transform.apply(as_counts(dataset))
        return weights if dataset.is_sparse else weights.toarray()
    if isinstance(transform, Logarithm) and transform.keeps_zeros(dataset.values):
        return transform.apply(dataset.values)
    values = _dense(dataset)
    if isinstance(transform, Logarithm):
        _require_positive(dataset, values, transform.offset)
    return transform.apply(values)


def _require_positive(dataset: Dataset, values: Floats, offset: float) -> None:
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


def _dense(dataset: Dataset) -> Floats:
    values = dataset.values
    if not is_sparse(values):
        return values
    hints = ["`scale tfidf` and `scale log offset=1` keep it sparse"]
    require_memory(32 * values.shape[0] * values.shape[1], f"filling in {dataset.name}", hints)
    return values.toarray()
