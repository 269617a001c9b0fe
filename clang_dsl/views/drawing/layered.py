"""A figure that Graphviz lays out, and whether it fits a page."""

from __future__ import annotations

from collections.abc import Sequence

from clang_dsl.render.geometry import Box
from clang_dsl.render.scene import Scene
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import GraphPanel, Panel, caption_notes
from clang_dsl.views.layout.paper import PAGE_WIDTH
from clang_dsl.views.style.appearance import Appearance, Key
from clang_dsl.views.style.inherited import drop_cramped_size

GAPS = {"nodesep": 0.31, "ranksep": 0.47}
ASPECT = 1.3
UPWARD = "#e5232f"  # the colour of what runs against the layers
NARROW = 900.0  # up to this length a figure may have any shape


def panel(
    appearance: Appearance,
    graph: Scene,
    description: str,
    notes: Sequence[str],
    keys: Sequence[Key] = (),
) -> GraphPanel:
    graph = graph._replace(attributes={**GAPS, **graph.attributes})
    return GraphPanel(graph, description, caption_notes(appearance.clustering, notes), keys)


def laid_out(appearance: Appearance, panel: GraphPanel) -> Panel:
    """It has Graphviz run once for each graph, however often it is called."""
    from clang_dsl.views.sheet.settled import settled

    return settled(panel, Canvas(appearance.clustering, appearance.look))


def overflow(drawn: Box) -> float:
    """Above 1, the figure is too large for a page, or is a strip."""
    shorter, longer = sorted((drawn.width, drawn.height))
    return max(drawn.width / PAGE_WIDTH, drawn.height / (ASPECT * PAGE_WIDTH)) * (
        1.5 if longer > max(NARROW, 3 * shorter) else 1
    )


def fits(appearance: Appearance, panel: GraphPanel, most_overflow: float = 1) -> bool:
    """Whether the graph is within the size that was asked for, or else within a page."""
    room, drawn = appearance.look.room, laid_out(appearance, panel).bounds
    if room.is_set and (
        drawn.width > room.across(room.width) or drawn.height > room.down(room.height)
    ):
        return False
    return overflow(drawn) <= most_overflow


def accepted(appearance: Appearance, panel: GraphPanel) -> GraphPanel:
    """The panel, once it is chosen: the input's `size` stays only if it suits it."""
    if appearance.look.is_inherited("size"):
        drawn = laid_out(appearance, panel).bounds
        drop_cramped_size(appearance.clustering, appearance.look, drawn.width, drawn.height)
    return panel
