"""Linked cards around a ring, with their links and counts in the middle."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from clang_dsl.core.arrays import Bools, Floats, Ints
from clang_dsl.render.geometry import Box, Point
from clang_dsl.render.scene import Edge
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.curves import along, between_rims, inside, unit, with_arrows
from clang_dsl.views.layout.boxes import WIDEST
from clang_dsl.views.layout.embedding import embed
from clang_dsl.views.summary.links import label_box

GAP = 62.0, 48.0  # between neighbours, with room for a link and its count
CROWDED_GAP = 44.0, 34.0
BEND = 0.45  # how far towards the middle a link is drawn that would pass another card
STRETCHES = (0.87, 1.1, 1.4, 1.8)  # the ring grows taller until it fits the page
AIM = 0.36  # of a card's size


def ring(size: Point, count: int, tails: Ints, heads: Ints, counts: Ints, width: float) -> Floats:
    """The centres of `count` cards, as complex numbers. Linked cards lie near each other."""
    gap = GAP if count <= 12 and width >= WIDEST else CROWDED_GAP
    pitch = size[0] + gap[0], size[1] + gap[1]
    rings = (_slots(count, *pitch, stretch) for stretch in STRETCHES)
    slots = min(rings, key=lambda each: max(np.ptp(each.real) + size[0], width))
    seat = np.argsort(np.argsort(np.angle(embed(count, tails, heads)), kind="stable"))
    lengths = np.abs(slots[:, None] - slots)
    lengths += lengths.max() * _blocked(slots, size)

    def cost(seat: Ints) -> float:
        return float((np.sqrt(counts) * lengths[seat[tails], seat[heads]]).sum())

    for a, b in 2 * list(combinations(range(count), 2)):
        swapped = seat.copy()
        swapped[[a, b]] = seat[[b, a]]
        seat = swapped if cost(swapped) < cost(seat) - 1e-6 else seat
    return slots[seat]


def draw_links(canvas: Canvas, edges: Sequence[Edge], cards: dict[str, Box]) -> None:
    middle = complex(*np.mean([box.centre for box in cards.values()], axis=0))
    controls = [_route(edge, cards, middle) for edge in edges]
    paths = [along(each) for each in controls]
    taken = list(cards.values())
    for place, (edge, curve) in enumerate(zip(edges, controls, strict=True)):
        others = np.concatenate([[], *paths[:place], *paths[place + 1 :]])
        label = label_box(edge, curve, taken, others)
        taken.append(label)
        canvas.cover(label)
        canvas.connectors.append(with_arrows(edge, curve, False)._replace(label_at=label.centre))


def _slots(count: int, across: float, down: float, stretch: float) -> Floats:
    """Even places on a rounded oblong that is just large enough to keep the cards apart."""
    if count == 2:
        return np.array([0, across + 10], complex)
    angles = np.linspace(0, math.tau, 2001) - math.pi / 2 - math.pi / count * (count % 2 == 0)
    x, y = (np.sign(wave) * np.abs(wave) ** 0.75 for wave in (np.cos(angles), -np.sin(angles)))
    y *= (across / down) ** 0.75 * stretch if count > 4 else 1
    walked = np.r_[0, np.cumsum(np.maximum(np.abs(np.diff(x)), np.abs(np.diff(y))))]
    stops = np.arange(count) / count * walked[-1]
    x, y = np.interp(stops, walked, x), np.interp(stops, walked, y)
    apart = np.maximum(np.abs(x[:, None] - x), np.abs(y[:, None] - y))
    return (x * across + 1j * y * down) / apart[~np.eye(count, dtype=bool)].min()


def _blocked(slots: Floats, size: Point) -> Bools:
    """For each two slots, whether a third one's card lies between them."""
    lines = np.linspace(slots[:, None], slots, 30)
    cards = (Box.around(z.real, z.imag, *size).grown(8) for z in slots)
    return np.sum([inside(lines, card).any(axis=0) for card in cards], axis=0) > 2


def _route(edge: Edge, cards: dict[str, Box], middle: complex) -> Floats:
    """Bézier controls from rim to rim: straight if that passes no card, else bent inwards."""
    tail, head = cards[edge.tail], cards[edge.head]
    start, end = _aim(tail, head), _aim(head, tail)
    others = [box.grown(8) for box in cards.values() if box not in (tail, head)]
    for bend in (0, BEND / 2, BEND, 1.5 * BEND, 2 * BEND):
        thirds = start + (end - start) * np.array([1, 2]) / 3
        curve = np.r_[start, thirds + bend * (middle - thirds), end]
        path = along(curve)
        if not any(inside(path, box).any() for box in others):
            break
    return between_rims(curve, tail, head)


def _aim(card: Box, other: Box) -> complex:
    """A point inside the card, towards the other, so that links meet the rim apart."""
    x, y = card.centre
    heading = unit(complex(*other.centre) - complex(x, y))
    return complex(x + AIM * card.width * heading.real, y + AIM * card.height * heading.imag)
