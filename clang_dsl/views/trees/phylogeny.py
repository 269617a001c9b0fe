"""`view tree`: branch lengths to scale, with a scale bar."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.trees.rooted import Rooted, from_linkage, from_phylogeny, unrooted
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import counted
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import Panel
from clang_dsl.views.drawing.ticks import number, round_step
from clang_dsl.views.layout.text import SMALL_SIZE
from clang_dsl.views.style.appearance import Appearance
from clang_dsl.views.style.look import Look
from clang_dsl.views.trees.rooted import RootedTree
from clang_dsl.views.trees.unrooted import UnrootedTree

MIDPOINT = "midpoint"
SHORTEST_BAR = 40.0
ROUNDING = 1e-9


def draw(clustering: Clustering, look: Look, *, root: str | None = None) -> Panel:
    canvas, appearance = Canvas(clustering, look), Appearance(clustering, look)
    tree = _tree(clustering, root)
    depths = tree.depths()
    reach = float(depths.max())
    if root is None:
        picture = UnrootedTree(canvas, appearance, tree)
        span, notes = picture.span, picture.draw()
    else:
        rooted = RootedTree(canvas, appearance, tree)
        span = rooted.width
        notes = rooted.draw(depths / (reach or 1) * span, tree.lengths)
        notes.insert(0, "Rooted at the midpoint." if root == MIDPOINT else f"Rooted on {root}.")
    if reach:
        _draw_scale_bar(canvas, reach / span)
    if negative := int((tree.lengths < -ROUNDING * reach).sum()):
        notes.append(f"Drawn as 0: {counted(negative, 'negative branch length')}.")
    kind = "Unrooted" if root is None else "Rooted"
    return canvas.panel(f"{kind} tree of {appearance.subject()}.", *notes)


def order(clustering: Clustering, *, root: str | None = None) -> Ints:
    """From the top down, or clockwise around an unrooted tree."""
    return _tree(clustering, root).leaf_order()


def _tree(clustering: Clustering, root: str | None) -> Rooted:
    phylogeny, linkage = clustering.fit.phylogeny, clustering.fit.linkage
    if phylogeny is None:
        assert linkage is not None
        phylogeny = unrooted(from_linkage(linkage))
    if root is None:
        return _ladderized(from_phylogeny(phylogeny))
    if root == MIDPOINT:
        return _ladderized(from_phylogeny(phylogeny, "midpoint"))
    return _ladderized(from_phylogeny(phylogeny, clustering.dataset.row_of(root)))


def _ladderized(tree: Rooted) -> Rooted:
    """With the smaller subtree first at every fork."""
    sizes = tree.sizes().tolist()
    children = [sorted(nodes, key=sizes.__getitem__) for nodes in tree.children]
    preorder, waiting = [], [tree.root]
    while waiting:
        preorder.append(node := waiting.pop())
        waiting += reversed(children[node])
    return tree._replace(children=children, preorder=np.array(preorder))


def _draw_scale_bar(canvas: Canvas, per_point: float) -> None:
    length = round_step(SHORTEST_BAR * per_point)
    left, y = canvas.bounds.left, canvas.bounds.bottom - 16
    right, ink = left + length / per_point, canvas.theme.ink
    canvas.line([(left, y + 3), (left, y), (right, y), (right, y + 3)], ink, 1)
    distance = canvas.clustering.geometry.distance_for()
    unit = f" ({distance.name} distance)" if distance else ""
    canvas.text(right + 6, y + 1, number(length) + unit, size=SMALL_SIZE)
