"""Rotated text, drawn as the outlines of its glyphs, because Graphviz cannot turn a label."""

from __future__ import annotations

import cmath
import math
import unicodedata
from functools import cache

from clang_dsl.views.parts.text import arimo, glyph_name

HALF_CAPITAL = 0.35  # from the baseline to the middle of a line, in font sizes


def can_outline(text: str) -> bool:
    """Whether the bundled font has every character, and they run from left to right."""
    return (text.isascii() and text.isprintable()) or all(
        glyph_name(char) and unicodedata.bidirectional(char) not in ("R", "AL") for char in text
    )


def outline(char: str, start: complex, size: float, degrees: float) -> list[complex]:
    """A glyph as one closed Bézier path. The middle of its line begins at `start`."""
    turn = size * cmath.rect(1, math.radians(degrees))
    return [start + turn * (point - HALF_CAPITAL * 1j) for point in _glyph(char)]


@cache
def _glyph(char: str) -> list[complex]:
    """All contours as one path, joined by strokes that enclose nothing, so that holes stay open."""
    from fontTools.pens.basePen import BasePen

    path: list[complex] = []

    class Pen(BasePen):
        def _moveTo(self, point: tuple[float, float]) -> None:
            self.start = complex(*point)
            if path:
                self._lineTo(point)
            else:
                path.append(self.start)

        def _lineTo(self, point: tuple[float, float]) -> None:
            path.extend([path[-1], complex(*point), complex(*point)])

        def _curveToOne(self, *points: tuple[float, float]) -> None:
            path.extend(complex(*point) for point in points)

        def _closePath(self) -> None:
            for point in (self.start, path[0]):
                if path[-1] != point:
                    self._lineTo((point.real, point.imag))

    glyphs = arimo().getGlyphSet()
    glyphs[glyph_name(char)].draw(Pen(glyphs))
    return [point / arimo()["head"].unitsPerEm for point in path]
