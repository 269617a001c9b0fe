"""What marks out whole clusters in a scatter: hulls, centres and numbers."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from clang_dsl.catalog.entries import Method
from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.render.geometry import Box, inches
from clang_dsl.render.scene import Node
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.legends import centre_mark
from clang_dsl.views.drawing.whereabouts import Region
from clang_dsl.views.layout.labelling import leader, place_labels
from clang_dsl.views.layout.measure import numeric
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.scatter.hulls import hull, innermost, is_hollow, within_hull
from clang_dsl.views.scatter.plane import Plane, means
from clang_dsl.views.style.appearance import Appearance, Key
from clang_dsl.views.style.theme import translucent

MOST_HULLS = 250  # the largest clusters come first
MOST_CENTRES = 60
TRIMMED_FROM = 1000  # points in all, from which hulls leave out the strays
HULL_SHARE = 0.95
MOST_INTRUDERS = 0.45  # objects inside other clusters' hulls, per object
MOST_IN_HOLLOWS = 0.1  # likewise, where a cluster is bent like a moon or a ring
STAR, LARGE_STAR = 0.22, 0.28  # inches; the second is not lost in a crowd
BADGE = 8.0  # its radius
MOST_HIDDEN = 0.25  # the share of its cluster that a badge may cover
LEAST_BADGED = 12.0  # the radius of a cluster that a badge would not hide


def centres_of(clustering: Clustering, plane: Plane) -> dict[int, Floats]:
    """By cluster number: the method's medoids, or else the means, weighted if it is fuzzy."""
    fit, rows = clustering.fit, plane.complete_rows
    if plane.is_warped:  # where a mean may lie outside its cluster
        points, labels = plane.points[rows], clustering.labels[rows]
        numbers = np.unique(labels[labels > 0])[:MOST_CENTRES].tolist()
        return {number: _densest(points[labels == number]) for number in numbers}
    if fit.medoids is not None:
        places = plane.points[fit.medoids]
    elif fit.memberships is not None:
        assert isinstance(clustering.method, Method)
        power = clustering.method.fuzziness(clustering.options)
        weights = np.nan_to_num(fit.memberships[rows]) ** power
        places = (weights / (weights.sum(axis=0) + 1e-300)).T @ plane.points[rows]
    else:
        places = means(plane.points[rows], clustering.labels[rows], len(clustering.sizes))[1:]
    return {
        number: places[number - 1]
        for number in clustering.numbers[:MOST_CENTRES]
        if clustering.sizes[number] > 2 and np.isfinite(places[number - 1]).all()
    }


def draw_star(canvas: Canvas, at: Floats, colour: str, tooltip: str, size: float = STAR) -> Node:
    """A centre in its cluster's colour, on a halo that parts it from the members."""
    paper = canvas.theme.paper
    sized: Attributes = {"width": size, "height": size, "fixedsize": "true"}
    halo = canvas.decoration(
        {"shape": "point", "width": 0.9 * size, "color": translucent(paper, 0.75), "penwidth": 0}
    )
    canvas.place(halo, *at)
    name, attributes = centre_mark(canvas, colour, tooltip)
    star = Node(name, {**attributes, **sized})
    canvas.place(star, *at)
    return star


def _densest(points: Floats) -> Floats:
    some = points[:: len(points) // 200 + 1]
    return some[np.sqrt(np.hypot(*(some[:, None] - some).T)).sum(axis=0).argmin()]


class Landmarks:
    """`points` are the drawn objects on the page, and `labels` their cluster numbers.

    They are `plain` where the objects' colours stand for something else.
    """

    def __init__(
        self, canvas: Canvas, appearance: Appearance, points: Floats, labels: Ints, plain: bool
    ) -> None:
        self.canvas = canvas
        self.appearance = appearance
        self.points = points
        self.labels = labels
        self.plain = plain
        self.notes: list[str] = []
        self._badges: dict[int, Floats] = {}
        self._beside: dict[int, Box] = {}

    def draw_hulls(self, margin: float) -> bool:
        """Draw hulls unless they would be full of other clusters' objects. Gives whether it did."""
        trimmed = len(self.points) >= TRIMMED_FROM
        cores = {}
        for number in self.appearance.clustering.numbers[:MOST_HULLS]:
            if len(points := self.points[self.labels == number]) > 1:
                cores[number] = innermost(points, HULL_SHARE) if trimmed else points
        clustered = self.labels > 0
        intruders = sum(
            np.count_nonzero(within_hull(core, self.points[clustered & (self.labels != number)]))
            for number, core in cores.items()
        )
        share = MOST_IN_HOLLOWS if any(map(is_hollow, cores.values())) else MOST_INTRUDERS
        if not cores or intruders >= share * np.count_nonzero(clustered):
            return False
        hulls = [Region(number, hull(core, margin)) for number, core in cores.items()]
        for number, corners in hulls:
            self._draw_hull(number, corners)
        self.canvas.finders.append(lambda: hulls)
        if trimmed:
            self.notes.append(f"Each hull holds {HULL_SHARE:.0%} of its cluster.")
        return True

    def draw_stars(self, centres: Mapping[int, Floats]) -> list[Key]:
        canvas, paper = self.canvas, self.canvas.theme.paper
        for number, centre in centres.items():
            size = LARGE_STAR if len(self.points) >= TRIMMED_FROM else STAR
            draw_star(canvas, centre, self._colour(number), self.appearance.summary(number), size)
        word = "centre" if self.appearance.clustering.fit.medoids is None else "medoid"
        return [Key(word, paper, "centre")] if centres else []

    def place_numbers(self, centres: Mapping[int, Floats], area: Box, may_hide: bool) -> Floats:
        """Put each cluster's number on or beside its centre, for when colours are too alike.

        Gives their places, for names to avoid. Only if it `may_hide` objects does one lie on them.
        """
        badges, beside = np.zeros((0, 3)), {}
        for number, centre in centres.items():
            reach = np.hypot(*(self.points[self.labels == number] - centre).T)
            radius = float(np.sort(reach)[len(reach) * 4 // 5]) if len(reach) else 0.0
            is_crowded = (np.hypot(*(badges[:, :2] - centre).T) < 2 * BADGE).any()
            hides = not may_hide and (np.hypot(*(self.points - centre).T) < BADGE + 3).any()
            hides |= (reach < BADGE + 1).sum() > MOST_HIDDEN * len(reach)
            if radius < LEAST_BADGED or is_crowded or hides:
                beside[number] = (*centre, min(radius, LEAST_BADGED) + 4)
            else:
                self._badges[number] = centre
                badges = np.vstack([badges, [*centre, BADGE]])
        if not beside:
            return badges[:, :2]
        canvas = self.canvas
        anchors = np.array(list(beside.values()))
        sizes = [(canvas.width(str(number), SMALL_SIZE, True) + 2, SMALL_SIZE) for number in beside]
        some = self.points[:: len(self.points) // 1000 + 1]
        obstacles = np.vstack([np.repeat(badges, 20, axis=0), np.c_[some, np.full(len(some), 3)]])
        boxes = place_labels(anchors, sizes, obstacles, area)
        for (number, (x, y, radius)), box in zip(beside.items(), boxes, strict=True):
            if box:
                self._beside[number] = box
                if line := leader(x, y, radius, box):
                    canvas.line([(x, y), line[1]], canvas.theme.rule, 0.5)
        return np.vstack([badges[:, :2], *(box.centre for box in boxes if box)])

    def draw_numbers(self) -> None:
        """After the objects, which would cover them."""
        for number, box in self._beside.items():
            self.canvas.text(*box.centre, str(number), size=SMALL_SIZE, anchor="middle", bold=True)
        for number, centre in self._badges.items():
            self.canvas.place(self._badge(number), *centre)

    def _colour(self, number: int) -> str:
        return self.canvas.theme.rule if self.plain else self.appearance.colour(number)

    def _draw_hull(self, number: int, corners: Floats) -> None:
        colour = self._colour(number)
        fill = translucent(colour, 0 if self.plain else 0.1)
        base = {"color": translucent(colour, 0.6), "fillcolor": fill}
        styled = self.canvas.look.cluster(number, base)
        style = str(styled.get("style", ""))
        if "invis" not in style:
            fill, stroke = str(styled["fillcolor"]), str(styled["color"])
            width = numeric(styled, "penwidth", 0.8)
            self.canvas.polygon(corners.tolist(), fill, stroke, width, "dashed" in style)

    def _badge(self, number: int) -> Node:
        return self.canvas.decoration(
            {
                "label": str(number),
                "shape": "circle",
                "fixedsize": "shape",
                "width": inches(2 * BADGE),
                "style": "filled",
                "color": self._colour(number),
                "fillcolor": self.canvas.theme.paper,
                "fontname": self.canvas.font,
                "fontsize": SMALL_SIZE,
                "fontcolor": self.canvas.theme.ink,
                "tooltip": self.appearance.summary(number),
            }
        )
