"""The silhouette plot (Rousseeuw 1987): a bar for each object, by cluster and longest first."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.scores import mean_of_known
from clang_dsl.errors import CdotError, counted
from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing import axes
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.names import NameLabel, name_of, place_name
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.sampling import further_clusters_note
from clang_dsl.views.drawing.ticks import Scale
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.look import Look

WIDTH = 400.0
HEIGHT = 340.0  # of all the bars together
LEAST_BAND = 14.0  # the height of a cluster's title
GAP = 7.0
MOST_CLUSTERS = 40
MOST_NAMED = 50
MOST_BARS = 300  # in one cluster; more are drawn as their quantiles


def draw(clustering: Clustering, look: Look) -> Panel:
    if len(clustering.numbers) < 2:
        raise CdotError(
            "silhouettes compare clusters, and there are fewer than two here",
            hints=["ask for more clusters, or choose another view"],
        )
    canvas, appearance = Canvas(clustering, look), Appearance(clustering, look)
    values = clustering.cohesion.silhouettes
    numbers = clustering.numbers[:MOST_CLUSTERS]
    total = int(clustering.sizes[numbers].sum())
    named = clustering.dataset.given_ids is not None and total <= MOST_NAMED
    lowest = np.fmin.reduce(values, initial=0)
    highest = np.ceil(5 * np.fmax.reduce(values, initial=0.4)) / 5
    x = Scale(min(lowest - 0.03, -0.1) if lowest < 0 else 0, highest, 0, WIDTH)

    bands, top = [], 0.0
    for number in numbers:
        rows = np.flatnonzero(clustering.labels == number)
        rows = rows[np.argsort(-values[rows], kind="stable")]
        names = [_name(canvas, appearance, row, values[row]) for row in rows.tolist() if named]
        pitch = max((name.height + 2 for name in names), default=min(HEIGHT / total, 12))
        height = pitch * len(rows)
        slack = max(LEAST_BAND - height, 0) / 2
        bands.append((number, rows, names, Box.below(0, top - slack, WIDTH, height)))
        top -= height + 2 * slack + GAP
    for tick in axes.x_ticks(canvas, x):
        canvas.line([(x(tick), top), (x(tick), GAP)], canvas.theme.grid, 0.6)
    widest = max((name.width for band in bands for name in band[2]), default=0)
    for number, rows, names, band in bands:
        _draw_bars(canvas, band, x, np.nan_to_num(values[rows]), appearance.colour(number), named)
        _draw_names(canvas, band, names)
        _draw_title(canvas, appearance, number, band, -widest - 12, mean_of_known(values[rows]))

    theme, mean = canvas.theme, mean_of_known(values)
    canvas.line([(x(0), top), (x(0), GAP)], theme.rule)
    canvas.line([(x(mean), top), (x(mean), GAP)], theme.ink, 0.9, dashed=True)
    canvas.text(x(mean), GAP + 9, f"overall {_score(mean)}", size=SMALL_SIZE, anchor="middle")
    canvas.text(WIDTH + 42, GAP + 9, "mean", size=SMALL_SIZE, anchor="end", colour=theme.muted)
    axes.x_axis(canvas, x, top, "silhouette")
    description = f"Silhouettes of {appearance.subject()}, with a mean of {_score(mean)}."
    return canvas.panel(description, *_notes(clustering))


def _name(canvas: Canvas, appearance: Appearance, row: int, value: float) -> NameLabel:
    tooltip = f"{appearance.tooltip(row)}, silhouette {_score(value)}"
    return name_of(canvas, appearance, row, SMALL_SIZE, tooltip=tooltip)


def _draw_bars(
    canvas: Canvas, band: Box, x: Scale, values: Floats, colour: str, apart: bool
) -> None:
    picks: Ints = np.rint(np.linspace(0, len(values) - 1, min(len(values), MOST_BARS))).astype(int)
    ends = x(values[picks]).tolist()
    edges = np.linspace(band.top, band.bottom, len(ends) + 1).tolist()
    bars = [Box(x(0), edges[at + 1], end, edges[at]) for at, end in enumerate(ends)]
    if apart:
        for bar in bars:
            canvas.rectangle(bar._replace(bottom=bar.bottom + 1, top=bar.top - 1), colour)
        return
    stairs = [(bar.right, y) for bar in bars for y in (bar.top, bar.bottom)]
    canvas.polygon([(x(0), band.top), *stairs, (x(0), band.bottom)], colour, colour, 0.4)


def _draw_names(canvas: Canvas, band: Box, names: list[NameLabel]) -> None:
    for place, name in enumerate(names):
        y = band.top - (place + 0.5) * band.height / len(names)
        place_name(canvas, name, -1, y, "end")


def _draw_title(
    canvas: Canvas, appearance: Appearance, number: int, band: Box, right: float, mean: float
) -> None:
    name, size, _ = appearance.title(number, with_top=False)
    y, muted = band.centre[1], canvas.theme.muted
    canvas.text(right, y, size, size=SMALL_SIZE, anchor="end", colour=muted)
    if size:
        right -= canvas.width(f"n = {appearance.clustering.sizes.max():,}", SMALL_SIZE) + 8
    colour = canvas.theme.legible(appearance.colour(number))
    canvas.text(right, y, name, anchor="end", colour=colour, bold=True, room=200)
    canvas.text(WIDTH + 42, y, _score(mean), anchor="end")
    canvas.hotspot(band, f"{appearance.summary(number)}; mean silhouette {_score(mean)}")


def _notes(clustering: Clustering) -> list[str]:
    notes = ["Near 1, an object fits its cluster well; below 0, it is nearer to another."]
    if clustering.cohesion.sampled:
        notes.append("Silhouettes are measured against a sample of each cluster.")
    notes.append(further_clusters_note(clustering, clustering.numbers[MOST_CLUSTERS:]))
    if clustering.sizes[0]:
        notes.append(f"Left out: {counted(int(clustering.sizes[0]), 'object')} in no cluster.")
    return notes


def _score(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")
