"""`cdot-pandoc`: a JSON filter for Pandoc and Quarto."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from clang_dsl.embed.cache import cached
from clang_dsl.embed.fences import CLOSING, OPENING, Fence, fences
from clang_dsl.embed.figures import INLINE, BlockFigure
from clang_dsl.embed.html import figure_html, picture_html, static_html, table_html
from clang_dsl.embed.options import LANGUAGE, Options, options_from
from clang_dsl.errors import CdotError, Source, Span
from clang_dsl.host import Host, ending_cleanly, project_root, resolved
from clang_dsl.messages import Table

Element = dict[str, Any]
HTML = ("html", "html4", "html5", "chunkedhtml", "revealjs", "slidy", "s5", "dzslides")
PDF = ("latex", "beamer", "context", "pdf")
FOLDER = Path("cdot-figures")  # for the formats that need a picture as a file
MISREAD = rf'"Str", "c": "(?:```+|~~~+){LANGUAGE}'  # a fence that has become text, in JSON
NO_ATTRIBUTES: list[Any] = ["", [], []]


def main() -> None:
    if sys.argv[1:] == ["--lua"]:
        print(Path(__file__).with_suffix(".lua"))
        return
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit('usage: pandoc --lua-filter "$(cdot-pandoc --lua)" PAGE.md')
    document = json.load(sys.stdin.buffer)
    try:
        with ending_cleanly():
            _Filter(document, sys.argv[1]).run()
    except CdotError as error:
        sys.exit(str(error))
    json.dump(document, sys.stdout)


class _Filter:
    def __init__(self, document: Element, format: str) -> None:
        self.document = document
        self.format = format
        self.count = 0
        self.is_quarto = bool(document["meta"].pop("cdot-quarto", None))
        names = [it["c"] for it in document["meta"].pop("cdot-pages", {"c": []})["c"]]
        pages = [Path(name) for name in names if os.path.isfile(name)]
        self.page = Source(str(pages[0]), "", pages[0].parent) if pages else Source("<block>", "")
        is_markdown = (".md", ".markdown", ".qmd", ".rmd")
        # Pandoc drops a block's line, and some readers its options; the page still has both.
        self.fences = [
            fence
            for page in pages
            if page.suffix.lower() in is_markdown
            for fence in fences(Host().read_script(page), anywhere=True)
        ]

    def run(self) -> None:
        blocks = self.document["blocks"] = self._walk(self.document["blocks"])
        # A fence may also be missing because it is meant for another format.
        if self.fences and re.search(MISREAD, json.dumps(blocks)):
            raise CdotError(
                "Pandoc's own Markdown did not read this as a block",
                Span(max(self.fences, key=_may_be_misread).source, 0, 0),
                ['run with -f commonmark_x, or open it as ```{.cdot caption="…"}'],
            )
        if self.count:
            blocks.append(_element("RawBlock", "html", static_html()))

    def _walk(self, tree: Any) -> Any:
        if isinstance(tree, dict):
            return {key: self._walk(value) for key, value in tree.items()}
        if not isinstance(tree, list):
            return tree
        walked: list[Any] = []
        for item in _without_kept_figures(tree):
            kind = item.get("t") if isinstance(item, dict) else None
            if kind == "CodeBlock" and LANGUAGE in item["c"][0][1]:
                walked += self._elements(*self._block(*item["c"]))
            elif kind in ("Para", "Plain"):
                walked += self._paragraph(item)
            else:
                walked.append(self._walk(item))
        return walked

    def _block(self, attributes: list[Any], text: str) -> tuple[Source, Options]:
        if fence := self._claim(text, with_info=False):
            return fence.source, fence.options
        settings = {name: value for name, value in attributes[2] if name != "data-pos"}
        return self.page._replace(text=text), options_from({"name": attributes[0], **settings})

    def _paragraph(self, paragraph: Element) -> Iterator[Element]:
        """Pandoc's own Markdown takes a fence with bare options for inline code."""
        inlines: list[Element] = []
        for inline in paragraph["c"]:
            text = inline["c"][1] if inline["t"] == "Code" else ""
            if text and (fence := self._claim(text, with_info=True)):
                yield from _unless_empty(paragraph, inlines)
                yield from self._elements(fence.source, fence.options)
                inlines = []
                continue
            has_options = text.startswith(tuple(f"{LANGUAGE} {it}=" for it in Options._fields))
            if has_options and (not inlines or inlines[-1]["t"] == "SoftBreak"):
                hints = ['run with --lua-filter "$(cdot-pandoc --lua)", which can read the page']
                raise CdotError(f"Pandoc has joined the lines of: {text[:60]}", hints=hints)
            inlines.append(self._walk(inline))
        yield from _unless_empty(paragraph, inlines)

    def _claim(self, text: str, *, with_info: bool) -> Fence | None:
        for fence in self.fences:
            if f"{fence.info * with_info} {fence.source.text}".split() == text.split():
                self.fences.remove(fence)
                return fence
        return None

    def _elements(self, source: Source, options: Options) -> Iterator[Element]:
        if options.source:
            yield _element("CodeBlock", ["", [LANGUAGE], []], source.text.rstrip())
        format = INLINE if self.format in HTML else "pdf" if self.format in PDF else "png"
        figure = cached(source, project_root(source.folder), format)
        for caution in figure.cautions_at(source):
            print(caution, file=sys.stderr)
        self.count += format == INLINE
        if self.is_quarto and options.name.startswith("fig-"):
            yield from self._for_quarto(figure, options, format)
        elif format == INLINE:
            yield _element("RawBlock", "html", figure_html(figure, options, self.count))
        else:
            yield self._image(figure, options, format)
            yield from map(_table, figure.tables)

    def _for_quarto(self, figure: BlockFigure, options: Options, format: str) -> list[Element]:
        """pandoc.lua makes this a figure that Quarto numbers, and `@fig-x` refers to."""
        if format == INLINE:
            shown = _element("RawBlock", "html", picture_html(figure, options, self.count))
            tables = [_element("RawBlock", "html", table_html(it)) for it in figure.tables]
        else:
            shown = self._image(figure, options._replace(caption="", name=""), format)
            tables = list(map(_table, figure.tables))
        attributes = [options.name, ["cdot-float"], _settings(options._replace(width=""))]
        return [_element("Div", attributes, [shown, *_plain(options.caption)]), *tables]

    def _image(self, figure: BlockFigure, options: Options, suffix: str) -> Element:
        path = FOLDER / f"{figure.fingerprint}.{suffix}"
        if resolved(path) != resolved(Path()) / path:  # a pull request could plant the link
            raise CdotError(f"{path} leads through a symbolic link", hints=[f"delete {FOLDER}"])
        Host().write(path, figure.picture)
        is_figure = options.caption and self.document["pandoc-api-version"] >= [1, 23]
        attributes = ["" if is_figure else options.name, [], _settings(options)]
        if options.caption and not is_figure:  # Pandoc 2 marks a figure by its title
            image = _element("Image", attributes, _text(options.caption), [path.as_posix(), "fig:"])
            return {"t": "Para", "c": [image]}
        alt = _text(options.alt or figure.description)
        shown = {"t": "Para", "c": [_element("Image", attributes, alt, [path.as_posix(), ""])]}
        if not is_figure:
            return shown
        return _element("Figure", [options.name, [], []], [None, _plain(options.caption)], [shown])


def _settings(options: Options) -> list[list[str]]:
    return [it for it in (["width", options.width], ["fig-align", options.align]) if it[1]]


def _may_be_misread(fence: Fence) -> bool:
    return fence.info != LANGUAGE and not fence.info.startswith("{")


def _unless_empty(paragraph: Element, inlines: list[Element]) -> list[Element]:
    is_empty = all(it["t"] in ("SoftBreak", "Space") for it in inlines)
    return [] if is_empty and paragraph["c"] else [{**paragraph, "c": inlines}]


def _without_kept_figures(items: list[Any]) -> list[Any]:
    """Drop what `cdot doc` wrote after each block, or its figure would show twice."""
    kept: list[Any] = []
    start = None
    for item in items:
        is_raw = isinstance(item, dict) and item.get("t") == "RawBlock"
        mark = item["c"][1].strip() if is_raw else ""
        if mark.startswith(OPENING):
            start = len(kept)
        kept.append(item)
        if mark == CLOSING and start is not None:
            kept, start = kept[:start], None
    return kept


def _element(kind: str, *content: Any) -> Element:
    return {"t": kind, "c": list(content)}


def _text(text: str) -> list[Element]:
    return [{"t": "Str", "c": text}]


def _plain(text: str) -> list[Element]:
    return [{"t": "Plain", "c": _text(text)}]


def _table(table: Table) -> Element:
    def row(cells: Sequence[str]) -> list[Any]:
        return [
            NO_ATTRIBUTES,
            [[NO_ATTRIBUTES, {"t": "AlignDefault"}, 1, 1, _plain(it)] for it in cells],
        ]

    sides = ["AlignRight" if numeric else "AlignLeft" for numeric in table.numeric()]
    return _element(
        "Table",
        NO_ATTRIBUTES,
        [None, _plain(table.title)],
        [[{"t": side}, {"t": "ColWidthDefault"}] for side in sides],
        [NO_ATTRIBUTES, [row(table.header)]],
        [[NO_ATTRIBUTES, 0, [], [row(cells) for cells in table.cells()]]],
        [NO_ATTRIBUTES, []],
    )
