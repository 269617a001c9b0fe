"""`scale pca`. The features stay as they are; only distances see the components."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Floats, is_sparse
from clang_dsl.core.distances.blocks import dense
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.payloads import Features
from clang_dsl.data.transforms.fitted import GapFill, Projection, Scaling
from clang_dsl.errors import CdotError, counted

USUAL_COMPONENTS = 30


def pca(dataset: Dataset, say: Callable[[str], None], *, components: int | None) -> Projection:
    from clang_dsl.core.distances.vectors import euclidean
    from clang_dsl.core.projection import principal_axes

    values: Any = dataset.values
    most = max(min(len(dataset.features), dataset.n - 1), 1)
    if components is not None and components > most:
        size = f"{counted(dataset.n, 'row')} of {counted(len(dataset.features), 'feature')}"
        raise CdotError(
            f"{size} have at most {counted(most, 'component')}", hints=["ask for fewer"]
        )
    count = components or min(most, USUAL_COMPONENTS)
    if not is_sparse(values) and (gaps := int(np.isnan(values).sum())):
        say(f"the column's mean stands in for {counted(gaps, 'missing value')}")
        values = GapFill.of(values).apply(values)
    axes = principal_axes(euclidean(values), count)
    if not axes.total:
        raise CdotError(f"every column of {dataset.name} is constant, so it has no components")
    means = np.asarray(values.mean(axis=0)).ravel()
    # Each axis is the columns' regression on its coordinates.
    scatters = np.where(axes.variances > 0, axes.variances * (dataset.n - 1), np.inf)
    directions = (values if is_sparse(values) else values - means).T @ axes.coordinates / scatters
    share = axes.variances.sum() / axes.total
    say(f"distances use {counted(count, 'principal component')}, with {share:.0%} of the variance")
    return Projection(means, directions)


def projecting(dataset: Dataset) -> Scaling | None:
    """The `scale pca` in force. A table's has no meaning once its columns are the objects."""
    scalings = dataset.require(Features).scalings if dataset.holds(Features) else ()
    found = (it for it in scalings if isinstance(it.transform, Projection))
    return next((it for it in found if set(it.columns or ()) <= set(dataset.features)), None)


def require_unprojected(dataset: Dataset) -> None:
    if dataset.text_vectors is not None:
        raise CdotError(
            "the distance in force has read the texts already, so this would not change it",
            hints=["to compare the columns instead, first say `distance cosine`"],
        )
    if projecting(dataset):
        raise CdotError(
            "`scale pca` has fixed the columns that distances use",
            hints=["move this statement above `scale pca`"],
        )


def components_of(dataset: Dataset) -> Floats | None:
    """The components, then any features that `scale pca` was not given; None without it."""
    scaling = projecting(dataset)
    if scaling is None or scaling.columns is None:
        return None
    if scaling.columns == list(dataset.features):
        return scaling.transform.apply(dataset.values)
    place = {name: column for column, name in enumerate(dataset.features)}
    taken = [place.pop(name) for name in scaling.columns]
    others = dense(dataset.values[:, list(place.values())])
    return np.hstack([scaling.transform.apply(dataset.values[:, taken]), others])
