"""How much room text takes, in points, and how to make it fit."""

from __future__ import annotations

from functools import cache

from clang_dsl.render.font import WIDTHS

FONT = "Arial"
TITLE_SIZE = 12.0  # of a cluster, a panel or an axis
TEXT_SIZE = 11.0  # names and legends
SMALL_SIZE = 10.0  # ticks and captions
LINE = 1.25  # the height of a line, in font sizes
ELLIPSIS = "…"

_ARIAL_LIKE = ("arial", "arimo", "liberation sans", "times")
_FIXED_PITCH = ("courier", "mono", "consol", "menlo")


def text_width(text: str, size: float = TEXT_SIZE, font: str = FONT, bold: bool = False) -> float:
    """The width of the longest line. For fonts other than Arial it is a generous estimate."""
    scale, least = _proportions(font)
    lines = text.split("\n")
    if least:
        ems = max(sum(max(WIDTHS[char], least) for char in line) for line in lines)
    else:
        ems = max(sum(map(WIDTHS.__getitem__, line)) for line in lines)
    return ems * size * scale * (1.08 if bold else 1)


def text_height(text: str, size: float = TEXT_SIZE) -> float:
    return (text.count("\n") + 1) * size * LINE


def elide(
    text: str,
    width: float,
    size: float = TEXT_SIZE,
    font: str = FONT,
    bold: bool = False,
    is_prose: bool = False,
) -> str:
    """One line that fits `width`.

    A list loses its last items. Other text loses its middle, as long names often differ at the end.
    Prose loses its end.
    """
    text = text.replace("\n", " ")
    if text_width(text, size, font, bold) <= width:
        return text
    commas = [at for at in range(min(len(text), 400)) if text.startswith(", ", at)]
    for comma in () if is_prose else reversed(commas):
        if text_width(listed := f"{text[:comma]}, {ELLIPSIS}", size, font, bold) <= width:
            if text_width(listed, size, font, bold) > width / 3:
                return listed
            break

    def shortened(kept: int) -> str:
        tail = 0 if is_prose else kept // 3
        return text[: kept - tail].rstrip() + ELLIPSIS + text[len(text) - tail :].lstrip()

    fits, too_many = 0, len(text)
    while too_many - fits > 1:
        middle = (fits + too_many) // 2
        if text_width(shortened(middle), size, font, bold) <= width:
            fits = middle
        else:
            too_many = middle
    if is_prose and (space := text.rfind(" ", fits * 2 // 3, fits + 1)) > 0:
        return text[:space].rstrip(",;:.") + ELLIPSIS
    return shortened(fits)


def wrap(
    text: str,
    width: float,
    size: float = TEXT_SIZE,
    font: str = FONT,
    bold: bool = False,
    most: int = 3,
) -> list[str]:
    """At most `most` lines that fit `width`, broken after a word; in a list, after a comma."""
    is_list = not text.endswith(".")
    lines: list[str] = []
    while len(lines) < most - 1:
        first = text.partition("\n")[0]
        end, room = 0, width
        while (
            end < len(first) and (room := room - text_width(first[end], size, font, bold)) >= -1e-6
        ):
            end += 1
        if end == len(text):
            break
        if end < len(first):
            breaks = is_list * (first.rfind(", ", 0, end + 1) + 1), first.rfind(" ", 0, end + 1)
            end = next((place for place in breaks if place > end // 3), max(end, 1))
        lines.append(text[:end])
        text = text[end:].removeprefix("\n").lstrip(" ")
    return [*lines, elide(text, width + 1e-6, size, font, bold)]


@cache
def _proportions(font: str) -> tuple[float, float]:
    """How much wider than Arial a font may be, and its narrowest character."""
    font = font.lower()
    weight = 1.08 if "bold" in font else 1.0
    if any(word in font for word in _FIXED_PITCH):
        return 1.0, 0.61
    return weight * (1.0 if font.startswith(_ARIAL_LIKE) else 1.18), 0.0
