"""Fuzzy memberships as the wedges or stripes of a node."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.render.scene import Node

LEAST_SHARE = 0.03  # a thinner wedge cannot be seen
SHARED_STYLES = {
    **dict.fromkeys(("circle", "ellipse", "oval", "doublecircle"), "wedged"),
    **dict.fromkeys(("box", "rect", "rectangle", "square"), "striped"),
}


def shared_fill(memberships: Floats, colour_of: Callable[[int], str]) -> str | None:
    """A Graphviz colour list for one object, largest share first; None if one colour will do.

    `colour_of` takes a cluster's number.
    """
    order = np.argsort(-memberships, kind="stable")
    order = order[: max(np.count_nonzero(memberships >= LEAST_SHARE), 1)]
    if len(order) < 2:
        return None
    # Rounded down, because shares that add up to more than 1 draw a warning.
    shares = np.floor(1000 * memberships[order] / memberships[order].sum()) / 1000
    parts = [f"{colour_of(int(k) + 1)};{share:g}" for k, share in zip(order, shares, strict=True)]
    return ":".join(parts).rpartition(";")[0]


def fitted_fill(node: Node) -> Node:
    """Graphviz can only wedge a round node and stripe a square one, and styling may have changed
    the shape or the colour since the view chose."""
    style, fill = node.attributes.get("style"), str(node.attributes.get("fillcolor"))
    if style not in ("wedged", "striped") and ";" not in fill:
        return node
    fitting = SHARED_STYLES.get(str(node.attributes.get("shape")))
    if fitting and ";" in fill and style in ("wedged", "striped", "filled"):
        changes = {"style": fitting}
    else:
        plain = "filled" if style in ("wedged", "striped") else style or "filled"
        changes = {"style": str(plain), "fillcolor": fill.partition(";")[0]}
    return Node(node.name, {**node.attributes, **changes})
