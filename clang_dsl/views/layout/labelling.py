"""Puts labels beside points so that no two overlap."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.render.geometry import Box, Point

ANGLES = np.radians([0, 180, 90, 270, 35, 145, 325, 215, 60, 120, 300, 240, 15, 165, 345, 195])
GAPS = np.array([1.5, 10, 20, 32, 46, 62, 80])  # from the marker's rim
#: What it costs, in points of distance, to cover a marker or to cross a leader line.
COVERING = 100.0
CROSSING = 30.0


def place_labels(
    anchors: Floats,
    sizes: Sequence[Point],
    obstacles: Floats,
    area: Box,
    reach: float = 0,
) -> list[Box | None]:
    """A box inside `area` for each label, or None where there is no room.

    `anchors` and `obstacles` have rows of x, y and radius. The most crowded anchors choose first.
    With a `reach`, a label lies no farther off than that, and covers and crosses nothing.
    """
    apart = np.hypot(*(anchors[:, None, :2] - anchors[:, :2]).T)
    crowded_first = np.argsort(-np.exp(-apart / 30).sum(axis=0), kind="stable")
    directions = np.tile(np.c_[np.cos(ANGLES), np.sin(ANGLES)], (len(GAPS), 1))
    gaps = np.repeat(GAPS, len(ANGLES))
    preference = gaps + np.tile(np.arange(len(ANGLES)) / 4, len(GAPS))

    boxes: list[Box | None] = [None] * len(anchors)
    taken, leaders = np.zeros((0, 4)), np.zeros((0, 4))
    markers = obstacles[:, [0, 1, 2, 2]]
    for index in crowded_first.tolist():
        anchor, half = anchors[index, :2], np.array(sizes[index]) / 2
        touches = anchor + directions * (anchors[index, 2] + gaps)[:, None]
        centres = touches + np.clip(2 * directions, -1, 1) * half
        costs = preference + COVERING * _overlaps(centres, half, markers)
        costs += CROSSING * np.minimum(_overlaps(centres, half, leaders), 1)
        for share in (0.3, 0.6, 0.9):
            costs += CROSSING * _overlaps(anchor + share * (touches - anchor), np.zeros(2), taken)
        if reach:
            costs[(costs > preference) | (gaps > reach)] = np.inf
        inside = ((centres - half >= area[:2]) & (centres + half <= area[2:])).all(axis=1)
        costs[~inside | (_overlaps(centres, half + 0.5, taken) > 0)] = np.inf
        best = int(costs.argmin())
        if np.isfinite(costs[best]):
            x, y = centres[best].tolist()
            boxes[index] = Box.around(x, y, *sizes[index])
            taken = np.vstack([taken, [x, y, *half]])
            along = np.linspace(anchor, touches[best], 2 + int(gaps[best] // 6))
            leaders = np.vstack([leaders, np.c_[along, np.zeros_like(along)]])
    return boxes


def leader(x: float, y: float, radius: float, label: Box) -> list[Point]:
    """The line from a marker's rim to a label that lies far from it; empty for a near one."""
    end_x, end_y = min(max(x, label.left), label.right), min(max(y, label.bottom), label.top)
    length = float(np.hypot(end_x - x, end_y - y))
    if length < radius + 6:
        return []
    return [(x + (end_x - x) * radius / length, y + (end_y - y) * radius / length), (end_x, end_y)]


def _overlaps(centres: Floats, half: Floats, others: Floats) -> Floats:
    """How many of `others` (x, y, half width, half height) each candidate box meets."""
    across = np.abs(centres[:, :1] - others[:, 0]) < half[0] + others[:, 2]
    return (across & (np.abs(centres[:, 1:] - others[:, 1]) < half[1] + others[:, 3])).sum(axis=1)
