"""What a tree says at its forks: support, as numbers or as dots, and the names of clades."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.trees.labels import SUPPORT
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box, Point, inches
from clang_dsl.render.items import Marker, Path
from clang_dsl.render.scene import Text
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import Legend
from clang_dsl.views.style.appearance import Key
from clang_dsl.views.trees.clades import Clades

SIZE = 8.5
DIGITS = 0.74  # their height, in font sizes
DIGITS_RISE = 0.07  # of their middle above the line's
AIR = 1.6
MOST_WRITTEN = 120  # with more forks, numbers would drown the tree
LEAST_FITTING = 0.8  # the share of the numbers that must fit, or all become dots
LEAST_DOTTED = 1.8  # the breadth of a clade that its dot would not hide, in dots
STRONG, FAIR = 95, 70
Paths = Mapping[int, Sequence[Point]]


class ForkLabels:
    """`paths` lead to each drawn node from its parent; `labels` are by node."""

    def __init__(self, canvas: Canvas, clades: Clades, paths: Paths, labels: Sequence[str]) -> None:
        self.canvas, self.paths, self.labels = canvas, paths, labels
        self.sizes, self.leaves = clades.sizes, clades.tree.leaves
        self.size = canvas.room.font_size(SIZE)
        forks = [node for node in paths if labels[node]]
        top = clades.tree.children[clades.tree.root]
        if len(top) == 2 and labels[top[0]] == labels[top[1]] and top[1] in forks:
            forks.remove(top[0])  # the root lies on their one branch
        self.forks = sorted(forks, key=lambda node: -clades.sizes[node])
        self.legends: list[Legend] = []

    def draw(self) -> list[str]:
        """Gives the notes for the caption."""
        if not self.forks:
            return []
        numeric = [node for node in self.forks if SUPPORT.fullmatch(self.labels[node])]
        named = [node for node in self.forks if not SUPPORT.fullmatch(self.labels[node])]
        boxes = self._places(self.forks) if len(numeric) <= MOST_WRITTEN else {}
        if sum(node in boxes for node in numeric) < LEAST_FITTING * len(numeric):
            boxes = self._places(named[:MOST_WRITTEN])
        for node, box in boxes.items():
            x, y = box.centre[0], box.centre[1] - DIGITS_RISE * self.size
            self.canvas.text(x, y, self.labels[node], size=self.size, anchor="middle")
        hidden = self._draw_dots([node for node in numeric if node not in boxes], numeric)
        hidden += sum(node not in boxes for node in named)
        return [f"There is no room to label {counted(hidden, 'fork')}."] if hidden else []

    def _places(self, forks: Sequence[int]) -> dict[int, Box]:
        """A place beside each fork that is clear of branches and of other text."""
        taken, found = self._obstacles(), {}
        for node in forks:
            width = self.canvas.width(self.labels[node], self.size)
            for box in _beside(self.paths[node], width, DIGITS * self.size):
                if not _hits(box.grown(AIR - 0.3), taken):
                    found[node], taken = box, np.vstack([taken, box.grown(0.6)])
                    break
        return found

    def _obstacles(self) -> Floats:
        boxes = []
        for (x, y), (end_x, end_y) in (it for path in self.paths.values() for it in pairwise(path)):
            # A slanting branch is a chain of small boxes.
            count = 2 + int(min(abs(end_x - x), abs(end_y - y)) / 1.5)
            points = np.linspace((x, y), (end_x, end_y), count)
            boxes += np.c_[
                np.minimum(points[1:], points[:-1]), np.maximum(points[1:], points[:-1])
            ].tolist()
        for item in self.canvas.items:
            if isinstance(item, Marker) and item.node.attributes.get("label"):
                boxes.append(Box.around(*item.centre, item.size[0] - 4, item.size[1] - 2))
            elif isinstance(item, Path) and item.paint.stroke == self.canvas.theme.ink:  # the cut
                boxes.append([*np.min(item.points, axis=0), *np.max(item.points, axis=0)])
            elif isinstance(item, Text):
                boxes.append(
                    Box.around(item.at[0] + item.width / 2, item.at[1], item.width, item.size)
                )
        return np.array(boxes)

    def _draw_dots(self, forks: Sequence[int], all_forks: Sequence[int]) -> int:
        """The largest clades come first. Gives how many dots had no room."""
        if not forks:
            return 0
        canvas, theme = self.canvas, self.canvas.theme
        values = {node: _last_number(self.labels[node]) for node in all_forks}
        largest = max(values.values())
        full = 1 if largest <= 1 and any("." in self.labels[it] for it in values) else 100
        full = 1000 if largest > 100 else full  # Clustal counts its thousand trials
        strong, fair = (f"{percent * full / 100:g}" for percent in (STRONG, FAIR))
        keys = [
            Key(f"≥ {strong}", theme.ink, "circle"),
            Key(f"≥ {fair}", theme.tint(theme.ink, 0.45), "circle"),
            Key(f"< {fair}", theme.ink, "ring"),
        ]
        pitch = max(np.ptp([path[-1] for path in self.paths.values()], axis=0)) / self.leaves
        side = float(np.interp(pitch, [2, 12], [3.4, 5.6]))
        taken, used = np.empty((0, 4)), set()
        for node in forks:
            box = Box.around(*self.paths[node][-1], side, side)
            if self.sizes[node] * pitch < LEAST_DOTTED * side or _hits(box.grown(-0.3), taken):
                continue
            taken, percent = np.vstack([taken, box]), 100 * values[node] / full + 1e-9
            used.add(key := keys[(percent < STRONG) + (percent < FAIR)])
            dot: Attributes = {
                "shape": "point",
                "width": inches(side),
                "color": key.colour,
                "fillcolor": theme.paper if key.shape == "ring" else key.colour,
                "penwidth": 0.6,
                "tooltip": self.labels[node],
            }
            canvas.place(canvas.decoration(dot), *box.centre, (side, side))
        if used:
            self.legends.append(Legend("Support", [key for key in keys if key in used]))
        return len(forks) - len(taken)


def support_note(clustering: Clustering) -> str:
    if clustering.whole.support is None:
        return ""
    resamples = counted(clustering.options["bootstrap"], "bootstrap resample")
    return f"Support is in percent of {resamples}."


def _last_number(label: str) -> float:
    return float(label.rpartition("/")[2])


def _beside(path: Sequence[Point], width: float, height: float) -> list[Box]:
    """Places for a label, the best first: along the branch's end, and then just past the fork."""
    start, before, fork = (complex(*point) for point in (path[0], path[-2], path[-1]))
    is_elbow = len(path) > 2
    along = (fork - before) / abs(fork - before) if fork != before else 1
    above = 1j * along * (1 if along.real >= 0 else -1)

    def reach(direction: complex) -> float:
        return abs(direction.real) * width / 2 + abs(direction.imag) * height / 2 + AIR

    back = reach(along) + 0.8
    anchors = [fork - along * back] if is_elbow else [(fork + before) / 2, fork - along * back]
    sides = [above, -above] if not is_elbow or start.imag <= fork.imag else [-above, above]
    centres = [anchor + side * (reach(side) + 0.4) for anchor in anchors for side in sides]
    centres.append(fork + along * back)
    return [Box.around(centre.real, centre.imag, width, height) for centre in centres]


def _hits(box: Box, others: Floats) -> bool:
    across = (others[:, 0] < box.right) & (others[:, 2] > box.left)
    return bool((across & (others[:, 1] < box.top) & (others[:, 3] > box.bottom)).any())
