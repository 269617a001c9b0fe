"""What every figure has, whether the view or Graphviz places its nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from clang_dsl.errors import counted
from clang_dsl.views.drawing.text import FONT
from clang_dsl.views.style.theme import theme_of

if TYPE_CHECKING:
    from clang_dsl.data.results.clustering import Clustering
    from clang_dsl.views.style.look import Look

PAGE_WIDTH = 1600.0  # no figure is wider, in points
MARGIN = 14.4
USUAL_HEIGHT = 750.0


def zoom_for(height: float) -> float:
    """How much larger titles must be in a tall figure, to survive its being shrunk to a page."""
    return round(min(max(height / USUAL_HEIGHT, 1), 1.7), 1)


def font_of(look: Look) -> str:
    """The graph's `fontname` is the font of the whole figure."""
    return look.graph.get("fontname") or FONT


def page_attributes(look: Look) -> dict[str, str | float]:
    """The paper, the margin, and the look of the title that the user's `label` gives."""
    theme = theme_of(look)
    attributes: dict[str, str | float] = {
        "bgcolor": theme.paper,
        "pad": MARGIN / 72,
        "fontname": font_of(look),
        "fontcolor": theme.ink,
        "outputorder": "edgesfirst",
    }
    if "label" in look.graph:
        attributes.update(labelloc="t", fontsize=16)
    return attributes


def caption(clustering: Clustering, *notes: str) -> str:
    """The notes that are not empty, and how many objects the view was not given."""
    hidden = clustering.hidden
    left_out = f"{counted(hidden, 'other object')} {'is' if hidden == 1 else 'are'} not shown."
    return " ".join(filter(None, [*notes, left_out if hidden else ""]))
