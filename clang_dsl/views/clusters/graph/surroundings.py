"""For a cluster that `view … where` opens: the clusters that use it, and those that it uses."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.data.labels import shared_prefix, short_names
from clang_dsl.data.results.selection import Selection
from clang_dsl.errors import counted
from clang_dsl.render import escape
from clang_dsl.render.geometry import Box, inches
from clang_dsl.render.items import Connector
from clang_dsl.render.scene import Edge, Node
from clang_dsl.syntax.text import Html
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.layered import UPWARD
from clang_dsl.views.layout.measure import node_size
from clang_dsl.views.layout.text import SMALL_SIZE, elide
from clang_dsl.views.style.appearance import Appearance

MOST_CARDS = 18  # on each side
MOST_NAMED = 4
MOST_FOLLOWED = 16  # edges from a node to a card; more become one arrow for each side
WIDEST = 170.0
FRAME = 16.0  # a card's margins
GAP = 8.0
HEADING = 14.0  # from the cards; any nearer, and Graphviz would not lead edges around nodes
ARROW = 32.0
LOW_PAGE = 600.0  # on which there is one row of cards, and they name no nodes
HEADINGS = {"used_by": "Used by", "uses": "Uses", "linked_to": "Linked to"}


class Neighbour(NamedTuple):
    """Another cluster, and the edges between it and the open one that run one way."""

    side: str
    number: int
    inner: Ints  # for each edge, its end among the nodes that are shown
    outer: Ints  # and its other end, in the whole graph
    is_upward: bool


class Surroundings:
    """It is empty unless the nodes shown are of one cluster."""

    def __init__(self, appearance: Appearance) -> None:
        self._appearance, shown = appearance, appearance.clustering
        self._whole = shown.whole
        is_one = len(appearance.numbers) == 1
        self._all = _neighbours(shown) if isinstance(shown, Selection) and is_one else []
        self.sides = list(dict.fromkeys(it.side for it in self._all))
        room = appearance.look.room
        rows, self._named = (1, 0) if room.height < LOW_PAGE else (3, MOST_NAMED)
        most = min(MOST_CARDS, rows * max(room.width / WIDEST, 1))
        self._drawn = [it for side in self.sides for it in self._on(side)[: int(most)]]
        self.are_few = sum(len(set(it.inner.tolist())) for it in self._all) <= MOST_FOLLOWED
        self._names = short_names(self._whole.dataset) if self._all else []
        self._prefix = shared_prefix(self._names)

    @property
    def notes(self) -> list[str]:
        if not self._all:
            return []
        busiest = ", and with its busiest nodes." if self._named else "."
        notes = ["A card counts all the edges with another cluster" + busiest]
        if any(it.is_upward for it in self._drawn):
            notes.append("Those in red run against the layers.")
        if rest := len(self._all) - len(self._drawn):
            notes.append(f"Not drawn: {counted(rest, 'more card')}.")
        return notes

    def cards(self) -> list[Node]:
        return [self._card(it) for it in self._drawn]

    def edges(self) -> list[Edge]:
        """From the nodes to the cards, one for all the edges that they stand for."""
        look, theme, edges = self._appearance.look, self._appearance.theme, []
        for it in self._drawn:
            colour = theme.legible(UPWARD) if it.is_upward else theme.muted
            for row, count in sorted(Counter(it.inner.tolist()).items()):
                ends = look.name(row), self._name(it)
                attributes: dict[str, str | float] = {
                    "color": colour,
                    "style": "dashed",
                    "arrowsize": 0.65,
                    "penwidth": 0.9,
                    "tooltip": counted(count, "edge"),
                }
                edges.append(Edge(*(ends[::-1] if it.side == "used_by" else ends), attributes))
        return edges

    def draw(self, canvas: Canvas, box: Box, with_edges: bool) -> None:
        """Rows of cards: above the box those that use it, and the others below."""
        self.are_few &= with_edges
        canvas.connectors += map(Connector, self.edges() if self.are_few else ())
        for side in self.sides:
            cards = [self._card(it) for it in self._drawn if it.side == side]
            sizes = np.array([node_size(card) for card in cards])
            width = sizes[:, 0].max()
            cards = [self._card(it, width) for it in self._drawn if it.side == side]
            room = max(box.width, min(4 * WIDEST, canvas.room.width - 1))
            across = max(int((room + GAP) / (width + GAP)), 1)
            starts = range(0, len(cards), across)
            heights = [sizes[start : start + across, 1].max() for start in starts]
            total = sum(heights) + GAP * (len(heights) - 1)
            is_above = side == "used_by"
            top = box.top + ARROW + total if is_above else box.bottom - ARROW
            for start, height in zip(starts, heights, strict=True):
                row = cards[start : start + across]
                left = box.centre[0] - (len(row) * (width + GAP) - GAP) / 2
                for column, (name, attributes) in enumerate(row):
                    size = {"width": inches(width), "height": inches(height)}
                    cell = Box.below(left + column * (width + GAP), top, width, height)
                    canvas.place(Node(name, {**attributes, **size}), *cell.centre, (width, height))
                top -= height + GAP
            self._draw_arrow(canvas, side, box, box.top + ARROW if is_above else box.bottom)

    def _draw_arrow(self, canvas: Canvas, side: str, box: Box, top: float) -> None:
        neighbours, x, theme = self._on(side), box.centre[0], canvas.theme
        edges = counted(sum(len(it.inner) for it in neighbours), "edge")
        text = f"{HEADINGS[side]} {counted(len(neighbours), 'cluster')}: {edges}"
        if self.are_few:  # the edges are drawn, and the heading keeps out of their way
            drawn = canvas.bounds
            y = drawn.top + HEADING if side == "used_by" else drawn.bottom - HEADING
            canvas.text(x, y, text, anchor="middle", bold=True)
            return
        x -= canvas.width(text, bold=True) / 2
        high, neck, tip = top - 6, top - ARROW + 18, top - ARROW + 5
        outline = [(x - 4, high), (x + 4, high), (x + 4, neck), (x + 10, neck), (x, tip)]
        outline += [(x - 10, neck), (x - 4, neck)]
        if side == "linked_to":
            outline = Box(x - 4, tip, x + 4, high).corners
        canvas.polygon(outline, theme.tint(theme.rule, 0.75))
        canvas.text(x + 16, top - ARROW / 2, text, bold=True)

    def _on(self, side: str) -> list[Neighbour]:
        return [it for it in self._all if it.side == side]

    def _name(self, neighbour: Neighbour) -> str:
        return self._appearance.look.unused(f"{neighbour.side}_{neighbour.number}")

    def _card(self, neighbour: Neighbour, width: float = 0) -> Node:
        appearance, number = self._appearance, neighbour.number
        theme, font = appearance.theme, appearance.font
        widest = min(WIDEST, 0.5 * appearance.look.room.width - 62)

        def row(text: str, count: int, colour: str, markup: str = "{}") -> str:
            cells = elide(text, widest, SMALL_SIZE, font, markup != "{}") or " ", f"  {count or ''}"
            left, right = (
                f'<font color="{escape.html(colour)}">{markup.format(escape.html(it))}</font>'
                for it in cells
            )
            return f'<tr><td align="left">{left}</td><td align="right">{right}</td></tr>'

        title = self._whole.name(number)
        title = f"Rest of {title}" if number in appearance.numbers else title
        ink = theme.legible(UPWARD) if neighbour.is_upward else theme.ink
        busiest = Counter(neighbour.outer.tolist()).most_common()
        rows = [row(title, len(neighbour.outer), ink, "<b>{}</b>")]
        rows += [
            row(self._names[node].removeprefix(self._prefix), count, theme.muted)
            for node, count in busiest[: self._named]
        ]
        if self._named and (rest := busiest[self._named :]):
            rows.append(row(f"and {len(rest):,} more", sum(it[1] for it in rest), theme.muted))
        colour = theme.colour(self._whole.colour_slot(number))
        air = f'<tr><td colspan="2" width="{max(width - FRAME, 1):.0f}" height="4"></td></tr>'
        label = f'<table border="0" cellpadding="0" cellspacing="0">{air}{"".join(rows)}</table>'
        attributes: dict[str, str | float] = {
            "label": Html(label),
            "labelloc": "t",
            "shape": "box",
            "style": "filled,rounded",
            "color": colour,
            "fillcolor": theme.tint(colour, 0.08),
            "margin": "0.09,0.03",
            "fontname": font,
            "fontsize": SMALL_SIZE,
            "tooltip": f"{HEADINGS[neighbour.side]} {title}",
        }
        return Node(self._name(neighbour), attributes)


def _neighbours(shown: Selection) -> list[Neighbour]:
    """On each side, the one with the most edges first."""
    whole, own = shown.whole, int(shown.labels[0])
    graph, place = whole.dataset.edges, np.full(whole.dataset.n, -1)
    place[shown.rows] = np.arange(len(shown.rows))
    ends = {"used_by": (graph.targets, graph.sources), "uses": (graph.sources, graph.targets)}
    if not graph.directed:
        ends = {"linked_to": (np.append(*ends["uses"]), np.append(*ends["used_by"]))}
    found = []
    for side, (inner, outer) in ends.items():
        leaving = (place[inner] >= 0) & (place[outer] < 0)
        inner, outer = place[inner[leaving]], outer[leaving]
        for number, _ in Counter(whole.labels[outer].tolist()).most_common():
            tail, head = np.array([[own], [number]])[:: 1 if side == "uses" else -1]
            is_upward = graph.directed and bool(whole.layering.is_cut(tail, head)[0])
            theirs = whole.labels[outer] == number
            found.append(Neighbour(side, number, inner[theirs], outer[theirs], is_upward))
    return found
