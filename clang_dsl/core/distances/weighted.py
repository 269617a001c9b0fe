"""Distances in which a column of weight 2 counts as if it were there twice."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import gcd, lcm

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.distances import gaps
from clang_dsl.core.distances.blocks import absolute, dense
from clang_dsl.core.distances.space import Space
from clang_dsl.errors import CdotError
from clang_dsl.limits import require_memory

#: These add up a term for each column, so a column is stretched by this power of its weight.
STRETCH = {"euclidean": 0.5, "sqeuclidean": 0.5, "cosine": 0.5, "manhattan": 1, "braycurtis": 1}
#: These do not change if every column is repeated alike, so whole copies stand for any weights.
REPEATED = ("pearson", "spearman", "jaccard")
MOST_COPIES = 100


def weighted(name: str, space: Callable[[Floats], Space], values: Floats, weights: Floats) -> Space:
    """The distance `name`, whose plain form is `space`, with a weight for each column."""
    values = dense(values)
    if name in REPEATED:
        copies = _copies(name, weights)
        require_memory(24 * len(values) * sum(copies), f"{name} with these weights")
        return space(np.repeat(values, copies, axis=1))
    stretched = values * weights ** STRETCH[name]
    # A pair with gaps is rescaled to all columns, by the weight of those that it has in common.
    if gaps.has_gaps(values) and name == "manhattan":
        return gaps.folded(values, absolute, weights=weights)
    if gaps.has_gaps(values) and name in ("euclidean", "sqeuclidean"):
        squares = gaps.squares(stretched, weights)
        return squares.unsquared() if name == "euclidean" else squares
    return space(stretched)


def _copies(name: str, weights: Floats) -> list[int]:
    """The smallest whole numbers that are in the proportions of the weights."""
    ratios = [Fraction(it).limit_denominator(MOST_COPIES) for it in weights / weights.max()]
    common = lcm(*(ratio.denominator for ratio in ratios))
    copies = [int(ratio * common) for ratio in ratios]
    if common > MOST_COPIES or not np.allclose(np.array(ratios, float), weights / weights.max()):
        raise CdotError(
            f"{name} needs weights in the proportions of whole numbers up to {MOST_COPIES}",
            hints=["round them, as in weights=[a=2, b=0.5]"],
        )
    return [count // gcd(*copies) for count in copies]
