"""`view scores`: the score against c where c was chosen, or else the silhouette plot."""

from __future__ import annotations

import math
from collections.abc import Mapping

from clang_dsl.core.fit import Choice
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import listing
from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing import axes
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.ticks import Scale, number, padded
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.scores import silhouettes
from clang_dsl.views.style.look import Look

PANEL = (320.0, 230.0)
GUTTER = 84.0
SMALL_GUTTERS = (66.0, 48.0)  # on a page of a set size
LEAST_PANEL = (240.0, 170.0)  # with its axes
COLUMNS = 2
SCORE_TITLES = {"calinski_harabasz": "Caliński–Harabasz index", "bic": "BIC (lower is better)"}


def draw(clustering: Clustering, look: Look) -> Panel:
    choice = clustering.fit.choice
    # The scores of a choice are those of all objects, not of the few that `where` picked.
    curves = _curves(choice) if choice and not clustering.hidden else {}
    if not choice or not curves:
        return silhouettes.draw(clustering, look)
    canvas, chosen = Canvas(clustering, look), len(clustering.numbers)
    areas = _areas(canvas, len(curves))
    for area, (name, curve) in zip(areas, curves.items(), strict=False):
        decisive = name == choice.criterion
        title = _score_title(name) + (" (decides)" if decisive and len(curves) > 1 else "")
        _draw_curve(canvas, area, title, curve, chosen, decisive)
    reason = choice.reason.rstrip(".") + "."
    reason = reason if reason.startswith("c=") else reason[0].upper() + reason[1:]
    description = f"The {_score_title(choice.criterion)} against the number of clusters."
    others = [_score_title(name) for name in curves][len(areas) :]
    left_out = f"There is no room for {listing(others)}." if others else ""
    canvas.plot = Box(0, areas[-1].bottom, max(area.right for area in areas), 0)
    return canvas.panel(description, reason, left_out)


def _areas(canvas: Canvas, count: int) -> list[Box]:
    """A plotting area for each curve that there is room for."""
    room = canvas.room
    across, down = SMALL_GUTTERS if room.is_set else (GUTTER, GUTTER)
    columns = int(max(min(count, COLUMNS, room.width / LEAST_PANEL[0]), 1))
    rows = int(max(min(math.ceil(count / columns), room.height / LEAST_PANEL[1]), 1))
    width = (room.across(columns * (PANEL[0] + across) - across) + across) / columns - across
    height = PANEL[1] * min(width / PANEL[0], 1)
    height = (room.down(rows * (height + down) - down) + down) / rows - down
    cells = (divmod(place, columns) for place in range(min(count, rows * columns)))
    return [
        Box.below(column * (width + across), -row * (height + down), width, height)
        for row, column in cells
    ]


def _score_title(score: str) -> str:
    return SCORE_TITLES.get(score, score)


def _curves(choice: Choice) -> dict[str, dict[int, float]]:
    """The scores that can be drawn, the criterion first."""
    names = dict.fromkeys([choice.criterion, *choice.scores])
    curves = {
        name: {c: score for c, score in sorted(choice.scores[name].items()) if math.isfinite(score)}
        for name in names
    }
    return {name: curve for name, curve in curves.items() if len(curve) > 1}


def _draw_curve(
    canvas: Canvas, area: Box, title: str, curve: Mapping[int, float], chosen: int, decisive: bool
) -> None:
    theme = canvas.theme
    colour = theme.colour(0) if decisive else theme.rule
    x = Scale(*padded(min(curve), max(curve), 0.07), area.left, area.right)
    y = Scale(*padded(min(curve.values()), max(curve.values()), 0.12), area.bottom, area.top)
    counts = x.ticks(26, whole=True)
    axes.frame(canvas, x, y, "number of clusters, c", title, {c: f"{c:,.0f}" for c in counts})
    if x.low < chosen < x.high:
        canvas.line([(x(chosen), area.bottom), (x(chosen), area.top)], theme.rule, dashed=True)
        side = -1 if x(chosen) > area.centre[0] else 1
        anchor = "end" if side < 0 else "start"
        where = x(chosen) + 5 * side, area.top - 7
        canvas.text(*where, f"chosen: c = {chosen}", size=SMALL_SIZE, anchor=anchor)
    canvas.line([(x(c), y(score)) for c, score in curve.items()], colour, 1.6)
    for c, score in curve.items():
        dot = canvas.decoration(
            {
                "shape": "point",
                "width": 0.13 if c == chosen else 0.09 if len(curve) < 40 else 0.04,
                "color": theme.paper,
                "fillcolor": theme.colour(5) if c == chosen else colour,
                "tooltip": f"c = {c}: {number(score, 4)}",
            }
        )
        canvas.place(dot, x(c), y(score))
