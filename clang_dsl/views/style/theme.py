"""The colours of a figure, on a light or a dark page. Colours are written `#rrggbb`."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from clang_dsl.views.layout.text import FONT
from clang_dsl.views.style.look import Look

MARKERS = ("circle", "square", "triangle", "diamond", "invtriangle", "pentagon", "hexagon")
COLOURS_PER_MARKER = 6
#: For the categories of a column, so that none is taken for a cluster. They are Paul Tol's muted,
#: light and dark colours, with darker and lighter ones in turn.
CATEGORIES = tuple(
    "#332288 #ddcc77 #cc6677 #44aa99 #882255 #88ccee #117733 #ffaabb #aa4499 #bbcc33 "
    "#663333 #ee8866 #225555 #77aadd #999933 #ccddaa #222255 #eedd88 #666633 #cceeff".split()
)


class Theme(NamedTuple):
    name: str
    paper: str
    ink: str  # titles and names
    muted: str  # tick labels, captions
    rule: str  # axes, branches, edges
    grid: str
    grey: str  # cluster 0, and missing values
    palette: tuple[str, ...]

    def colour(self, slot: int | None) -> str:
        """The colour of a palette slot, counted from 0. None or a negative slot is grey."""
        return self.grey if slot is None or slot < 0 else self.palette[slot % len(self.palette)]

    def category(self, place: int) -> str:
        colour = CATEGORIES[place % len(CATEGORIES)]
        is_lost = self.name == "dark" and lightness(colour) < 0.35
        return mix(colour, "#ffffff", 0.25) if is_lost else colour

    def tint(self, colour: str, strength: float) -> str:
        """An opaque wash of `colour` on the paper: 0.08 for a box, 0.25 behind text."""
        return mix(self.paper, colour, strength)

    def legible(self, colour: str) -> str:
        """`colour`, darkened or lightened until text in it can be read on the paper."""
        start, paper = lightness(colour), lightness(self.paper)
        lacking = 0.5 - abs(start - paper)
        if lacking <= 0 or not as_hex(colour):
            return colour
        if paper > 0.5:
            return mix(colour, "#000000", min(lacking / max(start, 0.1), 1))
        return mix(colour, "#ffffff", min(lacking / max(1 - start, 0.1), 1))


# The first six are Okabe and Ito's. The rest were picked to lie far from those before them, in
# normal vision and with protanopia and deuteranopia as Machado et al. (2009) simulate them.
LIGHT = Theme(
    name="light",
    paper="#ffffff",
    ink="#1f2328",
    muted="#57606a",
    rule="#6e7781",
    grid="#e9ecef",
    grey="#b0b0b0",
    palette=tuple(
        "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #302898 #780040 #80b870 #8878f0 "
        "#685000 #e0d018 #905078 #30d0d8 #004868 #b83040 #f8b8c8 #007048 #6840a8 #78e080".split()
    ),
)
DARK = Theme(
    name="dark",
    paper="#14181d",
    ink="#e8ecf1",
    muted="#a5afba",
    rule="#8b949e",
    grid="#282e36",
    grey="#70757b",
    palette=tuple(
        "#2f8fd6 #e69f00 #13b487 #bb63a7 #8ac9f2 #ec691d #6053e3 #c00b60 #9ccb8a #afa5fe "
        "#926c00 #ece02c #8d517d #30e8f0 #3f859b #ef5e68 #f8b8c8 #2f8f57 #9b61ec #80f088".split()
    ),
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}


def theme_of(look: Look) -> Theme:
    """The user's theme, on the user's `bgcolor`. A dark `bgcolor` alone picks the dark theme."""
    theme = THEMES[look.theme]
    if paper := as_hex(look.graph.get("bgcolor", "")):
        if "theme" not in look.graph and lightness(paper) < 0.35:
            theme = DARK
        theme = theme._replace(paper=paper)
    if "fontcolor" in look.graph:
        theme = theme._replace(ink=look.graph["fontcolor"], muted=look.graph["fontcolor"])
    return theme


def font_of(look: Look) -> str:
    """The graph's `fontname` is the font of the whole figure."""
    return look.graph.get("fontname") or FONT


def marker(slot: int | None) -> str:
    """The Graphviz shape for a palette slot. It changes where colours start to look alike."""
    return MARKERS[max(slot or 0, 0) // COLOURS_PER_MARKER % len(MARKERS)]


def channels(colour: str) -> list[int]:
    """A colour that only Graphviz knows, such as `/blues9/3`, counts as a middle grey."""
    return list(bytes.fromhex((as_hex(colour) or "#808080")[1:]))


def mix(start: str, end: str, share: float) -> str:
    pairs = zip(channels(start), channels(end), strict=True)
    return "#" + bytes(round(a + share * (b - a)) for a, b in pairs).hex()


def translucent(colour: str, opacity: float) -> str:
    return "#" + bytes([*channels(colour), round(255 * opacity)]).hex()


def lightness(colour: str) -> float:
    """0 for black, 1 for white."""
    red, green, blue = channels(colour)
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def text_on(fill: str) -> str:
    """The colour for text that lies on `fill`."""
    return LIGHT.ink if lightness(fill) > 0.55 else LIGHT.paper


@lru_cache(maxsize=1024)
def as_hex(colour: str) -> str | None:
    """`#rrggbb` for a hexadecimal colour, a web colour's name, or a grey such as `gray40`."""
    if re.fullmatch("#[0-9a-fA-F]{3}", colour):
        return "#" + "".join(2 * digit for digit in colour[1:])
    if grey := re.fullmatch(r"gr[ae]y(100|\d\d?)", colour):
        return "#" + 3 * f"{round(2.55 * int(grey[1])):02x}"
    if not colour.isalpha():
        return colour[:7] if re.fullmatch("#[0-9a-fA-F]{6}(..)?", colour) else None
    from prompt_toolkit.styles.named_colors import NAMED_COLORS

    return {name.lower(): value for name, value in NAMED_COLORS.items()}.get(colour.lower())
