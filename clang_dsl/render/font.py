"""The bundled font, by which all text is measured."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import fontpkg_arimo

ARIMO = fontpkg_arimo.ROOT / "files" / "Arimo[wght].ttf"
STAND_IN = Path(__file__).with_name("fonts")
#: The machine's own fonts stay, for other typefaces and scripts. Hinting would change widths.
#: The stand-in is a last resort, in no language and of no slant that is asked for: Pango's own
#: box for a missing CJK character is up to four times too wide.
#: tests/render/make_stand_in_font.py makes it.
FONTCONFIG = """<fontconfig>
  <dir>{arimo}</dir>
  <dir>{stand_in}</dir>
  <match target="scan">
    <test name="family"><string>cdot stand-in</string></test>
    <edit name="lang"><langset><string>zxx</string></langset></edit>
    <edit name="slant"><int>1000</int></edit>
  </match>
  <match>
    <test name="family" qual="first"><string>Arial</string></test>
    <edit name="family" mode="prepend" binding="strong"><string>Arimo</string></edit>
  </match>
  <include ignore_missing="yes">{usual}</include>
  <cachedir prefix="xdg">fontconfig</cachedir>
  <match target="font">
    <test name="family"><string>Arimo</string></test>
    <edit name="hinting"><bool>false</bool></edit>
    <edit name="hintstyle"><const>hintnone</const></edit>
  </match>
</fontconfig>
"""


class _Widths(dict[str, float]):
    def __missing__(self, char: str) -> float:
        if unicodedata.category(char) in ("Mn", "Me", "Cf"):
            width = 0.0
        elif unicodedata.east_asian_width(char) in "WF":
            width = 1.25 if unicodedata.category(char) == "So" else 1.0  # emoji, or CJK
        else:
            width = advances().get(char, 0.75)
        self[char] = width
        return width


WIDTHS = _Widths()  # of each character, in font sizes


@cache
def arimo() -> Any:
    """The bundled font, which has Arial's widths."""
    from uharfbuzz import Blob, Face, Font

    return Font(Face(Blob(ARIMO.read_bytes())))


@cache
def advances() -> dict[str, float]:
    """The width of each character that the font has, in font sizes."""
    from clang_dsl.user_cache import derived  # plain DOT measures no text

    def measured() -> dict[str, float]:
        font = arimo()
        glyphs = {chr(code): font.get_nominal_glyph(code) for code in font.face.unicodes}
        return {char: font.get_glyph_h_advance(it) / font.face.upem for char, it in glyphs.items()}

    return derived("widths", ARIMO.read_bytes(), measured)


@contextmanager
def font_environment() -> Iterator[dict[str, str]]:
    """The variables that make a child Graphviz measure and draw Arial with the bundled font."""

    def escaped(path: object) -> str:
        return str(path).replace("&", "&amp;").replace("<", "&lt;")

    usual = os.environ.get("FONTCONFIG_FILE") or "fonts.conf"
    places = {"arimo": ARIMO.parent, "stand_in": STAND_IN, "usual": usual}
    rules = FONTCONFIG.format_map({name: escaped(path) for name, path in places.items()})
    with NamedTemporaryFile(prefix="cdot-fonts-", suffix=".conf", buffering=0) as file:
        file.write(os.fsencode(rules))
        yield {"FONTCONFIG_FILE": file.name}
