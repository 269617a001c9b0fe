"""`view dendrogram`: the joins at their heights, with an axis and the cut."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.trees.rooted import from_linkage
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.trees import branch_labels
from clang_dsl.errors import counted
from clang_dsl.views.drawing.axes import title_room, x_axis, x_ticks
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.ticks import Scale, number
from clang_dsl.views.layout.paper import zoom_for
from clang_dsl.views.layout.text import SMALL_SIZE, TITLE_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.look import Look
from clang_dsl.views.trees.branches import join_heights
from clang_dsl.views.trees.rooted import RootedTree
from clang_dsl.views.trees.strips import draw_legends
from clang_dsl.views.trees.support import support_note

TALL = 900.0  # a taller tree has its axis at the top too
AIR = 6.0
FARTHEST_CUT = 1.5  # times the top join; a higher cut would squeeze the tree
ROUNDING = 1e-9


def draw(clustering: Clustering, look: Look) -> Panel:
    linkage, cut = clustering.fit.linkage, clustering.fit.cut_height
    assert linkage is not None
    canvas, appearance = Canvas(clustering, look), Appearance(clustering, look)
    tree, heights = from_linkage(linkage), join_heights(linkage)
    labels = branch_labels(clustering, tree, is_own=True)
    picture = RootedTree(canvas, appearance, tree, labels)
    notes = []
    highest = float(heights.max()) or cut or 1.0
    if cut is not None and cut > FARTHEST_CUT * highest:
        notes.append(f"The cut at {number(cut)} lies above the whole tree.")
        cut = None
    scale = Scale(0, 1.02 * max(highest, cut or 0), picture.width, 0)
    zoom = 1 if canvas.room.is_set else zoom_for(picture.height)
    top = _draw_axes(canvas, scale, picture.height, zoom)
    if cut is not None:
        x = scale(cut)
        canvas.line([(x, -picture.height - AIR), (x, top)], canvas.theme.ink, 0.9, dashed=True)
        size = zoom * SMALL_SIZE
        canvas.text(x, top + 0.8 * size, f"cut at {number(cut)}", size=size, anchor="middle")

    lengths = heights[tree.parents] - heights
    notes += [support_note(clustering), *picture.draw(scale(heights), lengths)]
    draw_legends(canvas, picture.legends, 0, picture.height)
    if inverted := int((np.delete(lengths, tree.root) < -ROUNDING * highest).sum()):
        notes.append(f"Branches run backwards at {counted(inverted, 'inversion')}.")
    return canvas.panel(f"Dendrogram of {appearance.subject()}.", *notes)


def _draw_axes(canvas: Canvas, scale: Scale, height: float, zoom: float) -> float:
    """Draw the height axis and its grid lines. Gives the y of their top."""
    ticks = x_ticks(canvas, scale, 70 * zoom)
    for value in ticks:
        x = scale(value)
        canvas.line([(x, -height - AIR), (x, AIR)], canvas.theme.grid, 0.6)
    x_axis(canvas, scale, -height - AIR, _axis_title(canvas, scale, zoom), ticks, zoom=zoom)
    if height < TALL:
        return AIR
    x_axis(canvas, scale, AIR, ticks=ticks, above=True, zoom=zoom)
    return AIR + 20 * zoom


def _axis_title(canvas: Canvas, scale: Scale, zoom: float) -> str:
    """The fullest that is drawn whole."""
    clustering = canvas.clustering
    distance = clustering.geometry.distance_for()
    measured = f", {distance.name} distance" if distance else ""
    linkage = clustering.options.get("tree", clustering.method.name)  # after `cluster like`
    titles = [f"Height ({linkage} linkage{it})" for it in (measured, "")]
    room, size = title_room(scale), zoom * TITLE_SIZE
    fitting = (it for it in (*titles, f"Height ({linkage})") if canvas.width(it, size) <= room)
    return next(fitting, "Height")
