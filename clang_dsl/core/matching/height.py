"""Where to cut: as high as leaves few of the joins false, by two estimates that need no labels."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.components import components
from clang_dsl.core.matching.groups import joins_up_to
from clang_dsl.core.matching.space import NameSpace

STEP = 0.05
MOST_FALSE = 0.05  # of the joins, with a standard deviation to spare
ENOUGH_JOINS = 30  # to estimate anything
ENOUGH_ESTABLISHED = 4
PEAK = 3  # times the joins of the valley before it


class Heights(NamedTuple):
    """In steps."""

    lowest: int
    usual: int  # for too few joins to judge by
    highest: int
    seen: int  # joins up to here show how chance ones grow
    growth: float  # of chance joins from one step to the next, at the least


FOR_NAMES = Heights(2, 5, 6, 8, 1.5)
FOR_RECORDS = Heights(7, 8, 13, 16, 2.5)


class Cut(NamedTuple):
    height: float
    is_estimated: bool


def best_cut(space: NameSpace) -> Cut:
    heights = FOR_RECORDS if len(space.fields) > 1 else FOR_NAMES
    a, b, levels = joins_up_to(space, "average", heights.seen * STEP)
    # Step 0 holds the copies, and step k the joins up to k times STEP.
    steps = np.ceil((levels / STEP).round(9)).astype(int)
    joins = np.bincount(steps, minlength=heights.seen + 1)
    if joins[: heights.highest + 1].sum() < ENOUGH_JOINS:
        return Cut(round(heights.usual * STEP, 2), False)
    false = _by_chance(joins, heights.growth)
    if heights is FOR_RECORDS:
        false = np.maximum(false, _of_established(a, b, steps, joins, space.n))
    expected = np.cumsum(false)
    is_safe = expected + np.sqrt(expected) <= MOST_FALSE * np.cumsum(joins)
    step = heights.lowest
    while step < heights.highest and is_safe[step + 1]:
        step += 1
    return Cut(round(step * STEP, 2), True)


def _by_chance(joins: Ints, growth: float) -> Floats:
    """Chance joins grow with the height. So those of each step bound those of the steps below."""
    scale = growth ** np.arange(len(joins))
    return np.minimum.accumulate((joins / scale)[::-1])[::-1] * scale


def _of_established(a: Ints, b: Ints, steps: Ints, joins: Ints, n: int) -> Floats:
    """False joins, from those of two groups that each have duplicates of their own.

    A slip is seldom made twice, so such groups are distinct: neighbours, or branches of a chain.
    If a share q of all groups has duplicates, one false join in q² is of that kind.
    This counts only where it explains most of a peak, as true duplicates may repeat too.
    """
    is_low = steps <= FOR_RECORDS.lowest
    groups = components(n, a[is_low], b[is_low])
    is_repeated = np.bincount(groups) > 1
    both = ~is_low & is_repeated[groups[a]] & is_repeated[groups[b]]
    counts = np.bincount(steps[both], minlength=len(joins))
    false = counts / max(is_repeated.mean(), 1 / n) ** 2
    valley = np.minimum.accumulate(np.where(np.arange(len(joins)) < FOR_RECORDS.lowest, n, joins))
    return false * ((counts >= ENOUGH_ESTABLISHED) & (2 * false > joins) & (joins > PEAK * valley))
