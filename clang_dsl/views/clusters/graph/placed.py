"""`view clusters` for a graph that cdot lays out itself, so that it fits a page at any size."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.errors import counted
from clang_dsl.render.geometry import INCH, Box
from clang_dsl.render.items import Connector, Enclosure
from clang_dsl.render.scene import PLAIN, Group, Node
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.clusters.graph.bundles import AISLE, Bundles, Link
from clang_dsl.views.clusters.graph.groups import Boxed, box_attributes, box_group
from clang_dsl.views.clusters.graph.marks import GraphMarks
from clang_dsl.views.clusters.graph.packing import SPACINGS, Arrangement, arrange
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.curves import between_rims, unit, with_arrows
from clang_dsl.views.drawing.legends import legend
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.sampling import fair_shares, heaviest_edges
from clang_dsl.views.layout.boxes import PADDING, WIDEST
from clang_dsl.views.layout.measure import label_size, node_size
from clang_dsl.views.style.appearance import Key
from clang_dsl.views.style.inherited import drop_steering
from clang_dsl.views.style.theme import translucent

MOST_NODES = 800
NEVER_ABRIDGED = 30  # nodes, however large they are
MOST_EDGES = 5000
MOST_BOXES = 200
LARGEST_AREA = 2_000_000.0  # of the nodes, packed tight
TALLEST = 2600.0
MOST_CROSSING = 70  # edges that can be followed one by one
MOST_ROUTED = 80, 300  # nodes and edges; Graphviz takes cubic time to lead edges around nodes
BOW = 22.0
MARKING = frozenset({"color", "penwidth", "label", "style"})


def draw(marks: GraphMarks, boxes: list[Boxed], description: str) -> Panel:
    clustering, graph = marks.clustering, marks.graph
    canvas = Canvas(clustering, marks.look)
    boxes, nodes, sizes = _fitting(marks, boxes)
    rows = np.concatenate([box.rows for box in boxes])
    box_of = np.repeat(np.arange(len(boxes)), [len(box.rows) for box in boxes])
    place = np.full(clustering.dataset.n, -1)
    place[rows] = np.arange(len(rows))
    shown = heaviest_edges(clustering, rows, MOST_EDGES)
    if len(shown) < len(graph.weights):
        marks.notes.append(f"Of {len(graph.weights):,} edges, {len(shown):,} are drawn.")
    sources, targets = place[graph.sources[shown]], place[graph.targets[shown]]
    crossing = box_of[sources] != box_of[targets]
    tangled = bool(crossing.sum() > MOST_CROSSING)

    lines = int(len(boxes) <= 40)
    titles = [label_size(box_attributes(marks.appearance, box.number, 0, lines)) for box in boxes]
    page = arrange(box_of, sizes, titles, (sources, targets), graph.directed, AISLE * tangled)
    routed = len(rows) <= MOST_ROUTED[0] and len(shown) <= MOST_ROUTED[1] and not marks.has_ports
    for box, frame in zip(boxes, page.boxes, strict=True):
        group = box_group(marks.appearance, box, frame.width - 2 * PADDING, lines)
        canvas.enclose(group, frame)
        if routed and crossing.any():
            _keep_edges_off_title(canvas, group, frame)
    for node, (x, y), size in zip(nodes, page.centres.tolist(), sizes.tolist(), strict=True):
        canvas.place(node, x, y, size)

    if page.sides.min() >= 0:
        links = np.c_[box_of[sources], box_of[targets]][crossing]
        singled = _bundle(canvas, marks, page, boxes, shown[crossing], links)
        shown = np.append(shown[~crossing], singled)
    opacity = float(np.interp(len(shown), [80, 250, 600, 1500], [0.85, 0.6, 0.42, 0.26]))
    canvas.connectors += map(Connector, [*marks.edges(shown, opacity), *marks.constraints(rows)])
    if routed:
        rims = {
            node.name: Box.around(*centre, *size)
            for node, centre, size in zip(nodes, page.centres, sizes, strict=True)
        }
        canvas.connectors = list(_with_repeats_bowed(canvas.connectors, rims, graph.directed))

    drawn = canvas.bounds
    _legend(canvas, marks.keys, drawn)
    drop_steering(clustering, marks.look, drawn)
    canvas.items += map(Enclosure, _subgraphs(marks, nodes))
    settings = {"splines": str(routed).lower()}
    if drawn.height > TALLEST:  # only a giant node makes it so
        settings["size"] = f"{WIDEST / INCH:.1f},{TALLEST / INCH:.1f}"
    return canvas.panel(description, *marks.notes, directed=graph.directed, settings=settings)


def _fitting(marks: GraphMarks, boxes: list[Boxed]) -> tuple[list[Boxed], list[Node], Floats]:
    """The most typical members that there is room for, with their nodes and sizes."""
    lengths = np.array([len(box.rows) for box in boxes[:MOST_BOXES]])
    most, earlier = MOST_NODES, list(marks.notes)
    while True:
        quotas = np.maximum(fair_shares(lengths, most), 1).tolist()
        kept = [box._replace(rows=box.rows[:n]) for box, n in zip(boxes, quotas, strict=False)]
        nodes = marks.nodes(np.concatenate([box.rows for box in kept]))
        sizes = np.array([node_size(node) for node in nodes])
        excess = SPACINGS[-1].area(sizes) / LARGEST_AREA
        if excess <= 1 or len(nodes) <= max(len(kept), NEVER_ABRIDGED):
            break
        most, marks.notes = max(int(0.95 * len(nodes) / excess), NEVER_ABRIDGED), list(earlier)
    total = marks.clustering.dataset.n
    if len(nodes) < total:
        marks.notes.insert(0, f"Of {total:,} nodes, the {len(nodes):,} most typical are drawn.")
    if len(kept) < len(boxes):
        marks.notes.insert(1, f"Not drawn: {counted(len(boxes) - len(kept), 'more cluster')}.")
    return kept, nodes, sizes


def _keep_edges_off_title(canvas: Canvas, group: Group, frame: Box) -> None:
    """Graphviz leads edges around a node, even an unseen one, but straight through a title."""
    width, height = label_size(group.attributes)
    title = Box.below(frame.left + PADDING, frame.top - 6, 0.9 * width - PADDING, height - 10)
    canvas.keep_clear(title)


def _with_repeats_bowed(
    connectors: list[Connector], rims: dict[str, Box], directed: bool
) -> Iterator[Connector]:
    """Give each parallel edge a curve of its own, as Graphviz can crash when it routes one."""
    seen: Counter[frozenset[str]] = Counter()
    for connector in connectors:
        edge = connector.edge
        pair = frozenset(edge[:2])
        earlier = seen[pair]
        seen[pair] += 1
        if not earlier or len(pair) == 1 or connector.controls:
            yield connector
            continue
        start, end = (complex(*rims[name].centre) for name in edge[:2])
        side = 1j * unit(end - start) * (-1) ** (earlier + (edge.tail < edge.head))
        bow = BOW * math.sqrt((earlier + 1) // 2) * side
        cubic = np.linspace(start, end, 4) + bow * np.array([0, 1, 1, 0])
        yield with_arrows(edge, between_rims(cubic, rims[edge.tail], rims[edge.head]), directed)


def _legend(canvas: Canvas, keys: list[Key], drawn: Box) -> None:
    """Draw the keys well apart, as Graphviz stops routing edges if any two nodes touch."""
    x, y = drawn.left, drawn.bottom - 10
    for key in keys:
        if x > drawn.left and x + canvas.width(key.label) > drawn.right:
            x, y = drawn.left, y - 23
        x = legend(canvas, x, y, [key]).right + 18


def _bundle(
    canvas: Canvas,
    marks: GraphMarks,
    page: Arrangement,
    boxes: list[Boxed],
    indices: Ints,
    links: Ints,
) -> Ints:
    """Draws the bands. Gives the few edges that the user marked, which must reach their nodes."""
    directed = marks.graph.directed
    given = (marks.look.edge(index, PLAIN).attributes for index in indices.tolist())
    marked = np.array([not MARKING.isdisjoint(attributes) for attributes in given])
    marked &= marked.sum() <= min(MOST_CROSSING, len(marked) / 2)
    members: dict[Link, list[int]] = defaultdict(list)
    ends = links if directed else np.sort(links, axis=1)
    for index, (tail, head) in zip(indices[~marked].tolist(), ends[~marked].tolist(), strict=True):
        members[tail, head].append(index)
    bundles = Bundles(page, {link: len(each) for link, each in members.items()}, directed)
    for link, each in sorted(members.items(), key=lambda item: -len(item[1])):
        colour = marks.appearance.colour(boxes[link[0]].number) if directed else marks.theme.rule
        base: Attributes = {
            "color": translucent(colour, 0.34),
            "penwidth": round(max(1.5 * bundles.lane, 0.5), 2),
        }
        bundles.draw(canvas, link, [marks.edge(index, base) for index in each], colour)
    marks.notes.insert(
        0,
        f"The {np.count_nonzero(~marked):,} edges between clusters run from box to box:"
        " a band's width and number count its edges.",
    )
    return indices[marked]


def _subgraphs(marks: GraphMarks, nodes: list[Node]) -> list[Group]:
    drawn = {node.name for node in nodes}
    return [
        group._replace(members=[name for name in group.members if name in drawn])
        for group in marks.look.subgraphs()
    ]
