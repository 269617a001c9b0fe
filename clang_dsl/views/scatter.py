"""`view scatter`: the objects in the plane, with hulls, centres and a legend."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.scene import Node, Scene
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.look import Look
from clang_dsl.views.marks import Marks, marker_radius
from clang_dsl.views.parts import axes
from clang_dsl.views.parts.appearance import Appearance
from clang_dsl.views.parts.canvas import Canvas
from clang_dsl.views.parts.geometry import Box
from clang_dsl.views.parts.hulls import hull, innermost, within_hull
from clang_dsl.views.parts.legends import Key, centre_mark, legend
from clang_dsl.views.parts.measure import INCH, numeric
from clang_dsl.views.parts.memberships import fitted_fill, shared_fill
from clang_dsl.views.parts.sampling import sample_note, thinned
from clang_dsl.views.parts.text import SMALL_SIZE
from clang_dsl.views.parts.theme import COLOURS_PER_MARKER, translucent
from clang_dsl.views.parts.ticks import Scale
from clang_dsl.views.plane import Plane, column_plane, means, natural_plane

MOST_POINTS = 5000
MOST_WEDGES = 1200
MOST_NAMED = 80
MOST_EDGES = 6000
MOST_OUTLINED = 250  # clusters, the largest first, that get a hull and a centre
TRIMMED_FROM = 1000  # points in all, from which hulls leave out the strays
HULL_SHARE = 0.95
MOST_INTRUDERS = 0.45  # objects inside other clusters' hulls, per object


def draw(
    clustering: Clustering, look: Look, *, x: str | None = None, y: str | None = None
) -> Scene:
    chosen = x is not None or y is not None
    plane = column_plane(clustering, x, y) if chosen else natural_plane(clustering)
    return _Scatter(clustering, look, plane).scene()


class _Scatter:
    def __init__(self, clustering: Clustering, look: Look, plane: Plane) -> None:
        self.clustering = clustering
        self.look = look
        self.plane = plane
        self.canvas = Canvas(clustering, look)
        self.appearance = Appearance(clustering, look)
        self.memberships = clustering.fit.memberships
        self.complete = plane.complete_rows
        most = MOST_POINTS if self.memberships is None else MOST_WEDGES
        rows = thinned(clustering, self.complete, most)
        self.rows = rows[np.argsort(clustering.labels[rows] > 0, kind="stable")]  # grey lies below
        self.labels = clustering.labels[self.rows]
        self.named = clustering.dataset.given_ids is not None and len(rows) <= MOST_NAMED
        self.radius = marker_radius(len(rows)) * (1 if self.memberships is None else 1.35)
        self.notes = [sample_note(len(rows), len(self.complete))]

    def scene(self) -> Scene:
        canvas, plane, dataset = self.canvas, self.plane, self.clustering.dataset
        area, x, y = self.frame()
        on_page = np.c_[x(plane.points[self.rows, 0]), y(plane.points[self.rows, 1])]
        outlined = not plane.is_strip and self.draw_hulls(on_page)
        if dataset.edges is not None:
            self.draw_edges()
        centres = self.centres(outlined)
        spots = np.array([(x(across), y(up)) for across, up in centres.values()]).reshape(-1, 2)
        marks = Marks(canvas, self.appearance, self.radius, self.named)
        nodes = [self.node(marks, row) for row in self.rows.tolist()]
        if unlabelled := marks.draw(nodes, on_page, area, spots):
            self.notes.append(f"There is no room for {counted(unlabelled, 'label')}.")
        keys = self.appearance.keys(markers=self.memberships is None)
        keys += self.draw_centres(list(centres), spots)
        legend(canvas, area.right + 22, area.top + 4, keys, height=area.height + 30)

        if self.memberships is not None:
            self.notes.append("Wedges show each object's memberships.")
        if missing := dataset.n - len(self.complete):
            self.notes.append(f"Not drawn: {counted(missing, 'object')} with a missing value.")
        description = f"Scatter plot of {self.appearance.subject()}"
        if plane.y_title:
            description += f", {plane.y_title} against {plane.x_title}"
        directed = dataset.edges is not None and dataset.edges.directed
        return canvas.finish(f"{description}.", *self.notes, directed=directed)

    def frame(self) -> tuple[Box, Scale, Scale]:
        plane, count = self.plane, len(self.rows)
        points = plane.points[self.rows]
        roomy = (self.named and count > 25) or count > 1000 or len(self.clustering.numbers) > 12
        area = plane.area_for(points, *((640, 520) if roomy else (470, 380)))
        if plane.is_strip:
            strips = np.ptp(self.labels) + 1
            area = area._replace(top=float(np.clip(strips * (70 if self.named else 50), 110, 700)))
        x, y = plane.scales(points, area, 26 if self.named else 15)
        if plane.is_strip:
            self.draw_strips(area, x, y)
        elif plane.x_title:
            axes.frame(self.canvas, x, y, plane.x_title, plane.y_title)
        else:
            self.canvas.cover(area)
        return area, x, y

    def draw_strips(self, area: Box, x: Scale, y: Scale) -> None:
        canvas = self.canvas
        axes.x_axis(canvas, x, area.bottom, self.plane.x_title)
        numbers = np.unique(self.labels).tolist()
        for number in numbers[:: len(numbers) // 40 + 1]:
            canvas.line([(area.left, y(-number)), (area.right, y(-number))], canvas.theme.grid)
            name = self.appearance.title(number, with_top=False).name
            canvas.text(area.left - 8, y(-number), name, anchor="end", room=160)

    def node(self, marks: Marks, row: int) -> Node:
        number = int(self.clustering.labels[row])
        if self.memberships is None or not number:
            return marks.node(row, number)
        pie: Attributes = {
            "shape": "circle",
            "width": round(2 * self.radius / INCH, 3),
            "color": translucent(self.canvas.theme.ink, 0.45),
            "penwidth": 0.4,
        }
        if fill := shared_fill(self.memberships[row], self.appearance.colour):
            pie = {**pie, "style": "wedged", "fillcolor": fill}
        return fitted_fill(marks.node(row, number, **pie))

    def draw_hulls(self, on_page: Floats) -> bool:
        """Hulls that mostly hold other clusters' objects would mislead, and are left out."""
        inner, trimmed = {}, len(on_page) >= TRIMMED_FROM
        for number in self.clustering.numbers[:MOST_OUTLINED]:
            points = on_page[self.labels == number]
            if len(points) > 1:
                inner[number] = innermost(points, HULL_SHARE) if trimmed else points
        clustered = self.labels > 0
        intruders = sum(
            np.count_nonzero(within_hull(points, on_page[clustered & (self.labels != number)]))
            for number, points in inner.items()
        )
        if intruders >= MOST_INTRUDERS * np.count_nonzero(clustered):
            return False
        for number, points in inner.items():
            colour = self.appearance.colour(number)
            base = {"color": translucent(colour, 0.6), "fillcolor": translucent(colour, 0.1)}
            styled = self.look.cluster(number, base)
            if "invis" not in (style := str(styled.get("style", ""))):
                self.canvas.polygon(
                    hull(points, self.radius + 3.5).tolist(),
                    str(styled["fillcolor"]),
                    str(styled["color"]),
                    numeric(styled, "penwidth", 0.8),
                    "dashed" in style,
                )
        if trimmed:
            self.notes.append(f"Each hull holds {HULL_SHARE:.0%} of its cluster.")
        return True

    def draw_edges(self) -> None:
        edges, theme = self.clustering.dataset.edges, self.canvas.theme
        assert edges is not None
        present = np.flatnonzero(
            np.isin(edges.sources, self.rows) & np.isin(edges.targets, self.rows)
        )
        present = self.clustering.rng().permutation(present)  # so that ties fall by chance
        most = min(MOST_EDGES, 400 + 6 * len(self.rows))
        shown = np.sort(present[np.argsort(-edges.weights[present], kind="stable")[:most]])
        if len(shown) < len(edges.weights):
            which = "the heaviest " if np.ptp(edges.weights) else ""
            self.notes.append(f"Of {len(edges.weights):,} edges, {which}{len(shown):,} are drawn.")
        opacity = float(np.interp(len(shown), [100, 3000], [0.55, 0.2]))
        base: Attributes = {
            "color": translucent(theme.rule, opacity),
            "penwidth": 0.7,
            "arrowsize": 0.45,
            "fontname": self.canvas.font,
            "fontsize": SMALL_SIZE - 1,
            "fontcolor": theme.muted,
        }
        for index in shown.tolist():
            self.canvas.connect(self.look.edge(index, base))

    def centres(self, outlined: bool) -> dict[int, Floats]:
        """By cluster number: the method's medoids, or else the (weighted) means."""
        clustering, fit = self.clustering, self.clustering.fit
        many = len(clustering.numbers) > COLOURS_PER_MARKER
        telling = fit.centres is not None or (outlined and not self.named)
        if not self.plane.y_title and not many:
            return {}
        if self.plane.is_strip or (self.named and many) or not (telling or fit.medoids is not None):
            return {}
        points, labels = self.plane.points[self.complete], clustering.labels[self.complete]
        places = means(points, labels, len(clustering.sizes))
        if fit.medoids is not None:
            places = self.plane.points[np.r_[0, fit.medoids]]
        elif fit.memberships is not None:
            fuzziness = clustering.options.get("m") or 2
            weights = np.nan_to_num(fit.memberships[self.complete]) ** fuzziness
            places = np.vstack([places[0], (weights / (weights.sum(axis=0) + 1e-300)).T @ points])
        return {
            number: places[number]
            for number in clustering.numbers[:MOST_OUTLINED]
            if clustering.sizes[number] > 2 and np.isfinite(places[number]).all()
        }

    def draw_centres(self, numbers: list[int], spots: Floats) -> list[Key]:
        """Stars; or, where colour alone would not tell the clusters apart, their numbers."""
        canvas, appearance = self.canvas, self.appearance
        word = "centre" if self.clustering.fit.medoids is None else "medoid"
        numbered = len(self.clustering.numbers) > COLOURS_PER_MARKER
        taken = np.zeros((0, 2))
        for number, spot in zip(numbers, spots, strict=True):
            colour, tooltip = appearance.colour(number), appearance.summary(number)
            if not numbered:
                canvas.place(centre_mark(canvas, canvas.theme.paper, tooltip), *spot)
            elif not (np.abs(taken - spot).max(axis=1) < 16).any():
                canvas.place(_badge(canvas, number, colour, tooltip), *spot)
                taken = np.vstack([taken, spot])
        if numbered and numbers:
            self.notes.append(f"Numbers mark the clusters' {word}s.")
        return [Key(word, canvas.theme.paper, "centre")] if numbers and not numbered else []


def _badge(canvas: Canvas, number: int, colour: str, tooltip: str) -> Node:
    return canvas.furniture(
        {
            "label": str(number),
            "shape": "circle",
            "fixedsize": "shape",
            "width": 0.21 if number < 100 else 0.25,
            "style": "filled",
            "color": colour,
            "penwidth": 1.2,
            "fillcolor": canvas.theme.paper,
            "fontname": canvas.font,
            "fontsize": 9,
            "fontcolor": canvas.theme.ink,
            "tooltip": tooltip,
        }
    )
