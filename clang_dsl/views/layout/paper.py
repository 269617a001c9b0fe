"""The size of a page, and the room that a view has on it.

Views draw in units of their own, in which small text has size 10. With no size given a unit is a
point. Otherwise the whole drawing is scaled once, so that this text has the size asked for.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from clang_dsl.errors import CdotError
from clang_dsl.render.geometry import INCH
from clang_dsl.syntax.written import Settings
from clang_dsl.views.layout.text import SMALL_SIZE

PAGE_WIDTH = 1600.0  # no figure is wider, in points
MARGIN = 14.4
USUAL_HEIGHT = 750.0

MM = INCH / 25.4
UNITS = {"mm": MM, "cm": 10 * MM, "in": INCH, "pt": 1.0}
LENGTH = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*([a-z]*)\s*")
LONGEST = 200 * INCH  # PDF's limit
PRINT_TEXT = 7.0  # in points, up to the width of two columns
TWO_COLUMNS = 183 * MM
TEXT_SIZES = (4.0, 72.0)


class SettingError(CdotError):
    """A fault of a graph attribute. The interpreter knows where that was written."""

    def __init__(self, key: str, message: str, hints: Iterable[str] = ()) -> None:
        super().__init__(message, None, hints)
        self.key = key


def zoom_for(height: float) -> float:
    """How much to enlarge a tall figure's titles, so that they can be read once it is shrunk."""
    return round(min(max(height / USUAL_HEIGHT, 1), 1.7), 1)


@dataclass
class Extent:
    """The room along one direction, and how much of it the part that stretches may have."""

    limit: float = math.inf
    exact: bool = False  # whether the limit is to be filled
    granted: float = math.inf
    taken: float | None = None  # the most that the view got in this drawing

    def take(self, wish: float) -> float:
        length = self.granted if self.exact else min(wish, self.granted)
        self.taken = max(length, self.taken or 0)
        return length


@dataclass
class ViewRoom:
    """What a view may fill, in its own units. With no size given, it has no limits.

    A view asks `across` and `down` for the size of the one part that stretches, such as a plotting
    area, and draws its axes and names around that. The page measures the result, and has the view
    draw again until the whole fits.
    """

    is_set: bool = False  # whether a size was given, or the view is one of several panels
    horizontal: Extent = field(default_factory=Extent)
    vertical: Extent = field(default_factory=Extent)
    shares_clusters: bool = False  # with other panels, so that one legend describes them

    @property
    def width(self) -> float:
        """Of the whole view. It does not change from one drawing to the next."""
        return self.horizontal.limit

    @property
    def height(self) -> float:
        return self.vertical.limit

    def across(self, wish: float) -> float:
        """The width of the part that stretches: `wish`, unless a size makes it more or less."""
        return self.horizontal.take(wish)

    def down(self, wish: float) -> float:
        """The same for its height."""
        return self.vertical.take(wish)

    def font_size(self, wish: float) -> float:
        """On a page of a set size, all text has one size."""
        return SMALL_SIZE if self.is_set else wish


class Paper(NamedTuple):
    """The size that the user asked for, in points."""

    width: float | None = None
    height: float | None = None
    textsize: float = SMALL_SIZE
    exact: bool = True  # `size` gives only limits

    @property
    def scale(self) -> float:
        """Points per unit."""
        return self.textsize / SMALL_SIZE


def paper_of(graph: Settings) -> Paper | None:
    """What `width`, `height` and `textsize` ask for, or a `size` that has units."""
    width, height = (
        _length(key, graph[key]) if key in graph else None for key in ("width", "height")
    )
    text = _text_size(graph["textsize"]) if "textsize" in graph else None
    if width or height:
        return Paper(width, height, text or _usual_text(width))
    size = graph.get("size", "")
    if size and (text or any(map(str.isalpha, size))):
        within = paper_within(size)
        return within._replace(textsize=text or within.textsize)
    return Paper(textsize=text) if text else None


def paper_within(size: str) -> Paper:
    """Graphviz's `size`: the greatest width and height, in inches unless they have units."""
    across, _, down = size.rstrip("! ").partition(",")
    width, height = (_length("size", part, "in") for part in (across, down or across))
    return Paper(width, height, _usual_text(width), exact=False)


def _usual_text(width: float | None) -> float:
    """Journals ask for 7 pt. A wider figure is for a screen or a wall, and gets more."""
    return round(PRINT_TEXT * max((width or 0) / TWO_COLUMNS, 1))


def _text_size(text: str) -> float:
    size, (least, most) = _length("textsize", text, "pt"), TEXT_SIZES
    if not least <= size <= most:
        raise SettingError("textsize", f"textsize={text} is not between {least:g} and {most:g} pt")
    return size


def _length(name: str, text: str, default_unit: str = "") -> float:
    found = LENGTH.fullmatch(text.lower())
    unit = UNITS.get(found[2] or default_unit) if found else None
    if not (found and unit):
        example = {"textsize": "7", "size": '"89mm,120mm"'}.get(name, '"89mm"')
        hints = [f"give a number and mm, cm, in or pt: {name}={example}"]
        raise SettingError(name, f'{name}="{text}" is not a length', hints)
    if not 0 < (points := float(found[1]) * unit) <= LONGEST:
        raise SettingError(name, f'{name}="{text}" must be more than 0, and at most 200in')
    return points
