"""A coloured bar and a title beside each cluster of a column of objects."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import Legend
from clang_dsl.views.layout.measure import numeric
from clang_dsl.views.layout.paper import zoom_for
from clang_dsl.views.layout.spacing import spread
from clang_dsl.views.layout.text import LINE, SMALL_SIZE, TITLE_SIZE
from clang_dsl.views.style.appearance import Appearance

BAR = 4.0
INDENT = 16.0  # from the bar to its title, with room for a leader line
THINNEST = 0.25  # a thinner bar could not be seen
OVERHANG = 20.0  # how far the titles may run past the column's end
CROWDED = 0.6  # the share of the column that titles take when not all of them fit
DETAILED = 0.9  # the share that titles with details may take, which keeps them near their bars
DETAIL_LINE = SMALL_SIZE * LINE
NARROW = 480.0  # in less room, a legend takes the place of the titles
TITLE_SHARE = 0.22  # of the room's width
LINKS = ("tooltip", "URL", "href", "target", "id", "class")


class Run(NamedTuple):
    """Consecutive objects of one cluster, which lie from `low` to `high` along the column."""

    number: int
    low: float
    high: float


class _FittedTitle(NamedTuple):
    number: int
    size: float
    lines: list[str]  # what sets the cluster apart
    small: float  # the size of those, and of the count

    @property
    def height(self) -> float:
        return self.size * LINE + len(self.lines) * self.small * LINE + (4 if self.lines else 0)


def run_starts(labels: Ints) -> Ints:
    """The places where the label changes, from 0 to the length."""
    return np.r_[0, np.flatnonzero(np.diff(labels)) + 1, len(labels)]


def runs_of(labels: Ints, lows: Floats, highs: Floats) -> list[Run]:
    """The runs, given each object's cluster and extent in the order that they are drawn."""
    starts = run_starts(labels)
    firsts, lasts = starts[:-1], starts[1:] - 1
    runs = map(Run, labels[firsts].tolist(), lows[firsts].tolist(), highs[lasts].tolist())
    return list(runs)


def cluster_titles(
    canvas: Canvas, appearance: Appearance, runs: list[Run], left: float, width: float = 170
) -> str:
    """Draw them beside a column that runs down from y = 0. Gives a note if some are missing."""
    longest = {run.number: run for run in sorted(runs, key=lambda run: run.high - run.low)}
    length = runs[-1].high
    room = canvas.room
    if room.is_set and (room.shares_clusters or room.width < NARROW):
        canvas.legends.append(Legend("", appearance.keys()))
        titles = []
    else:
        width = min(width, TITLE_SHARE * room.width) if room.is_set else width * zoom_for(length)
        titles = _fitting(canvas, appearance, length, width)
    titles.sort(key=lambda title: longest[title.number].low)
    titled = [longest[title.number] for title in titles]
    for run in runs:
        if run.high - run.low >= THINNEST or run in titled:
            air = min(0.75, (run.high - run.low) / 8)
            bar = Box(left, air - max(run.high, run.low + 0.5), left + BAR, -run.low - air)
            canvas.rectangle(bar, appearance.colour(run.number))

    if not titles:
        return ""
    middles = np.array([(run.low + run.high) / 2 for run in titled])
    places = spread(middles, np.array([title.height for title in titles]), -4, length + 4)
    for title, run, middle, place in zip(titles, titled, middles, places, strict=True):
        heading = place - title.height / 2 + title.size * LINE / 2
        if not run.low - 2 <= place <= run.high + 2:
            ends = [(left + BAR + 1, -middle), (left + BAR + INDENT - 3, -heading)]
            canvas.line(ends, appearance.colour(run.number), 0.6)
        _draw_title(canvas, appearance, title, left + BAR + INDENT, -heading, width)
    count = sum(title.number > 0 for title in titles)
    total = len(appearance.clustering.numbers)
    return f"The {count:,} largest of {total:,} clusters are titled." if count < total else ""


def _fitting(
    canvas: Canvas, appearance: Appearance, length: float, width: float
) -> list[_FittedTitle]:
    """The fullest titles that the column has room for."""

    def title(number: int, size: float, most: int) -> _FittedTitle:
        top = appearance.title(number, with_top=most > 0).top
        size = canvas.room.font_size(size)
        small = SMALL_SIZE * max(size / TITLE_SIZE, 1)
        lines = canvas.wrap(top, width, small, most=most) if top else []
        styled = numeric(canvas.look.cluster(number, {}), "fontsize", size)
        return _FittedTitle(number, styled, lines, small)

    numbers, large = appearance.numbers, TITLE_SIZE * zoom_for(length)
    for size, most in ((large, 2), (large, 1), (TITLE_SIZE, 1), (TITLE_SIZE, 0), (SMALL_SIZE, 0)):
        if len(numbers) * (size * LINE + min(most, 1) * DETAIL_LINE) <= length + OVERHANG:
            titles = [title(number, size, most) for number in numbers]
            if sum(it.height for it in titles) <= (DETAILED if most else 1) * length + OVERHANG:
                return titles
    count = max(int(CROWDED * length / DETAIL_LINE), 1)
    kept = [number for number in numbers if number][:count] + [0] * (0 in numbers)
    return [title(number, SMALL_SIZE, 0) for number in kept]


def _draw_title(
    canvas: Canvas, appearance: Appearance, title: _FittedTitle, x: float, y: float, width: float
) -> None:
    theme, number = canvas.theme, title.number
    styled = canvas.look.cluster(number, {"fontcolor": theme.legible(appearance.colour(number))})
    name, size, _ = appearance.title(number, with_top=False)
    colour, room = str(styled["fontcolor"]), width if size else 1.6 * width
    box = canvas.text(x, y, name, size=title.size, colour=colour, bold=True, room=room)
    canvas.text(box.right + title.small / 2, y, size, size=title.small, colour=theme.muted)
    for line, text in enumerate(title.lines):
        middle = box.bottom - (line + 0.5) * title.small * LINE
        canvas.text(x, middle, text, size=title.small, colour=theme.muted)
    if links := {key: styled[key] for key in LINKS if key in styled}:
        canvas.hotspot(box, **links)
