"""Rotated text, drawn as the outlines of its glyphs, because Graphviz cannot turn a label."""

from __future__ import annotations

import unicodedata
from functools import cache
from itertools import accumulate, chain

from clang_dsl.render.font import WIDTHS, advances, arimo
from clang_dsl.render.geometry import Point
from clang_dsl.render.items import ANCHORS
from clang_dsl.render.scene import Text

HALF_CAPITAL = 0.35  # from the baseline to the middle of a line, in font sizes
CHORD = 0.07  # curves become straight pieces about this long, in font sizes


def can_outline(text: str) -> bool:
    """Whether the bundled font has every character, and they run from left to right."""
    return all(
        char in advances() and unicodedata.bidirectional(char) not in ("R", "AL") for char in text
    )


def can_turn(text: str) -> bool:
    """Whether it is still legible with the characters that have no outline stacked upright."""
    return all(can_outline(char) or unicodedata.east_asian_width(char) in "WF" for char in text)


def polygons(text: Text) -> list[list[Point]]:
    """One for each glyph of a line of text, in its place and at its angle."""
    along = 1j ** (text.angle / 90)
    origin, scale = complex(*text.at) - along * ANCHORS[text.anchor] * text.width, along * text.size
    starts = accumulate((WIDTHS[char] for char in text.text), initial=-HALF_CAPITAL * 1j)
    glyphs = (
        [origin + scale * (start + z) for z in _glyph(char)]
        for start, char in zip(starts, text.text, strict=False)
    )
    return [[(z.real, z.imag) for z in glyph] for glyph in glyphs if glyph]


def _joined(loops: list[list[complex]]) -> list[complex]:
    """One path that goes around each closed loop in turn, and then back through their starts.

    The strokes between them enclose nothing, so holes stay open.
    """
    return [*chain(*loops), *(loop[0] for loop in loops[-2::-1])]


@cache
def _glyph(char: str) -> list[complex]:
    from uharfbuzz import DrawFuncs

    font, pen = arimo(), DrawFuncs()
    contours: list[list[complex]] = []

    def curve(control_x: float, control_y: float, x: float, y: float, _: None) -> None:
        a, b, c = contours[-1][-1], complex(control_x, control_y), complex(x, y)
        pieces = 1 + int(abs(c - a) / font.face.upem / CHORD)
        shares = [(piece + 1) / pieces for piece in range(pieces)]
        contours[-1] += [(1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c for t in shares]

    pen.set_move_to_func(lambda x, y, _: contours.append([complex(x, y)]))
    pen.set_line_to_func(lambda x, y, _: contours[-1].append(complex(x, y)))
    pen.set_quadratic_to_func(curve)
    font.draw_glyph(font.get_nominal_glyph(ord(char)), pen, None)
    return _joined([[z / font.face.upem for z in contour] for contour in contours])
