"""The names of many columns along an axis: which to write, and how much of each."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.views.layout.shortening import WORD

LONG = 28  # characters
JOINERS = "_-./\\: "
STRIDES = (1, 2, 3, 4, 5, 10, 20, 25, 50)  # and these times a hundred, and so on


def thinned_names(names: Sequence[str], places: Floats, pitch: float) -> list[int]:
    """The indices of names that lie at least `pitch` apart: every kth, and round ones if it can."""
    gaps = np.diff(places)
    if not len(gaps) or gaps.min() >= pitch - 0.01:
        return list(range(len(names)))
    if np.quantile(gaps, 0.8) < 1.5 * gaps.min():
        least = pitch / gaps.min()
        stride = next(k * 100**up for up in range(9) for k in STRIDES if k * 100**up >= least)
        zeros = np.array([len(name) - len(name.rstrip("0")) for name in names])
        first = max(range(min(stride, len(names))), key=lambda at: zeros[at::stride].mean())
        return list(range(first, len(names), stride))
    kept = [0]
    for index, place in enumerate(places.tolist()):
        if place - places[kept[-1]] >= pitch:
            kept.append(index)
    return kept


def differing_parts(names: Sequence[str]) -> list[str]:
    """Long names without the start and the end that all share: `ctl_1` for `/…/ctl_1.bam`."""
    if max(map(len, names), default=0) <= LONG:
        return list(names)
    words = [WORD.findall(name) for name in names]
    start = _alike(words)
    end = _alike([it[start:][::-1] for it in words])
    parts = ["".join(it[start : len(it) - end]).strip(JOINERS) for it in words]
    is_shorter = sum(map(len, parts)) < sum(map(len, names)) / 2
    is_sound = all(parts) and len(set(parts)) == len(set(names))
    return parts if is_shorter and is_sound else list(names)


def _alike(lists: Sequence[Sequence[str]]) -> int:
    """How many items all the lists start with."""
    differing = (at for at, items in enumerate(zip(*lists, strict=False)) if len(set(items)) > 1)
    return next(differing, min(map(len, lists)))
