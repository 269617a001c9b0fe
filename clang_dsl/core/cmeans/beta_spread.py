"""The β-spread (Hathaway and Bezdek 1994), which removes a relation's negative distances."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.cmeans.forms import Form, Relation
from clang_dsl.errors import CdotError

NEGATIVE = 1e-12  # smaller negative shares of the largest dissimilarity are rounding
CHECKED = 600  # the most objects that the Euclidean test uses
ROUNDING = 0.005  # how far off each entry may be, as a share of the mean


class NotEuclidean(CdotError):
    def __init__(self, alternative: str) -> None:
        super().__init__(
            "these dissimilarities are not squared Euclidean distances, as this method needs",
            hints=[f"use {alternative}, which corrects for that"],
        )


def required_beta(
    form: Form, distances: Floats, factors: Callable[[], Floats], beta: float, alternative: str
) -> float:
    """The least β, from `beta` up, at which no `distances + β/2 × factors` is negative.

    If `alternative` is set, a negative distance is instead an error that suggests that method.
    """
    assert isinstance(form, Relation)
    floor = -NEGATIVE * form.largest
    if distances.min() >= floor:
        return beta
    if alternative:
        raise NotEuclidean(alternative)
    lengths = factors()
    negative = (distances + beta / 2 * lengths < floor) & (lengths > 0)
    return float(np.max(-2 * distances[negative] / lengths[negative], initial=beta))


def require_euclidean(form: Form, alternative: str) -> None:
    """Refuse a non-Euclidean relation first, so that failing does not depend on the seed.

    It is Euclidean if its double-centred matrix is positive semidefinite, which Cholesky tests.
    """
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
        raise NotEuclidean(alternative) from None
