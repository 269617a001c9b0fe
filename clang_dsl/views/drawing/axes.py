"""Axes with round ticks and titles."""

from __future__ import annotations

import math
from collections.abc import Mapping

from clang_dsl.render.geometry import Box
from clang_dsl.render.outlines import can_outline
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.ticks import Scale, tick_labels
from clang_dsl.views.layout.text import FONT, SMALL_SIZE, TITLE_SIZE

TICK = 4.0
Ticks = Mapping[float, str]  # each value, and its label


def x_ticks(canvas: Canvas, scale: Scale, spacing: float = 70) -> Ticks:
    """Round ticks about `spacing` apart, without those whose labels would touch."""
    ticks = list(_labelled(scale.ticks(spacing)).items())
    if len(ticks) < 2:
        return dict(ticks)
    needed = max(canvas.width(label, SMALL_SIZE) for _, label in ticks) + 8
    stride = math.ceil(needed / max(abs(scale(ticks[1][0]) - scale(ticks[0][0])), 1))
    zero = next((place for place, (value, _) in enumerate(ticks) if not value), 0)
    return dict(ticks[zero % stride :: stride])


def y_ticks(scale: Scale) -> Ticks:
    return _labelled(scale.ticks(60))


def x_axis(
    canvas: Canvas,
    scale: Scale,
    y: float,
    title: str = "",
    ticks: Ticks | None = None,
    above: bool = False,
    zoom: float = 1,
) -> None:
    """A horizontal axis at height `y`. Its labels take 38 pt times `zoom` below it, or above."""
    theme, out = canvas.theme, zoom if above else -zoom
    canvas.line([(scale.start, y), (scale.end, y)], theme.rule)
    for value, label in (x_ticks(canvas, scale) if ticks is None else ticks).items():
        x, size = scale(value), zoom * SMALL_SIZE
        canvas.line([(x, y), (x, y + out * TICK)], theme.rule)
        canvas.text(x, y + out * 12, label, size=size, anchor="middle", colour=theme.muted)
    middle, room = (scale.start + scale.end) / 2, title_room(scale)
    canvas.text(middle, y + out * 30, title, size=zoom * TITLE_SIZE, anchor="middle", room=room)


def title_room(scale: Scale) -> float:
    """A longer title of a horizontal axis is shortened."""
    return max(abs(scale.end - scale.start), 120)


def y_axis(
    canvas: Canvas, scale: Scale, x: float, title: str = "", may_be_level: bool = True
) -> None:
    """A vertical axis at `x`, labelled on its left. The title is turned.

    Turned text is always in the bundled font. Where that would not match the other text, the title
    goes above the axis instead, if it `may_be_level`.
    """
    theme = canvas.theme
    canvas.line([(x, scale.start), (x, scale.end)], theme.rule)
    left = x
    for value, label in y_ticks(scale).items():
        y = scale(value)
        canvas.line([(x - TICK, y), (x, y)], theme.rule)
        box = canvas.text(x - TICK - 3, y, label, size=SMALL_SIZE, anchor="end", colour=theme.muted)
        left = min(left, box.left)
    room, middle = scale.end - scale.start, (scale.start + scale.end) / 2
    if may_be_level and not (can_outline(title) and canvas.font == FONT):
        canvas.text(left, scale.end + 16, title, size=TITLE_SIZE, room=room)
    elif title:
        canvas.rotated_text(left - 14, middle, title, size=TITLE_SIZE, anchor="middle", room=room)


def frame(
    canvas: Canvas,
    x: Scale,
    y: Scale,
    x_title: str = "",
    y_title: str = "",
    ticks: Ticks | None = None,
) -> Box:
    """Both axes and a faint grid. `ticks` replaces those along x. Gives the plotting area."""
    area = canvas.plot = Box(x.start, y.start, x.end, y.end)
    ticks = x_ticks(canvas, x) if ticks is None else ticks
    for value in ticks:
        canvas.line([(x(value), area.bottom), (x(value), area.top)], canvas.theme.grid, 0.6)
    for value in y_ticks(y):
        canvas.line([(area.left, y(value)), (area.right, y(value))], canvas.theme.grid, 0.6)
    x_axis(canvas, x, area.bottom, x_title, ticks)
    y_axis(canvas, y, area.left, y_title)
    return area


def _labelled(values: list[float]) -> Ticks:
    return dict(zip(values, tick_labels(values), strict=True))
