"""`view scores`: the score against c where c was chosen, or else the silhouette plot."""

from __future__ import annotations

import math
from collections.abc import Mapping

from clang_dsl.core.fit import Choice
from clang_dsl.data.results.clustering import Clustering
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
COLUMNS = 2
SCORE_TITLES = {"calinski_harabasz": "Caliński–Harabasz index"}


def draw(clustering: Clustering, look: Look) -> Panel:
    choice = clustering.fit.choice
    # The scores of a choice are those of all objects, not of the few that `where` picked.
    curves = _curves(choice) if choice and not clustering.hidden else {}
    if not choice or not curves:
        return silhouettes.draw(clustering, look)
    canvas, chosen = Canvas(clustering, look), len(clustering.numbers)
    for place, (name, curve) in enumerate(curves.items()):
        row, column = divmod(place, COLUMNS)
        area = Box.below(column * (PANEL[0] + GUTTER), -row * (PANEL[1] + GUTTER), *PANEL)
        decisive = name == choice.criterion
        title = _score_title(name) + (" (decides)" if decisive and len(curves) > 1 else "")
        _draw_curve(canvas, area, title, curve, chosen, decisive)
    reason = choice.reason.rstrip(".") + "."
    doubt = "" if choice.clear or "clear" in reason else "The data has no clear structure."
    description = f"The {_score_title(choice.criterion)} against the number of clusters."
    return canvas.panel(description, reason, doubt)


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
