"""Has a view draw again and again, until it fills the room that it has."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from clang_dsl.data.results.clustering import Clustering
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.drawing.panel import GraphPanel, Panel
from clang_dsl.views.layout.paper import Extent, ViewRoom
from clang_dsl.views.sheet.grid import Cells
from clang_dsl.views.sheet.settled import settled
from clang_dsl.views.style.look import Look

LEAST = 45.0  # a plot that is narrower or lower shows nothing
FIRST_SHARE = 0.8
CLOSE = 1.5  # a gap that is not worth another drawing
ROUNDING = 0.05


class Part(NamedTuple):
    """A view that is still to be drawn. `draw` reads the look's room."""

    draw: Callable[[], Panel | GraphPanel]
    clustering: Clustering  # as it is shown
    whole: Clustering
    look: Look
    view: str
    cells: Cells = Cells(range(1), range(1))
    letter: str = ""


class Fitting:
    """One part's latest drawing, and the room that it was drawn for."""

    def __init__(self, part: Part, width: Extent, height: Extent, shares_clusters: bool) -> None:
        self.part = part
        for extent in (width, height):
            extent.granted = max(FIRST_SHARE * extent.limit, LEAST)
        self.room = ViewRoom(True, width, height, shares_clusters)
        self.panel = self._drawn()

    def canvas(self) -> Canvas:
        return Canvas(self.part.clustering, self.part.look, places_legends=True)

    def adjust(self, width: float, height: float, urgency: int) -> bool:
        """Draw again if this size, which the last drawing took, is not the room's. Says if it did.

        With any `urgency` the view only shrinks, and ever faster, which ends all swinging.
        """
        pairs = (self.room.horizontal, width), (self.room.vertical, height)
        if changed := [extent for extent, drawn in pairs if _regrant(extent, drawn, urgency)]:
            self.panel = self._drawn()
        return bool(changed)

    def _drawn(self) -> Panel:
        part, room = self.part, self.room
        room.horizontal.taken = room.vertical.taken = None
        part.look.room = room
        panel = part.draw()
        if isinstance(panel, GraphPanel):
            return settled(panel, Canvas(part.clustering, part.look))
        return panel


def _regrant(extent: Extent, drawn: float, urgency: int) -> bool:
    spare, taken = extent.limit - drawn, extent.taken
    if taken is None or math.isinf(spare):
        return False
    if spare < -ROUNDING:
        wanted = taken + spare - 2**urgency / 4
    elif urgency or spare < CLOSE or (taken < extent.granted and not extent.exact):
        return False
    else:
        wanted = taken + spare - 0.25
    extent.granted = max(min(wanted, extent.limit), LEAST)
    return abs(extent.granted - taken) > ROUNDING
