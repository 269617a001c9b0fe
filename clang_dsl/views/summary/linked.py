"""A graph's cards with their links: in layers if it is directed, and otherwise around a ring."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from clang_dsl.core.layers.layering import Layering
from clang_dsl.render.geometry import Box
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.layout.boxes import WIDEST
from clang_dsl.views.summary.cards import Cards
from clang_dsl.views.summary.layers import (
    GUTTER,
    LayerDrawing,
    LayerPlan,
    lane_widths,
    layer_margin,
)
from clang_dsl.views.summary.links import LINKS_EACH, ClusterLinks, Link
from clang_dsl.views.summary.ring import draw_links, ring

THICKEST = 7.0
THICKEST_IN_LAYERS = (60, 120), (4.0, 2.0)  # by the number of links
CARDS_SHARE = 0.55  # of the width, which cards keep however many links there are
FEW_MORE_ROWS = 1.25
LEAST_ACROSS = 5


def around_ring(
    canvas: Canvas, cards: Cards, links: ClusterLinks, width: float, height: float
) -> list[Link] | None:
    """Draws the linked cards and gives the links that it drew; None if there is no room."""
    shown = links.main(cards.numbers)
    linked = _ends(shown)
    ends = np.searchsorted(linked, [[link.tail for link in shown], [link.head for link in shown]])
    counts, size = np.array([len(link.edges) for link in shown]), cards.largest
    centres = ring(size, len(linked), ends[0], ends[1], counts, min(width, WIDEST))
    if np.ptp(centres.real) + size[0] > width or np.ptp(centres.imag) + size[1] > height:
        return None
    boxes = {}
    for number, z in zip(linked, centres.tolist(), strict=True):
        box = boxes[cards.nodes[number].name] = Box.around(z.real, z.imag, *cards.sizes[number])
        cards.place(canvas, number, box)
    draw_links(canvas, links.edges(shown, cards.nodes, THICKEST), boxes)
    return shown


def in_layers(canvas: Canvas, cards: Cards, links: ClusterLinks, width: float) -> LayerDrawing:
    """The plan with the most links and the fewest rows that leaves room for every count."""
    width = min(width, WIDEST)
    for each in (LINKS_EACH, 1):
        shown = links.main(cards.numbers, each)
        layers = _layers(canvas, shown, links.directed)
        room = width - layer_margin(canvas, max(layers.values())) * links.directed
        edges = links.edges(shown, cards.nodes, float(np.interp(len(shown), *THICKEST_IN_LAYERS)))
        widths = lane_widths(edges)
        for plan in _plans(layers, shown, room, cards.largest[0]):
            if fits := plan.width(cards.largest[0], widths) <= room:
                break
        if fits:
            break
    return LayerDrawing(plan, edges, cards.sizes, room)


def _plans(
    layers: dict[int, int], links: Sequence[Link], room: float, card: float
) -> Iterator[LayerPlan]:
    """With ever fewer cards in a row."""
    fullest, possible = max(Counter(layers.values()).values()), (room - GUTTER) / (card + GUTTER)
    most = max(min(fullest, int(possible), max(LEAST_ACROSS, math.isqrt(2 * len(layers)))), 1)
    least = max(min(round(CARDS_SHARE * possible), most), 1)

    def rows(across: int) -> int:
        return sum(math.ceil(it / across) for it in Counter(layers.values()).values())

    while least > 1 and rows(least - 1) <= FEW_MORE_ROWS * rows(most):
        least -= 1
    return (LayerPlan(layers, links, across) for across in range(most, least - 1, -1))


def _layers(canvas: Canvas, links: Sequence[Link], directed: bool) -> dict[int, int]:
    """By cluster number. Cluster 0 lies under all. With no directions, large clusters go high."""
    if directed:
        layers = np.r_[-1, canvas.clustering.whole.layering.layers[1:]]
    else:
        tails, heads = np.array([link[:2] for link in links]).T
        layers = Layering(len(canvas.clustering.sizes), tails, heads).layers
    return {number: int(layers[number]) for number in _ends(links)}


def _ends(links: Sequence[Link]) -> list[int]:
    return sorted({end for link in links for end in link[:2]})
