"""`c=auto` for a mixture: the lowest Bayesian information criterion (Schwarz 1978)."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from clang_dsl.core.cmeans.prepare import TooFewObjects
from clang_dsl.core.distances.space import Space
from clang_dsl.core.fit import Choice, Fit
from clang_dsl.core.mixtures.gmm import COLLAPSED
from clang_dsl.core.validity.structure import (
    FEW,
    NO_STRUCTURE,
    ONE_CLUSTER,
    has_structure,
    many_clusters,
)
from clang_dsl.core.validity.survey import survey
from clang_dsl.progress import track

PATIENCE = 3  # further counts that c=auto tries after the best


def by_information(
    fit: Callable[[Space, int], Fit],
    space: Space,
    counts: range | None,
    *,
    rng: np.random.Generator,
    may_sample: bool,
) -> Fit:
    tried = list(counts or range(2, max(2, min(FEW, space.n // 2)) + 1))
    if counts is None and (many := many_clusters(space)):
        tried = [many - 1, many, many + 1]
    rows = survey(space).rows
    sample = space if len(rows) == space.n else space.take(rows)
    fits: dict[int, Fit] = {}
    for c in track("choosing c", tried):
        try:
            fits[c] = fit(sample, c)
        except TooFewObjects:
            if counts and not fits:
                raise
            break
        if counts is None and c >= _best(fits) + PATIENCE:
            break
    fits = fits or {1: fit(sample, 1)}
    c = _best(fits)
    clear = has_structure(space)
    reason = f"c={c} has the lowest BIC" if clear else NO_STRUCTURE
    if not clear and 1 in fits:
        c, reason = 1, ONE_CLUSTER
    elif clear and sample is not space:
        reason = f"in a sample of {sample.n:,} objects, {reason}"
    choice = Choice("bic", {"bic": {k: it.scores["bic"] for k, it in fits.items()}}, reason, clear)
    return (fits[c] if sample is space else fit(space, c))._replace(choice=choice)


def _best(fits: dict[int, Fit]) -> int:
    return min(fits, key=lambda c: (COLLAPSED in fits[c].notes, fits[c].scores["bic"]))
