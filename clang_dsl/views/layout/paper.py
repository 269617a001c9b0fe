"""The size of a page."""

from __future__ import annotations

PAGE_WIDTH = 1600.0  # no figure is wider, in points
MARGIN = 14.4
USUAL_HEIGHT = 750.0


def zoom_for(height: float) -> float:
    """How much to enlarge a tall figure's titles, so that they can be read once it is shrunk."""
    return round(min(max(height / USUAL_HEIGHT, 1), 1.7), 1)
