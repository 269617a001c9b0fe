"""Where to cut: as high as leaves few of the joins false, by signs that need no labels."""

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
FEW_COLUMNS = 3
MOSTLY_NAME = 0.75  # of the weight; a column such as the country says too little to cut higher
PEAK = 3  # times the joins of the valley before it


class Heights(NamedTuple):
    """In steps."""

    lowest: int
    usual: int  # for too few joins to judge by
    highest: int
    seen: int  # joins up to here show how chance ones grow
    growth: float  # of chance joins from one step to the next, at the least


FOR_NAMES = Heights(2, 3, 7, 9, 1.5)
FOR_RECORDS = Heights(7, 7, 14, 16, 2.5)


class Cut(NamedTuple):
    height: float
    is_estimated: bool
    #: `complete` where namesakes are to stay apart: a record with a gap is near to both.
    linkage: str


def best_cut(space: NameSpace) -> Cut:
    is_record = space.weights[0] < MOSTLY_NAME
    heights = FOR_RECORDS if is_record else FOR_NAMES
    if is_record and len(space.fields) <= FEW_COLUMNS:  # stay below two names at one address
        below = int(np.sqrt(space.weights[0]) / STEP - 1e-6)
        heights = heights._replace(highest=min(heights.highest, below))
    a, b, levels = joins_up_to(space, "average", heights.seen * STEP)
    # Step 0 holds the copies, and step k the joins up to k times STEP.
    steps = np.ceil((levels / STEP).round(9)).astype(int)
    joins = np.bincount(steps, minlength=heights.seen + 1)
    is_estimated = bool(joins[: heights.highest + 1].sum() >= ENOUGH_JOINS)
    step = heights.usual
    if is_estimated:
        step = _highest_safe(joins, heights)
        if is_record:
            step = _below_relatives(step, joins, heights.lowest, space.n, (a, b, steps))
        while step > heights.usual and not joins[step]:  # a model would match new names up to here
            step -= 1
    is_strict = is_record and step == heights.lowest
    return Cut(round(step * STEP, 2), is_estimated, "complete" if is_strict else "average")


def _highest_safe(joins: Ints, heights: Heights) -> int:
    expected = np.cumsum(_by_chance(joins, heights.growth))
    is_safe = expected + np.sqrt(expected) <= MOST_FALSE * np.cumsum(joins)
    step = heights.lowest
    while step < heights.highest and is_safe[step + 1]:
        step += 1
    return step


def _below_relatives(step: int, joins: Ints, lowest: int, n: int, tree: tuple[Ints, ...]) -> int:
    """`tree` has the two sides and the step of each join."""
    a, b, steps = tree
    valley = _before_a_peak(joins[: step + 1], lowest)
    is_low, is_high = steps <= valley, (steps > valley) & (steps <= step)
    groups = components(n, a[is_low], b[is_low])
    if valley < step and not _are_copies(groups, a[is_high], b[is_high]):
        return max(valley - 1, lowest)  # the valley holds the foot of the peak
    return step


def _by_chance(joins: Ints, growth: float) -> Floats:
    """Chance joins grow with the height. So those of each step bound those of the steps below."""
    scale = growth ** np.arange(len(joins))
    return np.minimum.accumulate((joins / scale)[::-1])[::-1] * scale


def _before_a_peak(joins: Ints, lowest: int) -> int:
    """The valley before the first peak, or else the last step."""
    valley = lowest
    for step in range(lowest, len(joins)):
        if joins[step] > PEAK * joins[valley] + 1:
            return valley
        if joins[step] < joins[valley]:
            valley = step
    return len(joins) - 1


def _are_copies(groups: Ints, a: Ints, b: Ints) -> bool:
    """Whether a peak of joins is of bad copies, and not of relatives or branches of a chain.

    Those would each have duplicates of their own as often as any group has. Copies show in fewer
    joins of two such groups, as a slip is seldom made twice, or in more joins to one.
    """
    is_repeated = np.bincount(groups) > 1
    share = is_repeated.mean()
    sides = is_repeated[groups[a]].astype(int) + is_repeated[groups[b]]
    _, one, both = np.bincount(sides, minlength=3)
    usual_one, usual_both = len(a) * 2 * share * (1 - share), len(a) * share**2
    is_fewer = both < usual_both / 2 - np.sqrt(usual_both)
    return bool(is_fewer or one > 1.5 * usual_one + 2 * np.sqrt(usual_one) + 2)
