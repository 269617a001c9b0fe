"""Negative distances, which only a non-Euclidean relation gives: β-spread, or a refusal."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.cmeans.forms import Form, Relation
from clang_dsl.errors import CdotError

NEGATIVE = 1e-12  # of the largest dissimilarity
CHECKED = 600  # objects
ROUNDING = 0.005  # how far off each entry may be, as a share of the mean


class NotEuclidean(CdotError):
    def __init__(self, cure: str) -> None:
        super().__init__(
            "these dissimilarities are not squared Euclidean distances, as this method needs",
            hints=[f"use {cure}, which corrects for that"],
        )


def widened(
    form: Form, distances: Floats, reach: Callable[[], Floats], beta: float, cure: str
) -> float:
    """The least β, from `beta` up, at which no `distances + β/2 × reach` is negative.

    A method that may not raise β names the one that may as its `cure`.
    """
    assert isinstance(form, Relation)
    floor = -NEGATIVE * form.largest
    if distances.min() >= floor:
        return beta
    if cure:
        raise NotEuclidean(cure)
    lengths = reach()
    negative = (distances + beta / 2 * lengths < floor) & (lengths > 0)
    return float(np.max(-2 * distances[negative] / lengths[negative], initial=beta))


def require_euclidean(form: Form, cure: str) -> None:
    """Refuse at once what the rounds would meet only from some starts."""
    if form.euclidean:
        return
    step = -(-form.n // CHECKED)
    squares = form.data[::step, ::step]
    if not (mean := squares.mean()):
        return
    squares = squares / mean
    products = squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares - 1
    # Independent errors in the entries move the eigenvalues by about √n times their size.
    products[np.diag_indices_from(products)] += ROUNDING * np.sqrt(len(products))
    try:
        np.linalg.cholesky(products)
    except np.linalg.LinAlgError:
        raise NotEuclidean(cure) from None
