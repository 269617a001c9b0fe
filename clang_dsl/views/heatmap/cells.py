"""A grid of coloured cells in few shapes, and with no seams between them.

Each column's cells of one colour are the teeth of a single comb, whose spine is hidden under the
next column. A tooth also runs under any neighbour that is painted after it, so smoothed edges
never let the paper through.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.render.geometry import Box
from clang_dsl.render.items import Combs
from clang_dsl.views.drawing.canvas import Canvas

Extents = tuple[Floats, Floats]  # where each row or column starts, and where it ends


def paint_cells(
    canvas: Canvas, levels: Ints, colours: Sequence[str], across: Extents, down: Extents
) -> None:
    """`levels` index `colours`. `across` holds x, and `down` holds y."""
    xs, ys = np.concatenate(across), np.concatenate(down)
    canvas.rectangle(Box(xs.min(), ys.min(), xs.max(), ys.max()), canvas.theme.paper)
    joins_right, joins_below = _joins_next(across), _joins_next(down)

    # Runs of one colour down each column.
    flat, count = levels.T.ravel(), len(levels)
    touches = np.tile(joins_below, levels.shape[1])
    lasts = np.flatnonzero(~touches | (flat != np.roll(flat, -1)))
    firsts = np.r_[0, lasts[:-1] + 1]
    level, column = flat[firsts], firsts // count
    under_above = touches[firsts - 1] & (np.roll(level, 1) > level)
    under_below = touches[lasts] & (np.roll(level, -1) > level)
    # Teeth point into `grid`: the columns' starts and spines; the rows' starts, ends and middles.
    tops = np.where(under_above, 2 * count + firsts % count - 1, firsts % count)
    bottoms = np.where(under_below, 2 * count + 1, count) + lasts % count
    spines = len(joins_right) + column
    spine_xs = np.where(joins_right, np.roll(sum(across) / 2, -1), across[1])
    grid = np.concatenate([across[0], spine_xs]), np.concatenate([*down, (down[0] + down[1]) / 2])

    # A spine must not cross a gap, nor lie where no column covers it.
    comb = np.where(joins_right[column], np.cumsum(~touches[firsts - 1]), np.arange(len(firsts)))
    order = np.lexsort((comb, level, column))
    teeth = list(zip(*(it[order].tolist() for it in (spines, column, tops, bottoms)), strict=True))
    changes = np.flatnonzero(np.diff(np.stack([comb, level, column])[:, order]).any(axis=0)) + 1
    fills = level[order][np.r_[0, changes]].tolist()
    spans = pairwise([0, *changes.tolist(), len(teeth)])
    combs = [(colours[fill], teeth[a:b]) for fill, (a, b) in zip(fills, spans, strict=True)]
    canvas.items.append(Combs(grid[0].round(2).tolist(), grid[1].round(2).tolist(), combs))


def _joins_next(extents: Extents) -> Bools:
    starts, ends = extents
    return np.append(np.abs(starts[1:] - ends[:-1]) < 1e-6, False)
