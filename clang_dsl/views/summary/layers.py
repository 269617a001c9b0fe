"""Linked cards in layers. Cards stand in columns, and long links run in the gutters between."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.render.geometry import Box, Point
from clang_dsl.render.items import Connector
from clang_dsl.render.scene import Edge
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.curves import along, with_arrows
from clang_dsl.views.layout.measure import label_size, numeric
from clang_dsl.views.layout.spacing import spread
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.summary.links import Link, label_box

GUTTER = 12.0  # between cards, beside the lanes
LANE_AIR = 5.0
BARE_LANE = 5.0  # the widest that has no count
PORT = 24.0  # between links at a card's rim
CORNER = 7.0
GAPS = 28.0, 70.0  # between rows: the least and the most
SMALLEST_GAP = 18.0
SWEEPS = 4
BAND_MARGIN = 5.0


class Lane(NamedTuple):
    """Where a long link passes the rows between its ends."""

    gutter: int  # left of the column of that number
    track: int  # negative ones count from the gutter's right side


class LayerPlan:
    """The row and column of each card and the lane of each link, for `across` cards in a row."""

    def __init__(self, layers: Mapping[int, int], links: Sequence[Link], across: int) -> None:
        self.links = links
        self.across = across
        self._neighbours: dict[int, list[int]] = defaultdict(list)
        for link in links:
            self._neighbours[link.tail].append(link.head)
            self._neighbours[link.head].append(link.tail)
        self.layer_of_row: list[int] = []
        self.rows: list[list[int]] = []
        for layer in sorted(set(layers.values()), reverse=True):
            # Cards that lean on lower layers go low, to keep their links short.
            cards = [card for card in layers if layers[card] == layer]
            cards.sort(key=lambda card: sum(layers[it] < layer for it in self._neighbours[card]))
            for part in np.array_split(cards, math.ceil(len(cards) / across)):
                self.rows.append(part.tolist())
                self.layer_of_row.append(layer)
        self.row = {card: at for at, row in enumerate(self.rows) for card in row}
        self.column = self._columns()
        self.lanes = self._lanes()

    def passed(self, link: Link) -> range:
        first, last = sorted((self.row[link.tail], self.row[link.head]))
        return range(first + 1, last)

    def tracks(self, widths: Sequence[float]) -> dict[Lane, float]:
        """The width of each lane, from the left, given the room that each link needs."""
        tracks: dict[Lane, float] = {}
        for at, lane in self.lanes.items():
            tracks[lane] = max(tracks.get(lane, 0), widths[at])
        return dict(sorted(tracks.items(), key=lambda it: (it[0][0], it[0][1] < 0, it[0][1])))

    def width(self, card: float, widths: Sequence[float]) -> float:
        return self.across * (card + GUTTER) + GUTTER + sum(self.tracks(widths).values())

    def _columns(self) -> dict[int, int]:
        """Each card goes to the free column that is nearest to the mean of its neighbours'."""
        middle = (self.across - 1) // 2
        column: dict[int, int] = {}
        for row in (self.rows + self.rows[::-1]) * (SWEEPS // 2):
            near = [[column[it] for it in self._neighbours[card] if it in column] for card in row]
            wanted = [sum(each) / len(each) if each else middle for each in near]
            free = set(range(self.across))
            for at in sorted(range(len(row)), key=lambda at: -len(self._neighbours[row[at]])):
                column[row[at]] = min(free, key=lambda it: (abs(it - wanted[at]), it))
                free.remove(column[row[at]])
        used = sorted(set(column.values()))
        self.across = len(used)
        return {card: used.index(at) for card, at in column.items()}

    def _lanes(self) -> dict[int, Lane]:
        """By the link's place. Within a column, upward links pass right of it and others left.

        Short links get the tracks nearest to the cards, so that links nest and seldom cross.
        """
        lanes: dict[int, Lane] = {}
        busy: dict[Lane, int] = defaultdict(int)  # a bit for each row
        for at in sorted(range(len(self.links)), key=lambda at: len(self.passed(self.links[at]))):
            link = self.links[at]
            if not (rows := self.passed(link)):
                continue
            left, right = sorted((self.column[link.tail], self.column[link.head]))
            if link.is_upward:
                lane, step = Lane(min(left + 1 + (right - left) // 2, self.across), 0), 1
            else:
                lane, step = Lane(right - (right - left) // 2, -1), -1
            bits = (1 << rows.stop + 1) - (1 << rows.start)  # with a gap before the next link
            while busy[lane] & bits:
                lane = lane._replace(track=lane.track + step)
            busy[lane] |= bits
            lanes[at] = lane
        return lanes


def lane_widths(edges: Sequence[Edge]) -> list[float]:
    """The room that each link needs in a lane, with its count beside it."""
    return [label_size(it.attributes)[0] + _pen(it) + LANE_AIR for it in edges]


class LayerDrawing:
    """The plan, at most `width` wide. Lanes that are too many for that lose their counts."""

    def __init__(
        self, plan: LayerPlan, edges: Sequence[Edge], sizes: Mapping[int, Point], width: float
    ) -> None:
        self._plan, self._edges, self._sizes = plan, edges, sizes
        self.links = plan.links
        self._card = max(wide for wide, _ in sizes.values())
        #: The links that have no count.
        self.bare, widths = self._squeezed(width)
        self._tracks = plan.tracks(widths)
        self._lane_x, self._column_x, x = {}, [], GUTTER / 2
        for gutter in range(plan.across + 1):
            for lane in (it for it in self._tracks if it.gutter == gutter):
                self._lane_x[lane] = x
                x += self._tracks[lane]
            self._column_x.append(x + (GUTTER + self._card) / 2)
            x += GUTTER + self._card
        self.width = plan.width(self._card, widths)
        self._heights = [max(sizes[card][1] for card in row) for row in plan.rows]
        self._ports = self._placed_ports()
        self._gaps = self._wanted_gaps()

    @property
    def height(self) -> float:
        return float(sum(self._heights) + self._gaps.sum())

    @property
    def least_height(self) -> float:
        return sum(self._heights) + SMALLEST_GAP * len(self._gaps)

    def draw(self, canvas: Canvas, height: float, directed: bool) -> dict[int, Box]:
        """Draws the links, and gives the cards' boxes. The gaps shrink to keep to `height`."""
        plan, give = self._plan, self.height - self.least_height
        share = np.clip((height - self.least_height) / (give or 1), 0, 1)
        gaps = SMALLEST_GAP + share * (self._gaps - SMALLEST_GAP)
        tops = -np.r_[0, np.cumsum(self._heights[:-1] + gaps)]
        rows = [
            Box.below(0, top, self.width, it) for top, it in zip(tops, self._heights, strict=True)
        ]
        if directed:
            self._draw_bands(canvas, rows)
        routes = [self._route(at, rows) for at in range(len(plan.links))]
        boxes = {
            card: Box.around(
                self._column_x[plan.column[card]], row.centre[1], self._sizes[card][0], row.height
            )
            for row, cards in zip(rows, plan.rows, strict=True)
            for card in cards
        }
        self._draw_links(canvas, routes, rows, directed)
        return boxes

    def _squeezed(self, width: float) -> tuple[set[int], list[float]]:
        """The links that must lose their counts, and each link's room.

        The light ones lose them first, and the needed ones last.
        """
        plan, full = self._plan, lane_widths(self._edges)
        losers = sorted(plan.lanes, key=lambda at: (plan.links[at].is_needed, -at))

        def without(count: int) -> tuple[list[float], int, float]:
            bare = set(losers[:count])
            kept = [0 if at in bare else it for at, it in enumerate(full)]
            squeezed = list(plan.tracks(kept).values()).count(0)
            return kept, squeezed, width - plan.width(self._card, kept)

        def fits(count: int) -> bool:
            _, squeezed, spare = without(count)
            return spare >= squeezed * BARE_LANE

        count = bisect_left(range(len(losers)), True, key=fits)
        kept, squeezed, spare = without(count)
        pitch = float(np.clip(spare / max(squeezed, 1), 0.01, BARE_LANE))
        return set(losers[:count]), [it or pitch for it in kept]

    def _draw_bands(self, canvas: Canvas, rows: list[Box]) -> None:
        theme, layers = canvas.theme, self._plan.layer_of_row
        prefix = _prefix(canvas)
        left = -layer_margin(canvas, max(layers))
        for layer in dict.fromkeys(layers):
            own = [row for row, it in zip(rows, layers, strict=True) if it == layer]
            band = Box(left, own[-1].bottom - BAND_MARGIN, self.width, own[0].top + BAND_MARGIN)
            canvas.rectangle(band, theme.tint(theme.grid, 0.5))
            if layer >= 0:
                text = f"{prefix}{layer + 1}"
                canvas.text(left + 5, own[0].centre[1], text, size=SMALL_SIZE, colour=theme.muted)

    def _draw_links(
        self, canvas: Canvas, routes: list[list[Floats]], rows: list[Box], directed: bool
    ) -> None:
        plan, taken = self._plan, list(rows)
        crossings: dict[int, dict[int, Floats]] = defaultdict(dict)  # by the gap, and the link
        for at, (link, route) in enumerate(zip(plan.links, routes, strict=True)):
            for card, curve in ((link.tail, route[0]), (link.head, route[-1])):
                crossings[self._gap(link, card)][at] = along(curve)
            for gap in plan.passed(link)[:-1]:
                ys = np.linspace(rows[gap].bottom, rows[gap + 1].top, 20)
                crossings[gap][at] = route[1][0].real + 1j * ys
        # The needed links are drawn last, over the others.
        for at in sorted(range(len(routes)), key=lambda at: plan.links[at].is_needed):
            link, edge, route = plan.links[at], self._edges[at], routes[at]
            label_at = None
            if at not in plan.lanes:
                near = crossings[self._gap(link, link.tail)]
                others = np.concatenate([[], *(path for it, path in near.items() if it != at)])
                taken.append(label_box(edge, route[0], taken, others))
                canvas.cover(taken[-1])
                label_at = taken[-1].centre
            elif at in self.bare:
                pen = min(_pen(edge), max(0.7 * self._tracks[plan.lanes[at]], 0.3))
                rest = {key: value for key, value in edge.attributes.items() if key != "label"}
                edge = edge._replace(attributes={**rest, "penwidth": round(pen, 2)})
            else:
                passed = plan.passed(link)
                row = rows[passed[0] if plan.row[link.tail] < passed[0] else passed[-1]]
                beside = (_pen(edge) + label_size(edge.attributes)[0]) / 2 + 1
                label_at = route[1][0].real + beside, row.centre[1]
            canvas.connectors.append(_joined(edge, route, directed)._replace(label_at=label_at))

    def _gap(self, link: Link, card: int) -> int:
        """The gap in which the link meets this card; gap 0 is under the first row."""
        row = self._plan.row
        return row[card] - (row[card] == max(row[link.tail], row[link.head]))

    def _towards(self, at: int, card: int) -> float:
        """The x at which link `at` leaves the gap that it enters from this card."""
        plan, link = self._plan, self._plan.links[at]
        if lane := plan.lanes.get(at):
            return self._lane_x[lane] + (0 if at in self.bare else _pen(self._edges[at]) / 2)
        return self._column_x[plan.column[link.head if card == link.tail else link.tail]]

    def _placed_ports(self) -> dict[tuple[int, int], float]:
        """The x at which each link meets each of its cards."""
        plan, sides = self._plan, defaultdict(list)
        ports: dict[tuple[int, int], float] = {}
        for at, link in enumerate(plan.links):
            for card in link[:2]:
                sides[card, self._gap(link, card)].append(at)
        for (card, _), links in sides.items():
            middle, reach = self._column_x[plan.column[card]], self._sizes[card][0] / 2 - CORNER
            links.sort(key=lambda at: (self._towards(at, card), plan.links[at].is_upward))
            wanted = np.array([self._towards(at, card) - middle for at in links])
            pitch = np.full(len(links), min(PORT, 2 * reach / len(links)))
            places = spread(np.clip(wanted / 3, -reach / 2, reach / 2), pitch, -reach, reach)
            ports |= {(at, card): middle + x for at, x in zip(links, places.tolist(), strict=True)}
        return ports

    def _wanted_gaps(self) -> Floats:
        """A gap is higher if more links cross it, or they go far sideways."""
        plan = self._plan
        counts, reaches = np.zeros((2, len(plan.rows) - 1))
        for (at, card), x in self._ports.items():
            gap = self._gap(plan.links[at], card)
            counts[gap] += 1
            reaches[gap] = max(reaches[gap], abs(self._towards(at, card) - x))
        return np.clip(22 + 0.8 * counts + 0.05 * reaches, *GAPS)

    def _route(self, at: int, rows: list[Box]) -> list[Floats]:
        """The cubics of a link, from its tail: across a gap, and for a long one on along a lane."""
        plan, link = self._plan, self._plan.links[at]
        upper, lower = sorted(link[:2], key=plan.row.__getitem__)
        first, last = plan.row[upper], plan.row[lower]
        stops = [complex(self._ports[at, upper], rows[first].bottom)]
        if at in plan.lanes:
            x = self._towards(at, upper)
            stops += [complex(x, rows[first + 1].top), complex(x, rows[last - 1].bottom)]
        stops.append(complex(self._ports[at, lower], rows[last].top))
        stops = stops if upper == link.tail else stops[::-1]
        return [
            np.array([a, a + 0.62j * (b - a).imag, b - 0.62j * (b - a).imag, b])
            for a, b in pairwise(stops)
        ]


def _prefix(canvas: Canvas) -> str:
    return "" if canvas.room.width < 500 else "Layer "


def layer_margin(canvas: Canvas, top: int) -> float:
    """The room for the layers' numbers."""
    return canvas.width(f"{_prefix(canvas)}{top + 1}", SMALL_SIZE) + 8


def _joined(edge: Edge, route: list[Floats], directed: bool) -> Connector:
    first, last = with_arrows(edge, route[0], directed), with_arrows(edge, route[-1], directed)
    if len(route) == 1:
        return first
    lane = [(z.real, z.imag) for z in np.r_[route[0][2], route[1], route[2][1]]]
    controls = [*first.controls[:2], *lane, *last.controls[2:]]
    return Connector(edge, controls, first.tail_tip, last.head_tip)


def _pen(edge: Edge) -> float:
    return numeric(edge.attributes, "penwidth", 1)
