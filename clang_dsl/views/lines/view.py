"""`view lines`: a panel for each cluster, with its members' values and their mean."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.render.geometry import Box
from clang_dsl.render.outlines import can_turn
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.drawing import axes
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.legends import key_line
from clang_dsl.views.drawing.names import NameLabel, name_of, place_name, singled_out
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.sampling import further_clusters_note
from clang_dsl.views.drawing.ticks import Scale, padded
from clang_dsl.views.drawing.whereabouts import Region, Shown, Traces, Whereabouts
from clang_dsl.views.layout.column_names import thinned_names
from clang_dsl.views.layout.measure import numeric
from clang_dsl.views.layout.multiples import Multiple, multiples
from clang_dsl.views.layout.spacing import spread
from clang_dsl.views.layout.text import ELLIPSIS, SMALL_SIZE, TITLE_SIZE
from clang_dsl.views.lines.curves import BAND, Curves, Summary
from clang_dsl.views.style.appearance import Appearance, Key
from clang_dsl.views.style.colouring import Colouring, Colours
from clang_dsl.views.style.look import Look
from clang_dsl.views.style.theme import theme_of, translucent

MOST_PANELS = 24
MOST_LINES = 150  # in a panel
MOST_CORNERS = 120_000  # of all the lines
FEWEST_LINES = 8
MOST_NAMED = 8  # in a panel
SIZES = {1: (460.0, 280.0), 2: (300.0, 200.0), 3: (215.0, 160.0), 4: (165.0, 125.0)}  # by columns
NARROWEST = 110.0  # of a panel, with its share of the margins
LOWEST = 95.0  # likewise
GUTTER = 14.0
HEADING_LINE = 13.0
LEADER = 8.0
TURNED_PITCH = SMALL_SIZE + 1
AXIS = 45.0  # the room left of the plots
LONGEST_TICK = 110.0


def draw(clustering: Clustering, look: Look, *, colors: Colours | None = None) -> Panel:
    chosen = Colouring(clustering, theme_of(look), colors).clusters()
    return _Lines(Appearance(clustering, look, chosen)).panel()


class _Bundle(NamedTuple):
    """One cluster's lines."""

    number: int
    rows: Ints  # those that are drawn
    curves: Floats
    summary: Summary  # of all its members


class _Lines:
    def __init__(self, appearance: Appearance) -> None:
        self.appearance = appearance
        self.clustering = clustering = appearance.clustering
        self.canvas = canvas = Canvas(clustering, appearance.look)
        look, room = canvas.look, canvas.room
        self.curves = look.once("curves", lambda: Curves(clustering))
        most_across = int(max(min(room.width / NARROWEST, len(SIZES)), 1))
        most = min(MOST_PANELS, most_across * int(max(min(room.height / LOWEST, MOST_PANELS), 1)))
        self.numbers = appearance.numbers[:most]
        count = len(self.numbers)
        across = count if count <= 3 else 2 if count == 4 else 3 if count in (5, 6, 9) else 4
        if room.width > 2.5 * room.height:
            rows = math.ceil(count / max(room.width // NARROWEST, 1))
            across = most_across = math.ceil(count / rows)
        # Fewer panels stand in a row if that lets every column be named.
        naming = int(
            (min(room.width, 1e4) - AXIS) / (TURNED_PITCH * len(self.curves.names) + GUTTER)
        )
        if naming and not self.curves.is_series and count / naming <= room.height / (2 * LOWEST):
            across = min(across, naming)
        self.across = max(min(across, most_across), 1)
        self.styled = singled_out(canvas)
        # Beside other panels, their shared legend says what sets each cluster apart.
        self.titles = {k: appearance.title(k, not room.shares_clusters) for k in self.numbers}
        wide = min((room.width - AXIS) / self.across - GUTTER, SIZES[1][0])
        self.top_lines = max(
            len(canvas.wrap(it.top.partition(", ")[0], wide, SMALL_SIZE, most=2)) * bool(it.top)
            for it in self.titles.values()
        )
        self.heading = HEADING_LINE * (1 + self.top_lines) + 4
        self.most_lines = max(
            min(MOST_CORNERS // count // len(self.curves.xs), MOST_LINES), FEWEST_LINES
        )
        self.bundles = look.once(("bundles", count), lambda: list(map(self.bundle, self.numbers)))
        self.overall = look.once(
            "overall", lambda: self.curves.summary(np.arange(clustering.dataset.n))
        )

    def bundle(self, number: int) -> _Bundle:
        members = np.flatnonzero(self.clustering.labels == number)
        draws = self.clustering.rng().random(len(members)) + np.isin(members, self.styled)
        rows = members[np.argsort(draws)[-self.most_lines :]]  # styled ones last, so on top
        summary = self.curves.summary(members, with_band=len(rows) < len(members))
        return _Bundle(number, rows, self.curves.of(rows), summary)

    def panel(self) -> Panel:
        canvas, theme, bundles = self.canvas, self.canvas.theme, self.bundles
        names = [self.names(bundle) for bundle in bundles]
        beside = max((LEADER + it.width for each in names for it in each.values()), default=0)
        wish, gaps = SIZES[min(self.across, len(SIZES))], (GUTTER + beside, self.heading + 12)
        plots = multiples(canvas.room, len(bundles), self.across, wish, gaps)
        drawn = [part for it in bundles for part in (it.curves, *it.summary) if part is not None]
        known = np.concatenate([part[np.isfinite(part)] for part in (*drawn, self.overall.mean)])
        low, high = padded(known.min(), known.max(), 0.03) if len(known) else (0, 1)
        places = self.curves.places
        for plot, bundle, labels in zip(plots, bundles, names, strict=True):
            area = plot.area
            x = Scale(*padded(places[0], places[-1], 0.03), area.left, area.right)
            y = Scale(low, high, area.bottom, area.top)
            named = self.draw_frame(plot, x, y)
            self.draw_heading(area, bundle.number, area.width + beside)
            self.draw_bundle(bundle, x, y)
            self.draw_names(bundle, labels, area, y)
            canvas.finders.append(partial(self.whereabouts, bundle, area, x, y))
        whole = Box(0, plots[-1].area.bottom, plots[self.across - 1].area.right, 0)
        left, middle = canvas.bounds.left - 10, whole.centre[1]
        canvas.rotated_text(left, middle, self.curves.title, size=TITLE_SIZE, anchor="middle")
        below, along = canvas.bounds.bottom - 8, self.curves.along
        canvas.text(
            whole.centre[0], below, along, size=TITLE_SIZE, anchor="middle", room=whole.width
        )

        keys = [Key("mean", theme.ink, "line")]
        keys += [Key("mean of all objects", theme.rule, "dashed")] * self.has_others
        key_line(canvas, 0, canvas.bounds.bottom - 4, keys, "", whole.width)
        first, last = self.curves.names[0], self.curves.names[-1]
        description = f"Lines of {self.appearance.subject()}, from {first} to {last}."
        return canvas.panel(description, *self.notes(named))

    def whereabouts(self, bundle: _Bundle, area: Box, x: Scale, y: Scale) -> Iterator[Whereabouts]:
        yield Region(bundle.number, area._replace(top=area.top + self.heading).corners)
        members = np.flatnonzero(self.clustering.labels == bundle.number)
        others = np.setdiff1d(members, bundle.rows)
        for rows, shown in ((bundle.rows, Shown.ITSELF), (others, Shown.SAMPLED_OUT)):
            yield Traces(rows, x(self.curves.xs), lambda some: y(self.curves.of(some)), shown)

    @property
    def has_others(self) -> bool:
        return len(self.appearance.numbers) > 1

    def notes(self, named: int) -> list[str]:
        notes, sizes = list(self.curves.notes), self.clustering.sizes
        if sampled := [it for it in self.bundles if len(it.rows) < sizes[it.number]]:
            notes.append(f"A larger cluster has lines for a random {self.most_lines} members.")
            if sampled[0].summary.band is None:
                notes.append("Its mean is of all its members.")
            else:
                notes.append(
                    f"Its mean is of them all, and its band holds {BAND[1] - BAND[0]:.0%}."
                )
        if named < len(self.curves.names) and not self.curves.is_series:
            notes.append(f"{named} of the {len(self.curves.names):,} columns are named.")
        further = self.appearance.numbers[len(self.numbers) :]
        return [*notes, further_clusters_note(self.clustering, further)]

    def names(self, bundle: _Bundle) -> dict[int, NameLabel]:
        """By place in the bundle: every member's, if all clusters are small; else styled ones'."""
        clustering, rows = self.clustering, bundle.rows.tolist()
        are_all = clustering.dataset.has_ids and clustering.sizes.max() <= MOST_NAMED
        are_all &= self.canvas.room.width >= 1.6 * NARROWEST * self.across
        wanted = [at for at, row in enumerate(rows) if are_all or row in self.styled]
        ends = [at for at in wanted if np.isfinite(bundle.curves[at]).any()][-MOST_NAMED:]
        return {at: name_of(self.canvas, self.appearance, rows[at], SMALL_SIZE) for at in ends}

    def draw_frame(self, plot: Multiple, x: Scale, y: Scale) -> int:
        """Gives the number of columns that are named."""
        canvas, theme, area = self.canvas, self.canvas.theme, plot.area
        for value in axes.y_ticks(y):
            canvas.line([(area.left, y(value)), (area.right, y(value))], theme.grid, 0.6)
        if plot.is_leftmost:
            axes.y_axis(canvas, y, area.left)
        canvas.line([(area.left, area.bottom), (area.right, area.bottom)], theme.rule)
        names, xs = self.curves.names, x(self.curves.places)
        width = min(canvas.width(max(names, key=len), SMALL_SIZE), LONGEST_TICK) + 7
        # The names of a series may be left out. Others are all needed, and are turned to fit.
        fits = width <= np.diff(xs).min() or (self.curves.is_series and width < area.width / 2)
        is_level = fits or not all(map(can_turn, names))
        kept = thinned_names(names, xs, width if is_level else TURNED_PITCH)
        crowds_next = xs[kept[-1]] - xs[kept[0]] + width > area.width + GUTTER + 4
        for index in kept:
            at, name, top = xs[index], names[index], area.bottom - axes.TICK
            canvas.line([(at, area.bottom), (at, top)], theme.rule)
            is_clear = plot.is_rightmost or index != kept[-1] or not crowds_next
            if plot.is_lowest and is_level and (is_clear or not self.curves.is_series):
                canvas.text(
                    at,
                    top - 8,
                    name,
                    size=SMALL_SIZE,
                    anchor="middle",
                    colour=theme.muted,
                    room=width,
                )
            elif plot.is_lowest and not is_level:
                canvas.rotated_text(at, top - 3, name, size=SMALL_SIZE, anchor="end", room=width)
        return len(kept)

    def draw_heading(self, area: Box, number: int, room: float) -> None:
        canvas, theme = self.canvas, self.canvas.theme
        name, size, top = self.titles[number]
        styled = canvas.look.cluster(
            number, {"fontcolor": theme.legible(self.appearance.colour(number))}
        )
        y, colour = area.top + self.heading - HEADING_LINE / 2, str(styled["fontcolor"])
        # To cut the middle of "from 1952 to 1977" would change its meaning.
        most, choices = max(self.top_lines, 1), (top, top.partition(", ")[0])
        wrapped = (canvas.wrap(it, room, SMALL_SIZE, most=most) for it in choices)
        lines = next((it for it in wrapped if ELLIPSIS not in it[-1]), [])
        for_name = max(room - canvas.width(size, SMALL_SIZE) - 5, room / 2)
        box = canvas.text(
            area.left, y, name, size=TITLE_SIZE, colour=colour, bold=True, room=for_name
        )
        canvas.text(box.right + 5, y, size, size=SMALL_SIZE, colour=theme.muted)
        for place, line in enumerate(lines, 1):
            canvas.text(
                area.left, y - place * HEADING_LINE, line, size=SMALL_SIZE, colour=theme.muted
            )

    def draw_bundle(self, bundle: _Bundle, x: Scale, y: Scale) -> None:
        canvas, theme, xs = self.canvas, self.canvas.theme, x(self.curves.xs)
        colour, (mean, band) = self.appearance.colour(bundle.number), bundle.summary
        for run in _runs(band[0]) if band is not None else ():
            assert band is not None
            lower, upper = (np.c_[xs[run], y(edge[run])] for edge in band)
            canvas.polygon(np.r_[lower, upper[::-1]].tolist(), translucent(colour, 0.2))
        count = math.log10(len(bundle.rows))
        opacity = float(np.interp(count, [0.7, 1.5, 2.2], [0.7, 0.4, 0.18]))
        base: Attributes = {
            "color": translucent(colour, opacity),
            "penwidth": 0.9 if count < 1 else 0.6,
        }
        for row, curve in zip(bundle.rows.tolist(), bundle.curves, strict=True):
            picked: Attributes = (
                {"color": theme.ink, "penwidth": 1.0} if row in self.styled else base
            )
            styled = canvas.look.node(row, picked).attributes
            if "invis" not in (style := str(styled.get("style", ""))):
                pen = numeric(styled, "penwidth", 1)
                self.draw_curve(xs, y(curve), str(styled["color"]), pen, "dashed" in style)
        if self.has_others:
            self.draw_curve(xs, y(self.overall.mean), theme.rule, 1, dashed=True)
        self.draw_curve(xs, y(mean), theme.paper, 3.4)
        self.draw_curve(xs, y(mean), theme.legible(colour), 2)

    def draw_curve(
        self, xs: Floats, ys: Floats, colour: str, pen: float, dashed: bool = False
    ) -> None:
        """A gap breaks the line, and a value between two gaps is a dot."""
        for run in _runs(ys):
            if len(run) > 1:
                self.canvas.line(np.c_[xs[run], ys[run]].tolist(), colour, pen, dashed)
            else:
                self.canvas.marker(xs[run[0]], ys[run[0]], max(pen, 1), colour)

    def draw_names(self, bundle: _Bundle, names: dict[int, NameLabel], area: Box, y: Scale) -> None:
        ends = {at: y(bundle.curves[at][np.isfinite(bundle.curves[at])][-1]) for at in names}
        rising = sorted(names, key=ends.__getitem__)
        heights = np.array([names[at].height for at in rising])
        places = spread(np.array([ends[at] for at in rising]), heights, area.bottom, area.top)
        for at, place in zip(rising, places.tolist(), strict=True):
            leader = [(area.right - 2, ends[at]), (area.right + LEADER, place)]
            self.canvas.line(leader, self.canvas.theme.rule, 0.5)
            place_name(self.canvas, names[at], area.right + LEADER, place)


def _runs(values: Floats) -> list[Ints]:
    """The places of each stretch of known values."""
    known = np.flatnonzero(np.isfinite(values))
    return np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(known) else []
