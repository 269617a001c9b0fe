"""`view tree`: branch lengths to scale, with a scale bar."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.trees.rooted import Rooted
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.trees import MIDPOINT, branch_labels, drawn_root, given_tree, tree_of
from clang_dsl.errors import counted, listing
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.names import NAME_PITCH, are_worth_naming
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.ticks import number, round_step
from clang_dsl.views.drawing.titles import NARROW
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.colouring import Colouring, Colours
from clang_dsl.views.style.look import Look
from clang_dsl.views.trees.rooted import TALLEST, RootedTree
from clang_dsl.views.trees.strips import draw_legends, leaf_strips
from clang_dsl.views.trees.support import support_note
from clang_dsl.views.trees.unrooted import UnrootedTree

SHORTEST_BAR = 40.0
ROOM_PER_NAME = 16.0  # of the width, that names around an unrooted tree need
COLUMN_SHARE = 0.85  # of the height
ROUNDING = 1e-9
SITE_MODELS = {"jc69": "JC69", "k2p": "K2P"}
Names = Sequence[str] | None


def draw(
    clustering: Clustering,
    look: Look,
    *,
    root: Names = None,
    annotate: Names = None,
    colors: Colours | None = None,
) -> Panel:
    canvas = Canvas(clustering, look)
    given, root = given_tree(clustering), drawn_root(clustering, root, annotate)
    tree = look.once("tree", lambda: tree_of(clustering, root))
    labels = look.once("branch labels", lambda: branch_labels(clustering, tree))
    has_lengths = not given or given.has_lengths
    depths = tree.depths() if has_lengths else _levels(tree)
    reach = float(depths.max())
    colouring = Colouring(clustering, canvas.theme, colors, painted=look.painted)
    strips = leaf_strips(canvas, annotate or (), tree.leaf_order(), colouring)
    appearance = Appearance(clustering, look, colouring.clusters())
    picture: RootedTree | UnrootedTree
    is_unrooted = root is None and not given
    if is_unrooted and not _needs_column(canvas):
        picture = UnrootedTree(canvas, appearance, tree, labels)
        span, notes = picture.span, picture.draw()
    else:
        picture = RootedTree(canvas, appearance, tree, labels, strips, bool(given or strips))
        span = picture.width
        notes = picture.draw(depths / (reach or 1) * span, tree.lengths)
        notes.append("The tree is unrooted: its leftmost fork is no ancestor." * is_unrooted)
    drawn = canvas.bounds
    draw_legends(canvas, picture.legends, min(drawn.top, 0) if strips else drawn.top, drawn.height)
    if reach and has_lengths:
        _draw_scale_bar(canvas, reach / span, min(SHORTEST_BAR, span / 6))
    if negative := int((tree.lengths < -ROUNDING * reach).sum()):
        notes.append(f"Drawn as 0: {counted(negative, 'negative branch length')}.")
    rooting = "at the midpoint" if root == MIDPOINT else f"on {listing(root or (), 4)}"
    return canvas.panel(
        f"{'Unrooted' if is_unrooted else 'Rooted'} tree of {appearance.subject()}.",
        f"Rooted {rooting}." if root else "",
        "" if has_lengths else "The branches are not to scale.",
        support_note(clustering),
        *notes,
    )


def order(clustering: Clustering, *, root: Names = None, annotate: Names = None, **_: Any) -> Ints:
    """From the top down, or clockwise around an unrooted tree."""
    return tree_of(clustering, drawn_root(clustering, root, annotate)).leaf_order()


def _needs_column(canvas: Canvas) -> bool:
    """Whether the names would leave a narrow tree no room in their midst, but fit in a column."""
    room, count = canvas.room, canvas.clustering.dataset.n
    fits = count * NAME_PITCH < min(COLUMN_SHARE * room.height, TALLEST, 2.5 * room.width)
    is_crowded = room.width < NARROW and count > room.width / ROOM_PER_NAME
    return is_crowded and fits and are_worth_naming(canvas)


def _levels(tree: Rooted) -> Floats:
    """For a tree with no lengths: the leaves in line, and each fork a step before its children."""
    steps = [0] * len(tree.parents)
    for node in tree.preorder[:0:-1].tolist():
        parent = tree.parents[node]
        steps[parent] = max(steps[parent], steps[node] + 1)
    return steps[tree.root] - np.array(steps, float)


def _draw_scale_bar(canvas: Canvas, per_point: float, shortest: float) -> None:
    length = round_step(shortest * per_point)
    left, y = canvas.bounds.left, canvas.bounds.bottom - 14
    right, ink = left + length / per_point, canvas.theme.ink
    canvas.line([(left, y + 3), (left, y), (right, y), (right, y + 3)], ink, 1)
    distance = canvas.clustering.geometry.distance_for()
    unit = f" ({distance.name} distance)" if distance else ""
    if distance and distance.name in SITE_MODELS:
        unit = f" substitutions per site ({SITE_MODELS[distance.name]})"
    room = canvas.room.width - (right - left) - 6
    canvas.text(right + 6, y + 1, number(length) + unit, size=SMALL_SIZE, room=room, lines=2)
