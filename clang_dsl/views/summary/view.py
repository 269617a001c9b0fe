"""`view summary`: a card for each cluster and, for a graph, the counted links between them."""

from __future__ import annotations

import math

import numpy as np

from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box, Point, inches
from clang_dsl.render.scene import Node, Scene
from clang_dsl.views.clusters.graph.groups import strays
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import GraphPanel, Panel
from clang_dsl.views.drawing.sampling import further_clusters_note
from clang_dsl.views.layout.boxes import ASPECT, COMFORTABLE, GUTTER, WIDEST
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.inherited import drop_old_frame, drop_steering, drop_unsuited
from clang_dsl.views.style.look import Look
from clang_dsl.views.summary.cards import Cards
from clang_dsl.views.summary.links import ClusterLinks, links_among

MOST_CARDS = 100
MOST_LINKED = 24  # cards of a graph
MOST_LAYERED = 24  # links
MOST_MUTUAL = 4  # with more links both ways, clusters form no layers
THICKEST = 7.0
THICKEST_IN_LAYERS = 3.0  # Graphviz puts a count right against the middle of its link


def draw(clustering: Clustering, look: Look) -> Panel | GraphPanel:
    appearance = Appearance(clustering, look)
    drop_old_frame(clustering, look)
    numbers, left_out = _clusters_with_cards(appearance)
    cards = Cards(appearance, numbers)
    nodes, sizes = (list(each) for each in zip(*map(cards.card, numbers), strict=True))
    links = links_among(appearance, numbers) if clustering.dataset.holds(Edges) else None
    notes = ["Bars show sizes, and the members named are the most typical.", *cards.notes]
    notes += [links.note if links else "", *left_out]
    description = f"A summary of {appearance.subject()}"
    description += ", with the links between them." if links and links.note else "."

    if links and (panel := _by_graphviz(appearance, nodes, sizes, links, description, notes)):
        return panel
    canvas = Canvas(clustering, look)
    width, height = np.max(sizes, axis=0).tolist()
    linked = np.unique([links.tails, links.heads]).tolist() if links else []
    if links and linked:
        from clang_dsl.views.summary.ring import draw_links, ring

        ends = np.searchsorted(linked, [links.tails, links.heads])
        centres = ring((width, height), len(linked), ends[0], ends[1], links.counts)
        boxes = {}
        for place, centre in zip(linked, centres.tolist(), strict=True):
            box = boxes[nodes[place].name] = Box.around(centre.real, centre.imag, *sizes[place])
            _place(canvas, nodes[place], box)
        draw_links(canvas, links.edges(appearance, nodes, THICKEST), boxes, links.directed)
    rest = [place for place in range(len(nodes)) if place not in linked]
    _grid(canvas, [nodes[place] for place in rest], [sizes[place] for place in rest], width)
    drop_steering(clustering, look, canvas.bounds)
    return canvas.panel(description, *notes, directed=bool(links and links.directed))


def _clusters_with_cards(appearance: Appearance) -> tuple[list[int], list[str]]:
    """The clusters that get a card, and sentences that count the others."""
    clustering = appearance.clustering
    alone = strays(clustering)
    numbers = [number for number in clustering.numbers if number not in alone]
    most = MOST_LINKED if clustering.dataset.holds(Edges) else MOST_CARDS
    notes = []
    if rest := numbers[most:]:
        notes.append(further_clusters_note(clustering, rest))
    if alone:
        notes.append(f"Not drawn: {counted(len(alone), 'node')} without edges, a cluster each.")
    return numbers[:most] + [0] * (0 in appearance.numbers), notes


def _by_graphviz(
    appearance: Appearance,
    nodes: list[Node],
    sizes: list[Point],
    links: ClusterLinks,
    description: str,
    notes: list[str],
) -> GraphPanel | None:
    """The cards in layers, to show what depends on what. None if that is useless or too large."""
    from clang_dsl.views.drawing import layered

    graph = appearance.look.graph
    has_layers = "rankdir" in graph or (links.directed and links.mutual <= MOST_MUTUAL)
    if not ((has_layers and 0 < len(links.counts) <= MOST_LAYERED) or "layout" in graph):
        return None
    edges = links.edges(appearance, nodes, THICKEST_IN_LAYERS)
    by_name = {node.name: size for node, size in zip(nodes, sizes, strict=True)}
    ways = [graph["rankdir"]] if "rankdir" in graph else ["TB", "LR"]
    size = layered.estimate(by_name, edges, [], ways)
    if size.overflow > 1 and "layout" not in graph:
        return None
    drop_unsuited(appearance.clustering, appearance.look, "splines", "concentrate", "ratio")
    settings = {"rankdir": size.rankdir, "overlap": "false"}
    scene = Scene(settings, nodes, edges, directed=links.directed)
    return layered.panel(appearance, scene, size, description, notes)


def _grid(canvas: Canvas, nodes: list[Node], sizes: list[Point], width: float) -> None:
    """Place the cards in rows, under whatever is drawn already."""
    if not nodes:
        return
    drawn, pitch, count = canvas.bounds, width + GUTTER, len(nodes)
    area = pitch * sum(height + GUTTER for _, height in sizes)
    room = min(max(math.sqrt(ASPECT * area), drawn.width or COMFORTABLE + pitch / 2), WIDEST)
    across = math.ceil(count / math.ceil(count / max(int((room + GUTTER) / pitch), 1)))
    top = drawn.bottom - 2 * GUTTER
    for start in range(0, count, across):
        height = max(tall for _, tall in sizes[start : start + across])
        for column, node in enumerate(nodes[start : start + across]):
            _place(canvas, node, Box.below(drawn.left + column * pitch, top, width, height))
        top -= height + GUTTER


def _place(canvas: Canvas, node: Node, box: Box) -> None:
    size = {"width": inches(box.width), "height": inches(box.height)}
    sized = Node(node.name, {"labelloc": "t", **node.attributes, **size})
    canvas.place(sized, *box.centre, (box.width, box.height))
