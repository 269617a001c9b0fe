"""Writes clang_dsl/render/fonts/stand-in.ttf. It needs fontTools.

The font draws an empty box, as wide as cdot measures it, for each CJK character and emoji.
It is thin and wide, so that fontconfig prefers any real font to it.
"""

import unicodedata
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable

ADVANCES = {".notdef": 1000, "ideograph": 1000, "emoji": 1250}


def box():
    pen = TTGlyphPen(None)
    outer = [(100, -50), (100, 750), (900, 750), (900, -50)]
    inner = [(150, 0), (850, 0), (850, 700), (150, 700)]
    for first, *others in (outer, inner):
        pen.moveTo(first)
        for corner in others:
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def characters():
    table = CmapSubtable.newSubtable(13)  # many characters to one glyph
    table.platformID, table.platEncID, table.language = 3, 10, 0
    table.cmap = {
        ord(char): "emoji" if unicodedata.category(char) == "So" else "ideograph"
        for char in map(chr, range(0x30000))
        if unicodedata.east_asian_width(char) in "WF"
        and unicodedata.category(char) not in ("Cn", "Mn")
    }
    cmap = newTable("cmap")
    cmap.tableVersion, cmap.tables = 0, [table]
    return cmap


if __name__ == "__main__":
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(ADVANCES))
    font.font["cmap"] = characters()
    font.setupGlyf({name: box() for name in ADVANCES})
    font.setupHorizontalMetrics({name: (advance, 100) for name, advance in ADVANCES.items()})
    font.setupHorizontalHeader(ascent=905, descent=-212)
    font.setupNameTable({"familyName": "cdot stand-in", "styleName": "Thin"})
    font.setupOS2(usWeightClass=100, usWidthClass=9, usWinAscent=905, usWinDescent=212, fsType=0)
    font.setupPost()
    font.save(Path(__file__).parents[2] / "clang_dsl/render/fonts/stand-in.ttf")
