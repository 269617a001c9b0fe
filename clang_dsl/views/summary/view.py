"""`view summary`: a card for each cluster and, for a graph, the counted links between them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Scene
from clang_dsl.views.clusters.graph.groups import strays
from clang_dsl.views.drawing import layered
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import GraphPanel, Panel
from clang_dsl.views.drawing.sampling import further_clusters_note
from clang_dsl.views.layout.boxes import ASPECT, COMFORTABLE, GUTTER, WIDEST
from clang_dsl.views.layout.measure import SLACK
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.inherited import drop_old_frame, drop_steering, drop_unsuited
from clang_dsl.views.style.look import Look
from clang_dsl.views.summary import cards as card_sizes
from clang_dsl.views.summary.cards import BRIEFEST, TITLES, Cards
from clang_dsl.views.summary.links import ClusterLinks, Link

MOST_CARDS = 100
MOST_IN_RING = 24
MOST_IN_LAYERS = 1000
BRIEF_FROM = 10, 50  # cards in layers, from which each step of brevity is taken
MOST_STEERED = 24  # links
THICKEST_STEERED = 3.0  # Graphviz puts a count right against the middle of its link
CARD_FRAME = 2 * card_sizes.MARGIN + 2
GRAPH_CARD = 170.0, 150.0, 110.0, 110.0  # the widest, by brevity
TOWER = 9  # layers
FLAT_CARD = 280.0
FEWER = 0.8  # the share of the cards that stay, each time that they are too many


def draw(clustering: Clustering, look: Look) -> Panel | GraphPanel:
    appearance = Appearance(clustering, look)
    drop_old_frame(clustering, look)
    links = None
    if clustering.dataset.holds(Edges):
        links = look.once("links", lambda: ClusterLinks(appearance))
    summary = _Summary(appearance, links)
    return summary.by_graphviz() or summary.placed()


class _Summary:
    def __init__(self, appearance: Appearance, links: ClusterLinks | None) -> None:
        self.appearance, self.links = appearance, links
        self.clustering, self.look = appearance.clustering, appearance.look
        self.alone = strays(self.clustering)
        self.numbers = [number for number in self.clustering.numbers if number not in self.alone]
        self.is_layered = bool(links and links.directed and links.all)
        self.description = f"A summary of {appearance.subject()}"
        self.description += ", with the links between them." if links and links.all else "."

    def by_graphviz(self) -> GraphPanel | None:
        """The user's `layout` or `rankdir`. None without them, or if the figure is too large."""
        graph, links = self.look.graph, self.links
        turned = graph.get("rankdir", "TB").upper() != "TB" or not self.is_layered
        if not links or not ("layout" in graph or ("rankdir" in graph and turned)):
            return None
        cards = Cards(self.appearance, self._first(MOST_CARDS if links.directed else MOST_IN_RING))
        shown = links.main(cards.numbers)
        if "layout" not in graph and not 0 < len(shown) <= MOST_STEERED:
            return None
        edges = links.edges(shown, cards.nodes, THICKEST_STEERED)
        settings = {"overlap": "false"}
        scene = Scene(settings, list(cards.nodes.values()), edges, directed=links.directed)
        drop_unsuited(self.clustering, self.look, "splines", "concentrate", "ratio")
        panel = layered.panel(self.appearance, scene, self.description, self._notes(cards, shown))
        if "layout" in graph or layered.fits(self.appearance, panel):
            return layered.accepted(self.appearance, panel)
        return None

    def placed(self) -> Panel:
        """The fullest drawing that there is room for, or else the smallest."""
        room = self.look.room
        width, height = room.across(room.width), room.down(room.height)
        for cards in self._ever_smaller(width):
            canvas = Canvas(self.clustering, self.look)
            shown, notes = self._draw_linked(canvas, cards, width, height)
            linked = {end for link in shown for end in link[:2]}
            _grid(canvas, cards, [it for it in cards.numbers if it not in linked], width)
            drawn = canvas.bounds
            is_cramped = bool(notes) and room.is_set and cards.brevity < TITLES
            if drawn.height <= height and not is_cramped:
                break
        drop_steering(self.clustering, self.look, drawn)
        directed = bool(self.links and self.links.directed)
        return canvas.panel(self.description, *self._notes(cards, shown), *notes, directed=directed)

    def _ever_smaller(self, width: float) -> Iterator[Cards]:
        """Cards that say less and less, and then fewer and fewer of them."""
        most = MOST_IN_LAYERS if self.is_layered else MOST_IN_RING if self.links else MOST_CARDS
        if self.is_layered and self.links:
            linked = {end for link in self.links.all for end in link[:2]}
            most = min(max(len(linked), MOST_CARDS), most)
        count = min(most, len(self.numbers))
        brevity = sum(count >= it for it in BRIEF_FROM) if self.is_layered else 0
        # Two cards side by side, and for a graph the lanes of some links.
        share = (width - GUTTER) / (2.7 if self.links else 2) if count > 1 else width
        widest = max((share - CARD_FRAME) / SLACK, min(120.0, (width / 2 - CARD_FRAME) / SLACK))
        if not self.links and widest < 125:
            widest = (width - CARD_FRAME) / SLACK
        if self._is_a_tower(count) and width >= 2 * FLAT_CARD:
            yield Cards(self.appearance, self._first(count), 1, FLAT_CARD, is_flat=True)
        while True:
            usual = GRAPH_CARD[brevity] if self.is_layered else card_sizes.WIDEST
            yield Cards(self.appearance, self._first(count), brevity, min(widest, usual))
            if brevity < BRIEFEST:
                brevity += 1
            elif count > 1:
                count = int(FEWER * count)
            else:
                return

    def _is_a_tower(self, count: int) -> bool:
        """Whether the layers are many, and few of them have a second card."""
        if not self.is_layered:
            return False
        layers = len(set(self.clustering.whole.layering.layers[self._first(count)].tolist()))
        return layers >= max(TOWER, count / 1.5)

    def _first(self, count: int) -> list[int]:
        """The clusters that get a card: those with a needed link, with any link, then by size."""
        links = self.links.all if self.links else []
        needed = {end for link in links if link.is_needed for end in link[:2]}
        linked = {end for link in links for end in link[:2]} if self.is_layered else set()
        first = sorted(self.numbers, key=lambda it: (it not in needed, it not in linked))[:count]
        return sorted(first) + [0] * (0 in self.appearance.numbers)

    def _draw_linked(
        self, canvas: Canvas, cards: Cards, width: float, height: float
    ) -> tuple[list[Link], list[str]]:
        """Gives the links that it drew, and a note if some lack their counts."""
        links = self.links
        if not (links and links.main(cards.numbers)):
            return [], []
        from clang_dsl.views.summary.linked import around_ring, in_layers

        if not links.directed and (shown := around_ring(canvas, cards, links, width, height)):
            return shown, []
        layers = in_layers(canvas, cards, links, width)
        linked = {end for link in layers.links for end in link[:2]}
        below = Canvas(self.clustering, self.look)
        _grid(below, cards, [it for it in cards.numbers if it not in linked], layers.width)
        spare = height - 12 - (below.bounds.height + 2 * GUTTER if below.items else 0)
        for number, box in layers.draw(canvas, spare, links.directed).items():
            cards.place(canvas, number, box)
        return list(layers.links), ["Some long links have no room for a number."] * bool(
            layers.bare
        )

    def _notes(self, cards: Cards, shown: list[Link]) -> list[str]:
        notes = [*cards.notes, *(self.links.notes(shown) if self.links else ())]
        drawn = set(cards.numbers)
        rest = [number for number in self.numbers if number not in drawn]
        notes.append(further_clusters_note(self.clustering, rest))
        if self.alone:
            alone = counted(len(self.alone), "node")
            notes.append(f"Not drawn: {alone} without edges, a cluster each.")
        return notes


def _grid(canvas: Canvas, cards: Cards, numbers: list[int], widest: float) -> None:
    """Place the cards in rows, under whatever is drawn already."""
    if not numbers:
        return
    drawn, width, count = canvas.bounds, cards.largest[0], len(numbers)
    pitch = width + GUTTER
    area = pitch * sum(cards.sizes[number][1] + GUTTER for number in numbers)
    room = min(max(math.sqrt(ASPECT * area), drawn.width or COMFORTABLE + pitch / 2), WIDEST)
    room = widest if canvas.room.is_set and math.isfinite(widest) else room
    across = math.ceil(count / math.ceil(count / max(int((room + GUTTER + 1e-6) / pitch), 1)))
    top = drawn.bottom - 2 * GUTTER if canvas.items else 0.0
    for start in range(0, count, across):
        row = numbers[start : start + across]
        height = max(cards.sizes[number][1] for number in row)
        for column, number in enumerate(row):
            cards.place(canvas, number, Box.below(drawn.left + column * pitch, top, width, height))
        top -= height + GUTTER
