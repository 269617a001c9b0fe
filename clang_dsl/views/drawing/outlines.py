"""Rotated text, drawn as the outlines of its glyphs, because Graphviz cannot turn a label."""

from __future__ import annotations

import unicodedata
from functools import cache

import numpy as np

from clang_dsl.views.drawing.text import arimo, glyph_of, text_width

HALF_CAPITAL = 0.35  # from the baseline to the middle of a line, in font sizes
CHORD = 0.07  # curves become straight pieces about this long, in font sizes


def can_outline(text: str) -> bool:
    """Whether the bundled font has every character, and they run from left to right."""
    return all(
        glyph_of(char) and unicodedata.bidirectional(char) not in ("R", "AL") for char in text
    )


def can_turn(text: str) -> bool:
    """Whether it is still legible with the characters that have no outline stacked upright."""
    return all(can_outline(char) or unicodedata.east_asian_width(char) in "WF" for char in text)


def outline(text: str) -> np.ndarray:
    """The corners, as complex numbers, of one polygon that spells `text` from 0 at a size of 1.

    Its contours are joined by strokes that enclose nothing, so that holes stay open.
    """
    starts = np.cumsum([0, *(text_width(char, 1) for char in text)])
    glyphs = [start + _glyph(char) for start, char in zip(starts, text, strict=False)]
    return _joined([glyph for glyph in glyphs if len(glyph)]) - HALF_CAPITAL * 1j


def _joined(loops: list[np.ndarray]) -> np.ndarray:
    """Around each closed loop in turn, and back the same way."""
    way_back = [loop[:1] for loop in loops[-2::-1]]
    return np.concatenate([np.zeros(0, complex), *loops, *way_back])


@cache
def _glyph(char: str) -> np.ndarray:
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
    font.draw_glyph(glyph_of(char), pen, None)
    return _joined([np.array(contour) / font.face.upem for contour in contours])
