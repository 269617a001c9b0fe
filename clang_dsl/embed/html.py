"""A figure and its reports as HTML."""

from __future__ import annotations

import hashlib
from html import escape

from clang_dsl.embed.figures import BlockFigure
from clang_dsl.embed.options import Options
from clang_dsl.embed.svg import inlined
from clang_dsl.messages import Table


def picture_html(figure: BlockFigure, options: Options, place: object) -> str:
    """`place` tells this figure from any other on the page, such as its file and line."""
    prefix = "cdot-" + hashlib.sha256(repr(place).encode()).hexdigest()[:8]
    return inlined(figure.picture, prefix, options.alt or figure.description, options.width)


def figure_html(figure: BlockFigure, options: Options, place: object) -> str:
    caption = f"<figcaption>{escape(options.caption)}</figcaption>" if options.caption else ""
    picture = f'<figure class="cdot">{picture_html(figure, options, place)}{caption}</figure>'
    return "\n".join([picture, *map(_table_html, figure.tables)])


def _table_html(table: Table) -> str:
    sides = ["right" if numeric else "left" for numeric in table.numeric()]
    # Many themes style only their own tables, and bare cells would run together.
    styles = [f"text-align:{side};padding:.25em .7em" for side in sides]

    def row(tag: str, cells: list[str]) -> str:
        pairs = zip(styles, map(escape, cells), strict=True)
        return "".join(f'<{tag} style="{style}">{cell}</{tag}>' for style, cell in pairs)

    body = "".join(f"<tr>{row('td', cells)}</tr>" for cells in table.cells())
    head = f"<thead><tr>{row('th', list(table.header))}</tr></thead>"
    caption = f'<caption style="caption-side:top">{escape(table.title)}</caption>'
    return f'<table class="cdot-report">{caption}{head}<tbody>{body}</tbody></table>'
