"""`view scatter`: the objects in the plane, with hulls, centres and a legend."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.data.dataset import Column, find_column, is_text
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import CdotError, counted
from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Node
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.drawing import axes
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.legends import colour_bar, legend
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.sampling import heaviest_edges, missing_note, sample_note, thinned
from clang_dsl.views.drawing.ticks import Scale
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.scatter.globe import draw_graticule
from clang_dsl.views.scatter.landmarks import Landmarks, centres_of
from clang_dsl.views.scatter.left_out import sampled_out
from clang_dsl.views.scatter.maps import plane_of
from clang_dsl.views.scatter.marks import Marks, marker_radius
from clang_dsl.views.scatter.plane import Plane, cells_of, on_page
from clang_dsl.views.style.appearance import Appearance, Key
from clang_dsl.views.style.colouring import Colouring, ColumnColours
from clang_dsl.views.style.look import Look
from clang_dsl.views.style.memberships import fitted_fill
from clang_dsl.views.style.theme import COLOURS_PER_MARKER, theme_of, translucent

MOST_POINTS = 5000
MOST_WEDGES = 1200
MOST_NAMED = 80
MOST_EDGES = 6000
FULL_WIDTH = 620.0
#: Among many objects on a t-SNE map, markers are larger, so that groups read as islands.
MANY, ISLANDS = 1000, 1.25
LEAST_ZOOM = 0.35


def draw(
    clustering: Clustering,
    look: Look,
    *,
    x: str | None = None,
    y: str | None = None,
    map: str | None = None,
    color: str | None = None,
    **colours: Any,
) -> Panel:
    sample = partial(thinned, clustering, look)
    plane = look.once("plane", lambda: plane_of(clustering, sample, x, y, map))
    colouring = Colouring(clustering, theme_of(look), **colours, painted=look.painted)
    most = MOST_POINTS if clustering.fit.memberships is None or color else MOST_WEDGES
    rows = sample(plane.complete_rows, most)
    rows = rows[np.argsort(clustering.labels[rows] > 0, kind="stable")]  # grey lies below
    painted = None
    if color is not None:
        name, cells = _colour_column(clustering, look, color)
        if not (is_text(cells) or colouring.is_categorical(name, cells)):
            rows = rows[np.argsort(np.nan_to_num(cells[rows], nan=-np.inf), kind="stable")]
        painted = colouring.column(name, cells, rows)
    if not (painted and painted.ramp) and (colours.get("colormap") or colours.get("limits")):
        raise CdotError(
            "colormap= and limits= are for a column of numbers, and none colours this scatter",
            hints=["add color=COLUMN; for categories and clusters, use colors="],
        )
    return _Scatter(
        Appearance(clustering, look, colouring.clusters()), plane, rows, painted
    ).panel()


def _colour_column(clustering: Clustering, look: Look, name: str) -> tuple[str, Column]:
    dataset, labels = clustering.dataset, look.label_columns()
    name = find_column(name, dict.fromkeys([*dataset.columns, *dataset.features, *labels]))
    return name, labels[name] if name in labels else cells_of(dataset, name)


class _Scatter:
    """`painted` colours the `rows` by a column. Then hulls and numbers mark the clusters."""

    def __init__(
        self, appearance: Appearance, plane: Plane, rows: Ints, painted: ColumnColours | None
    ) -> None:
        self.clustering = clustering = appearance.clustering
        self.look = appearance.look
        self.plane = plane
        self.canvas = Canvas(clustering, self.look)
        self.appearance = appearance
        self.rows = rows
        self.painted = painted
        self.memberships = None if painted else clustering.fit.memberships
        self.labels = clustering.labels[rows]
        #: Markers and the number of names shrink with the plot, on a small page.
        self.zoom = float(np.clip(self.canvas.room.width / FULL_WIDTH, LEAST_ZOOM, 1))
        has_ids = clustering.dataset.has_ids
        self.named = has_ids and len(rows) <= MOST_NAMED * self.zoom**2
        self.numbered = len(clustering.numbers) > (1 if painted else COLOURS_PER_MARKER)
        self.radius = marker_radius(len(rows)) * (1 if self.memberships is None else 1.35)
        self.radius *= self.zoom**0.4 * (ISLANDS if plane.is_warped and len(rows) > MANY else 1)
        placed = clustering.dataset.n if plane.is_warped else len(plane.complete_rows)
        self.notes = [plane.note, sample_note(len(rows), placed)]
        self.notes.append(missing_note(clustering.dataset.n - placed))
        if has_ids and not self.named and len(rows) <= MOST_NAMED:
            self.notes.append(f"The {len(rows)} objects are too many to name at this size.")

    def panel(self) -> Panel:
        canvas, plane, dataset = self.canvas, self.plane, self.clustering.dataset
        area, x, y = self.frame()
        places = on_page(plane.points[self.rows], x, y)
        canvas.finders.append(partial(sampled_out, self.clustering, plane, self.rows, x, y))
        landmarks = Landmarks(canvas, self.appearance, places, self.labels, bool(self.painted))
        # On a warped map a stray lies anywhere, so a hull would say nothing.
        may_outline = not (
            plane.is_strip or plane.is_warped or (self.painted and not self.numbered)
        )
        outlined = may_outline and landmarks.draw_hulls(self.radius + 3.5)
        if dataset.holds(Edges):
            self.draw_edges()
        centres = {k: np.array([x(at[0]), y(at[1])]) for k, at in self.centres(outlined).items()}
        taken = np.reshape(list(centres.values()), (-1, 2))
        if self.numbered:
            taken = landmarks.place_numbers(centres, area, may_hide=not self.named)
        self.draw_objects(places, area, taken)
        keys = self.appearance.keys(markers=self.memberships is None)
        if self.numbered:
            landmarks.draw_numbers()
            keys = _with_numbers(keys, self.appearance.numbers) if centres else keys
        else:
            keys += landmarks.draw_stars(centres)
        if self.painted:
            self.draw_colour_key(self.painted, area, bool(centres))
        else:
            legend(canvas, area.right + 22, area.top + 4, keys, height=area.height + 30)

        self.notes += landmarks.notes
        if self.memberships is not None:
            self.notes.append("Wedges show each object's memberships.")
        description = f"{'t-SNE map' if plane.is_warped else 'Scatter plot'} of "
        description += self.appearance.subject()
        if plane.y_title:
            description += f", {plane.y_title} against {plane.x_title}"
        if self.painted:
            description += f", coloured by {self.painted.title}"
        directed = dataset.holds(Edges) and dataset.edges.directed
        return canvas.panel(f"{description}.", *self.notes, directed=directed)

    def frame(self) -> tuple[Box, Scale, Scale]:
        canvas, plane, count = self.canvas, self.plane, len(self.rows)
        points = plane.points[self.rows]
        width = 520 if count > MANY or len(self.clustering.numbers) > 12 else 440
        width = 620 if self.named and count > 25 else width
        wish = plane.area_for(points, width, (1 if plane.is_warped else 0.82) * width)
        across = canvas.room.across(wish.width)
        height = min(wish.height * across / wish.width, max(across, wish.height))
        if plane.is_strip:
            height = np.clip((np.ptp(self.labels) + 1) * (70 if self.named else 50), 110, 700)
        area = Box(0, 0, across, canvas.room.down(float(height)))
        x, y = plane.scales(points, area, 26 if self.named else 8 if plane.is_warped else 15)
        if plane.is_strip:
            self.draw_strips(area, x, y)
        elif plane.degree:
            draw_graticule(canvas, x, y, plane.degree)
        elif plane.x_title:
            axes.frame(canvas, x, y, plane.x_title, plane.y_title)
        else:
            canvas.cover(area)
            canvas.plot = area
        return area, x, y

    def draw_colour_key(self, painted: ColumnColours, area: Box, has_numbers: bool) -> None:
        canvas, left, top = self.canvas, area.right + 22, area.top + 4
        if painted.ramp:
            top = colour_bar(canvas, left, top, painted.ramp, painted.title).bottom - 8
        if keys := [key._replace(shape="circle") for key in painted.keys]:
            top = legend(canvas, left, top, keys, painted.title, height=top + 30).bottom - 8
        self.notes += [painted.note, "Numbers mark the clusters." * has_numbers]
        titles = {k: self.appearance.title(k, with_top=False).name for k in self.clustering.numbers}
        named = [Key(f"{k}: {it}", "", "") for k, it in titles.items() if it != f"Cluster {k}"]
        if named and has_numbers:
            legend(canvas, left, top, named, "Clusters", height=top + 30)

    def draw_strips(self, area: Box, x: Scale, y: Scale) -> None:
        canvas = self.canvas
        axes.x_axis(canvas, x, area.bottom, self.plane.x_title)
        numbers = np.unique(self.labels).tolist()
        for number in numbers[:: len(numbers) // 40 + 1]:
            canvas.line([(area.left, y(-number)), (area.right, y(-number))], canvas.theme.grid)
            name = self.appearance.title(number, with_top=False).name
            canvas.text(
                area.left - 8,
                y(-number),
                name,
                anchor="end",
                room=min(160, 0.3 * canvas.room.width),
            )

    def centres(self, outlined: bool) -> dict[int, Floats]:
        """The centres worth marking: the method's own, or the means of compact clusters."""
        fit = self.clustering.fit
        if self.plane.is_strip or (self.named and self.numbered and not self.painted):
            return {}
        if not self.numbered and (self.plane.is_warped or self.painted):
            return {}
        own = fit.centres is not None or fit.medoids is not None
        compact = outlined and not self.named and bool(self.plane.x_title)
        return centres_of(self.clustering, self.plane) if own or compact or self.numbered else {}

    def draw_objects(self, places: Floats, area: Box, centres: Floats) -> None:
        marks = Marks(self.canvas, self.appearance, self.radius, self.named)
        if self.painted:
            nodes = list(map(marks.coloured, self.rows.tolist(), self.painted.colours))
        else:
            nodes = [self.node(marks, row) for row in self.rows.tolist()]
        if unlabelled := marks.draw(nodes, places, area, centres):
            self.notes.append(f"There is no room for {counted(unlabelled, 'label')}.")

    def node(self, marks: Marks, row: int) -> Node:
        number = int(self.clustering.labels[row])
        if self.memberships is None or not number:
            return marks.node(row, number)
        pie = marks.wedges(self.memberships[row], self.radius)
        rim = translucent(self.canvas.theme.paper, 0.55)
        return fitted_fill(marks.node(row, number, **pie, color=rim, penwidth=0.4))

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
