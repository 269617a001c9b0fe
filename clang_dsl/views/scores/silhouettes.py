"""The silhouette plot (Rousseeuw 1987): a bar for each object, by cluster and longest first."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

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
from clang_dsl.views.drawing.whereabouts import Region, Shown, Spots, Whereabouts
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.look import Look

WIDTH = 400.0
HEIGHT = 340.0  # of all the bars together
LEAST_BAND = 14.0  # the height of a cluster's title
GAP = 7.0
USUAL_LENGTH = 260.0  # of all the bars, on a page of a set size
SQUEEZE = 0.9  # named bars can be this much lower than they would like
NARROW = 300.0  # in less room, the titles go without their sizes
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
    if np.isnan(values).all():
        hints = ["`view duplicates` shows the least certain groups"]
        raise CdotError("silhouettes are not measured among this many duplicates", hints=hints)
    room, numbers = canvas.room, clustering.numbers[:MOST_CLUSTERS]
    total = int(clustering.sizes[numbers].sum())
    named = clustering.dataset.has_ids and total <= MOST_NAMED
    ranked = {number: _ranked(clustering, number) for number in numbers}
    all_names = {
        number: [_name(canvas, appearance, row, values[row]) for row in rows.tolist() if named]
        for number, rows in ranked.items()
    }
    width = room.across(WIDTH)
    heights = np.array(
        [
            len(ranked[number])
            * max((name.height + 2 for name in all_names[number]), default=min(HEIGHT / total, 12))
            for number in numbers
        ]
    )
    gap = GAP
    if room.is_set:
        wish = _length(heights)
        length = room.down(
            wish
            if named
            else min(wish, max(min(width, USUAL_LENGTH), LEAST_BAND * 2 * len(numbers)))
        )
        named &= length >= SQUEEZE * wish
        numbers = numbers[: max(int(length / LEAST_BAND), 1)]
        gap = min(GAP, (length / len(numbers) - LEAST_BAND) / 2)
        shares = heights[: len(numbers)] if named else clustering.sizes[numbers]
        heights = _filling(shares, length - gap * len(numbers))
    lowest = np.fmin.reduce(values, initial=0)
    highest = np.ceil(5 * np.fmax.reduce(values, initial=0.4)) / 5
    x = Scale(min(lowest - 0.03, -0.1) if lowest < 0 else 0, highest, 0, width)

    bands, top = [], 0.0
    for number, height in zip(numbers, heights.tolist(), strict=True):
        slack = max(LEAST_BAND - height, 0) / 2
        band = Box.below(0, top - slack, width, height)
        bands.append((number, ranked[number], all_names[number] if named else [], band))
        top -= height + 2 * slack + gap
    canvas.plot = Box(0, top, width, GAP)
    for tick in axes.x_ticks(canvas, x):
        canvas.line([(x(tick), top), (x(tick), GAP)], canvas.theme.grid, 0.6)
    widest = max((name.width for band in bands for name in band[2]), default=0)
    for number, rows, names, band in bands:
        _draw_bars(canvas, band, x, np.nan_to_num(values[rows]), appearance.colour(number), named)
        _draw_names(canvas, band, names)
        canvas.finders.append(partial(_whereabouts, number, rows, band, x, values))
        _draw_title(canvas, appearance, number, band, -widest - 12, mean_of_known(values[rows]))

    theme, mean = canvas.theme, mean_of_known(values)
    canvas.line([(x(0), top), (x(0), GAP)], theme.rule)
    canvas.line([(x(mean), top), (x(mean), GAP)], theme.ink, 0.9, dashed=True)
    overall, right = f"overall {_score(mean)}", width + _mean_room(canvas)
    middle = min(
        x(mean),
        right
        - canvas.width(f"{overall}  mean", SMALL_SIZE)
        + canvas.width(overall, SMALL_SIZE) / 2,
    )
    canvas.text(middle, GAP + 9, overall, size=SMALL_SIZE, anchor="middle")
    canvas.text(right, GAP + 9, "mean", size=SMALL_SIZE, anchor="end", colour=theme.muted)
    axes.x_axis(canvas, x, top, "silhouette")
    description = f"Silhouettes of {appearance.subject()}, with a mean of {_score(mean)}."
    return canvas.panel(description, *_notes(clustering, len(numbers)))


def _whereabouts(
    number: int, rows: Ints, band: Box, x: Scale, values: Floats
) -> Iterator[Whereabouts]:
    yield Region(number, band.corners)
    ends, step = x(np.nan_to_num(values[rows])), band.height / len(rows)
    ys = band.top - step * (np.arange(len(rows)) + 0.5)
    shown = Shown.BINNED if len(rows) > MOST_BARS else Shown.ITSELF
    yield Spots(rows, (ends + x(0)) / 2, ys, np.abs(ends - x(0)), step, shown)


def _ranked(clustering: Clustering, number: int) -> Ints:
    rows = np.flatnonzero(clustering.labels == number)
    return rows[np.argsort(-clustering.cohesion.silhouettes[rows], kind="stable")]


def _length(heights: Floats) -> float:
    return float((np.maximum(heights, LEAST_BAND) + GAP).sum())


def _filling(shares: Floats | Ints, length: float) -> Floats:
    """Heights in these proportions, which take this length if none gets less room than a title."""
    heights = shares * length / shares.sum()
    for _ in range(len(shares) + 1):
        low = heights < LEAST_BAND
        if low.all():
            break
        heights *= (length - LEAST_BAND * low.sum()) / heights[~low].sum()
    return heights


def _mean_room(canvas: Canvas) -> float:
    return 32 if canvas.room.is_set else 42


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
    name = name.replace("\n", " ")
    y, muted = band.centre[1], canvas.theme.muted
    is_narrow = canvas.room.width < NARROW
    if size and not is_narrow:
        canvas.text(right, y, size, size=SMALL_SIZE, anchor="end", colour=muted)
        right -= canvas.width(f"n = {appearance.clustering.sizes.max():,}", SMALL_SIZE) + 8
    colour = canvas.theme.legible(appearance.colour(number))
    room, lines = min(200, 0.25 * canvas.room.width), int(np.clip(band.height // LEAST_BAND, 1, 6))
    rise = LEAST_BAND * (len(canvas.wrap(name, room, bold=True, most=lines)) - 1) / 2
    canvas.text(
        right, y + rise, name, anchor="end", colour=colour, bold=True, room=room, lines=lines
    )
    canvas.text(band.right + _mean_room(canvas), y, _score(mean), anchor="end")
    canvas.hotspot(band, f"{appearance.summary(number)}; mean silhouette {_score(mean)}")


def _notes(clustering: Clustering, drawn: int) -> list[str]:
    notes = ["Near 1, an object fits its cluster well; below 0, it is nearer to another."]
    if clustering.cohesion.sampled:
        notes.append("Silhouettes are measured against a sample of each cluster.")
    notes.append(further_clusters_note(clustering, clustering.numbers[drawn:]))
    if clustering.hidden:
        notes.append("The means are of the objects that are shown.")
    if clustering.sizes[0]:
        notes.append(f"Left out: {counted(int(clustering.sizes[0]), 'object')} in no cluster.")
    return notes


def _score(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")
