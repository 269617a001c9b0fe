"""`view steps`: a panel for each round, with the centres, their moves and the reassigned points."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.core.fit import Round, Seeds
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import CdotError, counted
from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Edge, Node
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.drawing import axes
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.legends import key_line
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.sampling import missing_note, sample_note, thinned
from clang_dsl.views.drawing.ticks import Scale, number
from clang_dsl.views.layout.measure import label_text
from clang_dsl.views.layout.multiples import multiples
from clang_dsl.views.layout.text import SMALL_SIZE, TITLE_SIZE
from clang_dsl.views.scatter.landmarks import draw_star
from clang_dsl.views.scatter.left_out import sampled_out
from clang_dsl.views.scatter.marks import Marks, marker_radius
from clang_dsl.views.scatter.plane import means, natural_plane, on_page
from clang_dsl.views.style.appearance import Appearance, Key
from clang_dsl.views.style.look import Look
from clang_dsl.views.style.memberships import fitted_fill
from clang_dsl.views.style.theme import translucent

MOST_PANELS = 12
ALIKE = 0.02  # a change that is this share of the greatest is not worth a panel
MOST_COMPARED = 20_000  # objects by which the steps are chosen
NARROWEST, LOWEST = 165.0, 150.0  # of a panel with its heading, on a page of a set size
WEDGED = 1.3  # how much larger a marker with wedges is
SMALL_STAR = 0.2
MOST_POINTS = 400
MOST_NAMED = 20
MOST_CENTRES = 40
MOST_NAMED_EVERYWHERE = 8  # more objects are named in the last panel only
PANELS = {2: (330.0, 240.0), 3: (236.0, 190.0)}  # by the number of columns
MOST_KEYS = 24
HEADING = 36.0
GUTTER = 16.0
SHORTEST_ARROW = 11.0  # a shorter move is hidden by the star
TRACE: Attributes = {"shape": "point", "width": 0.03}


def draw(clustering: Clustering, look: Look) -> Panel:
    if not clustering.steps:
        raise CdotError("this clustering has no rounds to show", hints=["try `view scatter`"])
    return _Steps(clustering, look).panel()


def abridged(steps: Sequence[Round], most: int = MOST_PANELS) -> list[int]:
    """The steps that get a panel: the ends, the round in which most changes, and then in turn
    the one that is least like its neighbours in the figure. Steps that are alike are left out.
    """
    count = len(steps)
    if count <= most:
        return list(range(count))

    @cache
    def apart(first: int, second: int) -> float:
        return _change(steps[first], steps[second])

    busiest = max(range(1, count), key=lambda at: (steps[at].moves, apart(at - 1, at)))
    greatest = max(range(1, count), key=lambda at: apart(at - 1, at))  # under fuzziness, another
    wanted = dict.fromkeys([0, count - 1, busiest, greatest, busiest - 1])
    shown = sorted(list(wanted)[:most])
    least = ALIKE * max(apart(*pair) for pair in pairwise(shown))
    while len(shown) < most:
        novelties = {
            at: min(apart(before, at), apart(at, after))
            for before, after in pairwise(shown)
            for at in range(before + 1, after)
        }
        best = max(novelties, key=novelties.__getitem__)
        if novelties[best] <= least:
            break
        shown = sorted([*shown, best])
    return shown


def _change(first: Round, second: Round) -> float:
    """How many objects changed cluster, with a fuzzy one counting by the share that moved."""
    some = slice(None, None, len(first.labels) // MOST_COMPARED + 1)
    if first.memberships is None or second.memberships is None:
        return float(np.count_nonzero(first.labels[some] != second.labels[some]))
    return float(np.abs(first.memberships[some] - second.memberships[some]).sum(dtype=float) / 2)


def titles(steps: Sequence[Round]) -> list[str]:
    """`Start`, `Round 1`, `Round 2`, `Exchange`: a phase that recurs is numbered."""
    totals, seen = Counter(step.phase for step in steps), Counter[str]()
    named = []
    for step in steps:
        seen[step.phase] += 1
        count = f" {seen[step.phase]}" if totals[step.phase] > 1 or step.phase == "round" else ""
        named.append(step.phase.capitalize() + count)
    return named


class _Steps:
    def __init__(self, clustering: Clustering, look: Look) -> None:
        self.clustering = clustering
        self.steps = clustering.steps
        self.canvas = Canvas(clustering, look)
        self.appearance = Appearance(clustering, look)
        self.plane = look.once("plane", lambda: natural_plane(clustering))
        self.complete = self.plane.complete_rows
        self.rows = thinned(clustering, look, self.complete, MOST_POINTS)
        self.most_across = int(np.clip(look.room.width / NARROWEST, 1, max(PANELS)))
        is_few = len(self.rows) <= MOST_NAMED and look.room.width >= 2 * PANELS[3][0]
        self.named = clustering.dataset.has_ids and is_few
        self.zoom = 0.75 if look.room.is_set else 1
        self.radius = self.zoom * max(0.72 * marker_radius(len(self.rows)), 2.0)
        self.is_fuzzy = self.steps[-1].memberships is not None

    def panel(self) -> Panel:
        canvas, room = self.canvas, self.canvas.room
        most_rows = int(np.clip(room.height / LOWEST - 0.5, 1, MOST_PANELS))
        most = max(min(MOST_PANELS, self.most_across * most_rows), 2)
        shown = canvas.look.once(("steps", most), lambda: abridged(self.steps, most))
        centres = [self.centres(index) for index in shown]
        everything = np.vstack([self.plane.points[self.rows], *centres])
        everything = everything[np.isfinite(everything).all(axis=1)]
        columns = 2 if len(shown) in (1, 2) or (len(shown) == 4 and most_rows > 1) else 3
        size = self.plane.area_for(everything, *PANELS[columns])
        columns = min(columns, self.most_across, len(shown))
        gaps = GUTTER, HEADING + (4 if room.is_set else GUTTER)
        plots = multiples(room, len(shown), columns, (size.width, size.height), gaps)
        names = titles(self.steps)
        for place, (index, plot) in enumerate(zip(shown, plots, strict=True)):
            area, earlier = plot.area, max(place - 1, 0)
            moved = self.steps[index].labels != self.steps[shown[earlier]].labels
            x, y = self.plane.scales(everything, area, 18 if self.named else 10)
            self.draw_frame(area, x, y, plot.is_leftmost, plot.is_lowest)
            self.draw_heading(area, names[index], index, int(moved.sum()))
            here, before = (on_page(centres[at], x, y) for at in (place, earlier))
            self.draw_objects(index, moved, area, x, y, here)
            self.draw_centres(here, before)
        canvas.finders.append(partial(sampled_out, self.clustering, self.plane, self.rows, x, y))

        theme = canvas.theme
        keys = self.appearance.keys(markers=not self.is_fuzzy, with_top=False)
        if len(keys) > MOST_KEYS:
            keys[MOST_KEYS - 1 :] = [Key(f"and {len(keys) - MOST_KEYS + 1:,} more", "", "")]
        keys += [Key("centre", theme.paper, "centre"), Key("reassigned", theme.ink, "ring")]
        key_line(canvas, 0, canvas.bounds.bottom - 8, keys, "", canvas.bounds.right)
        notes = [
            "Each panel shows the centres, and the objects as that step assigned them.",
            "Wedges show their memberships." * self.is_fuzzy,
            "Rings, counts and arrows show what changed since the panel before.",
            f"{len(shown)} of {len(self.steps):,} steps are shown."
            * (len(shown) < len(self.steps)),
            self.plane.note,
            sample_note(len(self.rows), len(self.complete)),
            missing_note(self.clustering.dataset.n - len(self.complete)),
        ]
        description = f"{counted(len(self.steps), 'step')} towards {self.appearance.subject()}."
        settings = {"outputorder": "nodesfirst"}
        return canvas.panel(description, *notes, directed=True, settings=settings)

    def centres(self, index: int) -> Floats:
        """The centres that the step assigned the objects to.

        A relational method has none, so it gets the means of the clusters before the step.
        """
        step = self.steps[index]
        if step.centres is not None and self.plane.project:
            return self.plane.project(step.centres)[:MOST_CENTRES]
        seeds = self.clustering.options.get("init")
        if index == 0 and isinstance(seeds, Seeds) and not self.clustering.hidden:
            return self.plane.points[seeds.rows[np.argsort(step.labels[seeds.rows])]]
        labels = self.steps[max(index - 1, 0)].labels[self.complete] + 1
        return means(self.plane.points[self.complete], labels, 0)[1 : MOST_CENTRES + 1]

    def draw_frame(self, area: Box, x: Scale, y: Scale, leftmost: bool, lowest: bool) -> None:
        canvas, plane = self.canvas, self.plane
        canvas.rectangle(area, None, canvas.theme.tint(canvas.theme.rule, 0.45))
        if plane.x_title and lowest:
            axes.x_axis(canvas, x, area.bottom, plane.x_title)
        if plane.y_title and leftmost:
            axes.y_axis(canvas, y, area.left, plane.y_title, may_be_level=False)

    def draw_heading(self, area: Box, title: str, index: int, moved: int) -> None:
        canvas, step = self.canvas, self.steps[index]
        name = canvas.text(area.left, area.top + 25, title, size=TITLE_SIZE, bold=True)
        if index:
            moves = f"{moved:,} reassigned" if moved else "none reassigned"
            canvas.text(
                name.right + 7,
                area.top + 24.5,
                moves,
                size=SMALL_SIZE,
                room=area.right - name.right,
            )
        facts = f"objective {number(step.objective, 5)}"
        if step.beta is not None:
            facts += f",  β = {number(step.beta)}"
        muted = canvas.theme.muted
        canvas.text(area.left, area.top + 10, facts, size=SMALL_SIZE, colour=muted, room=area.width)

    def draw_objects(
        self, index: int, moved: Bools, area: Box, x: Scale, y: Scale, centres: Floats
    ) -> None:
        """The last panel holds the objects under their own names, the others copies of them."""
        look, numbers = self.canvas.look, self.steps[index].labels + 1
        memberships = self.steps[index].memberships
        rows: Ints = self.rows[np.argsort(moved[self.rows], kind="stable")]
        theme = self.canvas.theme
        ring: Attributes = {"color": theme.ink, "penwidth": 1.0}
        pale: dict[int, Attributes] = {
            k: {"fillcolor": translucent(self.appearance.colour(k), 0.7), "penwidth": 0}
            for k in np.unique(numbers[rows]).tolist()
        }
        is_last = index == len(self.steps) - 1
        named = self.named and (is_last or len(rows) <= MOST_NAMED_EVERYWHERE)
        marks, nodes = Marks(self.canvas, self.appearance, self.radius, named), []
        for row in rows.tolist():
            tooltip = f"{self.appearance.identity(row)}: {self.clustering.name(int(numbers[row]))}"
            emphasis = ring if moved[row] else pale[numbers[row]]
            if memberships is not None:
                shares = memberships[row].astype(float)
                emphasis = {**emphasis, **marks.wedges(shares, WEDGED * self.radius)}
            node = fitted_fill(marks.node(row, int(numbers[row]), tooltip=tooltip, **emphasis))
            if not is_last:
                label = label_text(node.attributes, node.name)
                name = look.unused(f"step {index} row {row + 1}")
                node = Node(name, {**node.attributes, "label": label})
            nodes.append(node)
        marks.draw(nodes, on_page(self.plane.points[rows], x, y), area, centres)

    def draw_centres(self, centres: Floats, before: Floats) -> None:
        canvas = self.canvas
        for slot in np.flatnonzero(np.isfinite(centres).all(axis=1)).tolist():
            colour, name = self.appearance.colour(slot + 1), self.clustering.name(slot + 1)
            star = draw_star(
                canvas, centres[slot], colour, f"centre of {name}", self.zoom * SMALL_STAR
            )
            comparable = len(before) == len(centres)  # or clusters were split or merged
            if comparable and np.hypot(*(centres[slot] - before[slot])) > SHORTEST_ARROW:
                trace = canvas.decoration({**TRACE, "color": canvas.theme.ink})
                canvas.place(trace, *before[slot])
                arrow: Attributes = {"color": canvas.theme.ink, "arrowsize": 0.5}
                canvas.connect(Edge(trace.name, star.name, arrow))
