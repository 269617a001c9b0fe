"""`view scatter`: the objects in the plane, with hulls, centres and a legend."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box, inches
from clang_dsl.render.scene import Node
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.drawing import axes
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.legends import legend
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.sampling import heaviest_edges, missing_note, sample_note, thinned
from clang_dsl.views.drawing.ticks import Scale
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.scatter.landmarks import Landmarks, centres_of
from clang_dsl.views.scatter.marks import Marks, marker_radius
from clang_dsl.views.scatter.plane import Plane, column_plane, natural_plane, on_page
from clang_dsl.views.style.appearance import Appearance, Key
from clang_dsl.views.style.look import Look
from clang_dsl.views.style.memberships import fitted_fill, shared_fill
from clang_dsl.views.style.theme import COLOURS_PER_MARKER, translucent

MOST_POINTS = 5000
MOST_WEDGES = 1200
MOST_NAMED = 80
MOST_EDGES = 6000


def draw(
    clustering: Clustering, look: Look, *, x: str | None = None, y: str | None = None
) -> Panel:
    chosen = x is not None or y is not None
    plane = column_plane(clustering, x, y) if chosen else natural_plane(clustering)
    return _Scatter(clustering, look, plane).panel()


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
        rows = thinned(clustering, look, self.complete, most)
        self.rows = rows[np.argsort(clustering.labels[rows] > 0, kind="stable")]  # grey lies below
        self.labels = clustering.labels[self.rows]
        self.named = clustering.dataset.given_ids is not None and len(rows) <= MOST_NAMED
        self.numbered = len(clustering.numbers) > COLOURS_PER_MARKER
        self.radius = marker_radius(len(rows)) * (1 if self.memberships is None else 1.35)
        self.notes = [sample_note(len(rows), len(self.complete))]

    def panel(self) -> Panel:
        canvas, plane, dataset = self.canvas, self.plane, self.clustering.dataset
        area, x, y = self.frame()
        places = on_page(plane.points[self.rows], x, y)
        landmarks = Landmarks(canvas, self.appearance, places, self.labels)
        outlined = not plane.is_strip and landmarks.draw_hulls(self.radius + 3.5)
        if dataset.holds(Edges):
            self.draw_edges()
        centres = {k: np.array([x(at[0]), y(at[1])]) for k, at in self.centres(outlined).items()}
        self.draw_objects(places, area, np.reshape(list(centres.values()), (-1, 2)))
        keys = self.appearance.keys(markers=self.memberships is None)
        if self.numbered:
            landmarks.draw_numbers(centres, area)
            keys = _with_numbers(keys, self.appearance.numbers) if centres else keys
        else:
            keys += landmarks.draw_stars(centres)
        legend(canvas, area.right + 22, area.top + 4, keys, height=area.height + 30)

        self.notes += landmarks.notes
        if self.memberships is not None:
            self.notes.append("Wedges show each object's memberships.")
        self.notes.append(missing_note(dataset.n - len(self.complete)))
        description = f"Scatter plot of {self.appearance.subject()}"
        if plane.y_title:
            description += f", {plane.y_title} against {plane.x_title}"
        directed = dataset.holds(Edges) and dataset.edges.directed
        return canvas.panel(f"{description}.", *self.notes, directed=directed)

    def frame(self) -> tuple[Box, Scale, Scale]:
        plane, count = self.plane, len(self.rows)
        points = plane.points[self.rows]
        width = 520 if count > 1000 or len(self.clustering.numbers) > 12 else 440
        width = 620 if self.named and count > 25 else width
        area = plane.area_for(points, width, 0.82 * width)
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

    def centres(self, outlined: bool) -> dict[int, Floats]:
        """The centres worth marking: the method's own, or the means of compact clusters."""
        fit = self.clustering.fit
        if self.plane.is_strip or (self.named and self.numbered):
            return {}
        own = fit.centres is not None or fit.medoids is not None
        compact = outlined and not self.named and bool(self.plane.x_title)
        return centres_of(self.clustering, self.plane) if own or compact or self.numbered else {}

    def draw_objects(self, places: Floats, area: Box, centres: Floats) -> None:
        marks = Marks(self.canvas, self.appearance, self.radius, self.named)
        nodes = [self.node(marks, row) for row in self.rows.tolist()]
        if unlabelled := marks.draw(nodes, places, area, centres):
            self.notes.append(f"There is no room for {counted(unlabelled, 'label')}.")

    def node(self, marks: Marks, row: int) -> Node:
        number = int(self.clustering.labels[row])
        if self.memberships is None or not number:
            return marks.node(row, number)
        pie: Attributes = {
            "shape": "circle",
            "width": inches(2 * self.radius),
            "color": translucent(self.canvas.theme.paper, 0.55),
            "penwidth": 0.4,
        }
        if fill := shared_fill(self.memberships[row], self.appearance.colour):
            pie = {**pie, "style": "wedged", "fillcolor": fill}
        return fitted_fill(marks.node(row, number, **pie))

    def draw_edges(self) -> None:
        edges, theme = self.clustering.dataset.edges, self.canvas.theme
        shown = heaviest_edges(
            self.clustering, self.rows, min(MOST_EDGES, 400 + 6 * len(self.rows))
        )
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
            edge = self.look.edge(index, base)
            # A marker has no fields for a port to name.
            kept = {key: it for key, it in edge.attributes.items() if not key.endswith("port")}
            self.canvas.connect(edge._replace(attributes=kept))


def _with_numbers(keys: list[Key], numbers: list[int]) -> list[Key]:
    """A named cluster's key also gives the number that marks it in the plot."""
    return [
        key._replace(label=f"{number}: {key.label}")
        if number and key.label != f"Cluster {number}"
        else key
        for key, number in zip(keys, numbers, strict=True)
    ]
