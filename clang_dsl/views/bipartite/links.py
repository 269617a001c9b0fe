"""The links of `view bipartite`, each as wide as its block's share of the weight."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.errors import counted
from clang_dsl.render.geometry import Box
from clang_dsl.render.items import Connector
from clang_dsl.render.scene import Edge, Node
from clang_dsl.syntax.text import Attributes
from clang_dsl.views.bipartite.blocks import Blocks
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.curves import level_curve
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.theme import text_on, translucent

MOST_LINKS = 70
WIDEST = 34.0
THINNEST = 0.5
LINK_GAP = 1.0
USABLE = 0.62  # of a box's side
STRONG, PALE = 0.62, 0.2  # opacities
STEM = 18.0  # a link ends level, under its share
LABELLED = 9.0  # a thinner link has no room for its share
ANCHOR: Attributes = {"shape": "point", "style": "invis", "width": 0.01}


def draw_links(
    canvas: Canvas,
    appearance: Appearance,
    blocks: Blocks,
    lefts: dict[int, Box],
    rights: dict[int, Box],
) -> str:
    """Draw the links between the two sides. Gives the caption's sentences about them."""
    rows, columns = list(lefts), list(rights)
    shares, lifts = (each[np.ix_(rows, columns)] for each in (blocks.shares, blocks.lifts))
    if not shares.any():
        return ""
    with np.errstate(divide="ignore"):
        scale = min(
            WIDEST / shares.max(),
            *(USABLE * np.array([box.height for box in lefts.values()]) / shares.sum(axis=1)),
            *(USABLE * np.array([box.height for box in rights.values()]) / shares.sum(axis=0)),
        )
    # A box keeps its strongest link, however light the box is.
    leading = (shares == shares.max(axis=0)) | (shares == shares.max(axis=1, keepdims=True))
    leading &= shares > 0
    rank = np.lexsort((-shares.ravel(), (lifts <= 1).ravel(), ~leading.ravel()))
    shown = (np.argsort(rank).reshape(shares.shape) < MOST_LINKS) & (
        leading | (scale * shares >= THINNEST / 2)
    )
    widths = np.where(shown, np.maximum(scale * shares, THINNEST), 0)
    starts, ends = _stacked(widths, lefts), _stacked(widths.T, rights).T
    tails = [_anchor(canvas, f"rows_{k}", box.right, box) for k, box in lefts.items()]
    heads = [_anchor(canvas, f"columns_{k}", box.left, box) for k, box in rights.items()]

    pairs = sorted(zip(*np.nonzero(shown), strict=True), key=lambda pair: lifts[pair])
    strong = lifts >= 1 - 1e-9
    opacities = np.where(strong, STRONG, PALE)
    edges = [
        Edge(
            tails[i],
            heads[j],
            {
                "color": translucent(appearance.colour(rows[i]), opacities[i, j]),
                "penwidth": round(widths[i, j], 2),
                "tooltip": f"{shares[i, j]:.1%} of the weight, {lifts[i, j]:.2g} times chance",
            },
        )
        for i, j in pairs
    ]
    crossing = np.array([blocks.owners[columns[j]] != rows[i] for i, j in pairs])
    styled = canvas.look.links(edges, [shares[pair] for pair in pairs], crossing)
    left, right = lefts[rows[0]].right, rights[columns[0]].left
    for (i, j), edge in zip(pairs, styled, strict=True):
        end, stop = (right, ends[i, j]), (right - STEM, ends[i, j])
        curve = level_curve((left, starts[i, j]), stop, (left + stop[0]) / 2)
        canvas.connectors.append(Connector(edge, [*curve, stop, end, end]))
        if widths[i, j] >= LABELLED:
            share = f"{shares[i, j]:.0%}" if shares[i, j] >= 0.01 else "<1%"
            ink = text_on(canvas.theme.tint(str(edge.attributes["color"]), opacities[i, j]))
            canvas.text(right - 2, end[1], share, size=SMALL_SIZE - 1, anchor="end", colour=ink)

    whole = "the weight of the objects shown" if canvas.clustering.hidden else "the whole weight"
    note = f"A link is as wide as its share of {whole}"
    note += "; a pale one has less than chance would give." if (shown & ~strong).any() else "."
    if hidden := np.count_nonzero(blocks.shares) - np.count_nonzero(shares[shown]):
        share = 1 - shares[shown].sum()  # also of the clusters that have no box
        part = f"{share:.0%}" if share >= 0.01 else "under 1%"
        noun = "weak link" if shares.sum() > 1 - 1e-9 else "link"
        note += f" Not drawn: {counted(int(hidden), noun)}, with {part} of it."
    return note


def _stacked(widths: Floats, boxes: dict[int, Box]) -> Floats:
    """The height at which each link meets its box, a row of `widths` to each box."""
    pitches = widths + LINK_GAP * (widths > 0)
    middles = np.array([[box.centre[1]] for box in boxes.values()])
    return middles + pitches.sum(axis=1, keepdims=True) / 2 - pitches.cumsum(axis=1) + pitches / 2


def _anchor(canvas: Canvas, name: str, x: float, box: Box) -> str:
    """An edge needs a node at each end."""
    node = Node(canvas.look.unused(name), ANCHOR)
    canvas.place(node, x, box.centre[1])
    return node.name
