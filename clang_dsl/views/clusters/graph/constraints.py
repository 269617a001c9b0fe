"""Must-links and cannot-links. They are drawn last, where the finished figure has room for them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.constraints.pairs import Pair
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box, Point
from clang_dsl.render.items import Connector, Marker
from clang_dsl.render.scene import Edge
from clang_dsl.views.clusters.graph.clutter import Clutter, to_rim
from clang_dsl.views.clusters.graph.marks import GraphMarks
from clang_dsl.views.drawing.curves import along, label_places, unit
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.sheet.settled import routed
from clang_dsl.views.style.appearance import Key
from clang_dsl.views.style.look import Look

MOST_DRAWN = 60
MOST_LABELLED = 8
HOLDS, BROKEN = "#8250df", "#e5232f"
ARROW_SIZE = 0.7
#: A mark is an arrowhead. Each `none` in front of it sets it back from the node by a step.
STEP = 5 * ARROW_SIZE
SETBACKS = 1, 2, 3
LENGTHS = {"tee": 5 * ARROW_SIZE, "dot": 8 * ARROW_SIZE}
#: What it costs, in points of line, to have something within each radius of a mark.
CROWDING = {3.0: 400, 5.0: 400, 6.0: 60, 8.0: 8}
APART = (6, 18), (2000, 0)  # likewise, by the distance between the two marks
TURNS = np.radians(np.arange(-180, 180, 7.5))  # from the straight line
MOST_ENDS = 12  # that are tried on each node
HANDLES = np.array([0.15, 0.35, 0.7])  # of a curve, by the distance between its ends


class _Ends(NamedTuple):
    """The ways in which a constraint may leave a node."""

    tips: Floats
    headings: Floats
    setbacks: Ints
    marks: Floats  # their centres
    starts: Floats  # of the curve, behind the mark
    costs: Floats


def constraint_edges(marks: GraphMarks, rows: Ints) -> list[Edge]:
    """An edge for each constraint among `rows`, the broken ones first."""
    pairs, broken = marks.clustering.pairs, set(marks.clustering.broken())
    present = set(rows.tolist())
    places = [at for at, pair in enumerate(pairs) if pair.a in present and pair.b in present]
    places = sorted(places, key=lambda at: at not in broken)
    places = list(islice(_unimplied(pairs, places, broken), MOST_DRAWN))
    edges, keys = [], set()
    for place in places:
        pair = pairs[place]
        kind, end = ("must link", "dot") if pair.together else ("cannot link", "tee")
        meaning = f"{kind}: {'broken' if place in broken else 'holds'}"
        colour = marks.theme.legible(BROKEN if place in broken else HOLDS)
        attributes: dict[str, str | float] = {
            **marks.text,
            **dict.fromkeys(("color", "fontcolor"), colour),
            "arrowhead": end,
            "style": "solid" if pair.together else "dashed",
            "penwidth": 2.0 if place in broken else 1.4,
            "dir": "both",
            "arrowsize": ARROW_SIZE,
            "tooltip": meaning,
            "class": "constraint",
        }
        if place in broken and len(broken) <= MOST_LABELLED:
            attributes["label"] = "broken"
        edges.append(Edge(marks.look.name(pair.a), marks.look.name(pair.b), attributes))
        keys.add(Key(meaning, colour, "line" if pair.together else "dashed"))
    marks.keys += sorted(keys, reverse=True)
    if len(places) < len(pairs):
        held = f"{len(pairs) - len(broken):,} of {counted(len(pairs), 'constraint')} hold"
        marks.notes.append(f"{held}; {len(places):,} are drawn.")
    return edges


def _unimplied(pairs: Sequence[Pair], places: list[int], broken: set[int]) -> Iterator[int]:
    """Leaves out each must-link that holds if those before it join its ends already."""
    joined: dict[int, set[int]] = {}
    for at in places:
        a, b, together, _ = pairs[at]
        if together and at not in broken:
            if b in joined.get(a, ()):
                continue
            both = joined.get(a, {a}) | joined.get(b, {b})
            joined |= dict.fromkeys(both, both)
        yield at


def with_constraints(panel: Panel, edges: Sequence[Edge], look: Look) -> Panel:
    """Graphviz leads the panel's own edges. Each constraint then takes the clearest curve."""
    if not edges:
        return panel
    panel = routed(panel, look)
    clutter = Clutter(panel)
    nodes = {it.node.name: it for it in panel.items if isinstance(it, Marker)}
    routes = [_route(edge, nodes[edge.tail], nodes[edge.head], clutter) for edge in edges]
    return panel._replace(items=[*panel.items, *(_labelled(it, clutter) for it in routes)])


def _route(edge: Edge, tail: Marker, head: Marker, clutter: Clutter) -> Connector:
    mark = str(edge.attributes["arrowhead"])
    first, last = _ends(tail, head, mark, clutter), _ends(head, tail, mark, clutter)
    a, b, handle = np.indices((MOST_ENDS, MOST_ENDS, len(HANDLES))).reshape(3, -1)
    start, end = first.starts[a], last.starts[b]
    reach = HANDLES[handle] * (np.abs(end - start) + 10)
    handles = start + reach * first.headings[a], end + reach * last.headings[b]
    cubics = np.array([start, *handles, end])
    paths = along(cubics, np.linspace(0, 1, int(np.clip(np.abs(end - start).max() / 4, 20, 80))))
    steps = np.diff(paths, axis=0)
    costs = (np.abs(steps) * (1 + 3 * clutter.near(paths[1:], 2))).sum(axis=0)
    costs += 6 * (np.angle(steps[1:] * steps[:-1].conj()) ** 2).sum(axis=0) * len(steps) ** 0.5
    costs += first.costs[a] + last.costs[b]
    costs += np.interp(np.abs(first.marks[a] - last.marks[b]), *APART)
    best = costs.argmin()
    ends = (first, a[best]), (last, b[best])
    arrows = ["none" * int(it.setbacks[at]) + mark for it, at in ends]
    attributes = {**edge.attributes, "arrowtail": arrows[0], "arrowhead": arrows[1]}
    tips = [_point(it.tips[at]) for it, at in ends]
    route = Connector(edge._replace(attributes=attributes), [*map(_point, cubics[:, best])], *tips)
    clutter.add_edge(route)
    for it, at in ends:
        clutter.add_box(Box.around(*_point(it.marks[at]), 7, 7))
    return route


def _ends(node: Marker, other: Marker, mark: str, clutter: Clutter) -> _Ends:
    """The clearest ways out of the node, each with its best setback."""
    centre = complex(*node.centre)
    angles = np.angle(complex(*other.centre) - centre) + TURNS
    rims = to_rim(node, angles)
    square = np.exp(1j * np.angle(to_rim(node, angles + 0.1) - to_rim(node, angles - 0.1))) / 1j
    # From each place on the rim, it heads away from the centre, or leaves at a right angle.
    tips, headings = centre + np.tile(rims, 2), np.append(np.exp(1j * angles), square)
    marks = tips + headings * (STEP * np.array(SETBACKS)[:, None] + LENGTHS[mark] / 2)
    costs = sum(cost * np.sqrt(clutter.near(marks, radius)) for radius, cost in CROWDING.items())
    costs += 36 * clutter.near(tips + STEP * headings, 2) + 4 * np.array(SETBACKS)[:, None]
    costs += 10 * np.angle(headings / unit(complex(*other.centre) - centre)) ** 2
    kept = np.argsort(costs.min(axis=0), kind="stable")[: 2 * MOST_ENDS : 2]
    rows = costs.argmin(axis=0)[kept]
    marks, headings = marks[rows, kept], headings[kept]
    starts = marks + headings * LENGTHS[mark] / 2
    return _Ends(tips[kept], headings, np.array(SETBACKS)[rows], marks, starts, costs[rows, kept])


def _labelled(route: Connector, clutter: Clutter) -> Connector:
    if "label" not in route.edge.attributes:
        return route
    boxes = label_places(route.edge, np.array([complex(*it) for it in route.controls]))
    clutter.add_box(best := min(boxes, key=clutter.within))
    return route._replace(label_at=best.centre)


def _point(z: complex) -> Point:
    return z.real, z.imag
