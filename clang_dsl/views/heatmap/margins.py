"""What lies along a heat map's left and top edges: strips, cluster bars and trees."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.trees.rooted import from_linkage
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.render.geometry import Point
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.heatmap.bands import Track
from clang_dsl.views.heatmap.cells import paint_cells
from clang_dsl.views.heatmap.strips import Strip
from clang_dsl.views.layout.measure import numeric
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.theme import text_on
from clang_dsl.views.trees.branches import elbows, join_heights
from clang_dsl.views.trees.clades import MIXED, Clades

STRIP = 13.0
SLIM_STRIP = 10.0  # on a page of a set size
BAR = 6.0
AIR = 2.0
TIP_ROOM = 6.0  # in a tree that is too large to draw whole
LEAST_TIP_ROOM = 1.2  # closer branches run together
NAME_ROOM = 150.0

Colour = Callable[[int], str]  # of a cluster, by its number


class Margin:
    """Each part is added outside the last. The cells' top left corner is (0, 0)."""

    def __init__(self, canvas: Canvas, track: Track, on_rows: bool) -> None:
        self.canvas = canvas
        self.track = track
        self.on_rows = on_rows
        self.used = 2 * AIR
        self.strip = SLIM_STRIP if canvas.room.is_set else STRIP

    def add_strip(self, strip: Strip) -> None:
        near, far = self._take(self.strip)
        (self._paint if strip.ramp else self._paint_shares)(strip.levels, strip.colours, near, far)
        self._add_title(strip.title, near, far)

    def add_bar(self, colour: Colour, title: str = "", numbered: bool = False) -> None:
        """The clusters' colours."""
        near, far = self._take(self.strip if numbered else BAR)
        numbers, levels = np.unique(self.track.bands.labels, return_inverse=True)
        colours = [colour(number) for number in numbers.tolist()]
        self._paint_shares(levels, colours, near, far)
        for number, low, high in self.track.runs if numbered else ():
            wide, tall = self.canvas.width(str(number), SMALL_SIZE, bold=True), SMALL_SIZE
            along, across = (tall, wide) if self.on_rows else (wide, tall)
            if along < high - low and across <= self.strip:
                self.canvas.text(
                    *self._point((near + far) / 2, (low + high) / 2),
                    str(number),
                    size=SMALL_SIZE,
                    anchor="middle",
                    colour=text_on(colour(number)),
                    bold=True,
                )
        self._add_title(title, near, far)

    def add_tree(self, clustering: Clustering, colour: Colour, depth: float) -> bool:
        """Draw the dendrogram, if any. Gives whether some of it is folded into wedges."""
        canvas, middles, linkage = self.canvas, self.track.middles, clustering.fit.linkage
        if linkage is None or not len(linkage):
            return False
        clades, heights = Clades(from_linkage(linkage), clustering.labels), join_heights(linkage)
        count = len(middles)
        fits = count <= self.track.length / LEAST_TIP_ROOM
        most = count if fits else max(int(self.track.length / TIP_ROOM), 2)
        folded = clades.folded(most)
        near, _ = self._take(depth)
        levels = near + depth * (heights / (heights.max() or 1))
        firsts = clades.firsts[folded.tips]
        lows, highs = middles[firsts], middles[firsts + clades.sizes[folded.tips] - 1]

        defaults = canvas.look.edge_defaults
        pitch = self.track.length / len(folded.tips)
        pen = numeric(defaults, "penwidth", 0.5 if pitch < 2.5 else 0.7 if count >= 60 else 1)

        def stroke(node: int) -> str:
            owner = clades.owners[node]
            return str(
                defaults.get("color", canvas.theme.rule if owner == MIXED else colour(owner))
            )

        for tip, low, high in zip(folded.tips, lows.tolist(), highs.tolist(), strict=True):
            if tip >= count:
                corners = (levels[tip], (low + high) / 2), (near, low), (near, high)
                fill = canvas.theme.tint(stroke(tip), 0.45)
                canvas.polygon([self._point(*at) for at in corners], fill, stroke(tip), pen / 2)
        for node, path in elbows(clades, folded, levels, (lows + highs) / 2).items():
            canvas.line([self._point(*at) for at in path], stroke(node), pen)
        return len(folded.tips) < count

    def _take(self, room: float) -> tuple[float, float]:
        near, self.used = self.used, self.used + room + AIR
        return near, near + room

    def _point(self, out: float, along: float) -> Point:
        return (-out, -along) if self.on_rows else (along, out)

    def _paint(self, levels: Ints, colours: Sequence[str], near: float, far: float) -> None:
        lows, highs = self.track.lows, self.track.highs
        inner, outer = np.array([near]), np.array([far])
        if self.on_rows:
            paint_cells(self.canvas, levels[:, None], colours, (-outer, -inner), (-lows, -highs))
        else:
            paint_cells(self.canvas, levels[None], colours, (lows, highs), (outer, inner))

    def _paint_shares(self, levels: Ints, colours: Sequence[str], near: float, far: float) -> None:
        """`levels` are by object. A bin is split across, so each colour gets its true area."""
        track, bands = self.track, self.track.bands
        if not bands.is_pooled:
            self._paint(levels, colours, near, far)
            return
        fills, merged = np.unique(colours, return_inverse=True)  # clusters may share one
        bins, count = np.repeat(np.arange(len(bands.sizes)), bands.sizes), len(fills)
        counts = np.bincount(bins * count + merged[levels], minlength=len(bands.sizes) * count)
        counts = counts.reshape(-1, count)
        for run in np.split(np.arange(len(counts)), bands.breaks):
            reaches = near + (far - near) * counts[run].cumsum(axis=1) / bands.sizes[run, None]
            alongs = np.c_[track.lows[run], track.highs[run]].ravel()
            # The farthest goes first and the others lie over it, which leaves no seams.
            for level in np.flatnonzero(counts[run].any(axis=0))[::-1].tolist():
                outs = reaches[:, level].repeat(2)
                turns = np.r_[True, (outs[1:-1] != outs[:-2]) | (outs[1:-1] != outs[2:]), True]
                edge = zip(outs[turns].tolist(), alongs[turns].tolist(), strict=True)
                corners = [(near, alongs[0]), *edge, (near, alongs[-1])]
                self.canvas.polygon([self._point(*at) for at in corners], str(fills[level]))

    def _add_title(self, title: str, near: float, far: float) -> None:
        if not title:
            return
        x, y = self._point((near + far) / 2, self.track.length + 5)
        room = min(NAME_ROOM, 0.25 * self.canvas.room.width)
        if self.on_rows:
            self.canvas.rotated_text(x, y, title, size=SMALL_SIZE, anchor="end", room=room)
        else:
            self.canvas.text(x, y, title, size=SMALL_SIZE, bold=True, room=room)
