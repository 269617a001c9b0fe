"""The bundled font, by which all text is measured."""

from __future__ import annotations

import unicodedata
from functools import cache
from typing import Any


class _Widths(dict[str, float]):
    def __missing__(self, char: str) -> float:
        if unicodedata.category(char) in ("Mn", "Me", "Cf"):
            width = 0.0
        elif unicodedata.east_asian_width(char) in "WF":
            width = 1.25 if unicodedata.category(char) == "So" else 1.0  # emoji, or CJK
        elif glyph := glyph_of(char):
            width = arimo().get_glyph_h_advance(glyph) / arimo().face.upem
        else:
            width = 0.75
        self[char] = width
        return width


WIDTHS = _Widths()  # of each character, in font sizes


@cache
def arimo() -> Any:
    """The bundled font, which has Arial's widths."""
    import fontpkg_arimo
    from uharfbuzz import Blob, Face, Font

    return Font(Face(Blob((fontpkg_arimo.ROOT / "files" / "Arimo[wght].ttf").read_bytes())))


def glyph_of(char: str) -> int | None:
    return arimo().get_nominal_glyph(ord(char))
