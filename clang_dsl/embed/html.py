"""A figure and its reports as HTML."""

from __future__ import annotations

import hashlib
from html import escape
from pathlib import Path

from clang_dsl.embed.figures import BlockFigure
from clang_dsl.embed.options import Options
from clang_dsl.messages import Table
from clang_dsl.render.svg import inlined

STATIC = Path(__file__).with_name("static")
STYLES, SCRIPT = "cdot-figures.css", "cdot-figures.js"


def static_html(*, with_script: bool = True) -> str:
    """The styles and the script, for a page that cannot link to them."""
    styles, script = ((STATIC / name).read_text("utf-8") for name in (STYLES, SCRIPT))
    return f"<style>{styles}</style>" + f"<script>{script}</script>" * with_script


def picture_html(figure: BlockFigure, options: Options, place: object) -> str:
    """`place` tells this figure from any other on the page, such as its file and line."""
    prefix = "cdot-" + hashlib.sha256(repr(place).encode()).hexdigest()[:8]
    return inlined(figure.picture, prefix, options.alt or figure.description, options.width)


def figure_html(figure: BlockFigure, options: Options, place: object) -> str:
    caption = f"<figcaption>{escape(options.caption)}</figcaption>" if options.caption else ""
    name = f' id="{escape(options.name)}"' if options.name else ""
    align = f' style="text-align:{options.align}"' if options.align else ""
    picture = picture_html(figure, options, place)
    shown = f'<figure class="cdot"{name}{align}>{picture}{caption}</figure>'
    return "\n".join([shown, *map(table_html, figure.tables)])


def table_html(table: Table) -> str:
    sides = ["right" if numeric else "left" for numeric in table.numeric()]
    # Many themes style only their own tables, and bare cells would run together.
    styles = [f"text-align:{side};padding:.25em .7em" for side in sides]

    def row(tag: str, cells: list[str]) -> str:
        pairs = zip(styles, map(escape, cells), strict=True)
        return "".join(f'<{tag} style="{style}">{cell}</{tag}>' for style, cell in pairs)

    body = "".join(f"<tr>{row('td', cells)}</tr>" for cells in table.cells())
    head = f"<thead><tr>{row('th', list(table.header))}</tr></thead>"
    caption = f'<caption style="caption-side:top">{escape(table.title)}</caption>'
    whole = f'<table class="cdot-report">{caption}{head}<tbody>{body}</tbody></table>'
    return f'<div class="cdot-scroll">{whole}</div>'
