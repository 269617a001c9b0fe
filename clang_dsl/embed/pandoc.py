"""`cdot-pandoc`: a JSON filter for Pandoc and Quarto."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from clang_dsl.embed.cache import cached
from clang_dsl.embed.fences import CLOSING, OPENING, Fence, fences
from clang_dsl.embed.figures import BlockFigure
from clang_dsl.embed.html import figure_html
from clang_dsl.embed.options import LANGUAGE, Options, options_from
from clang_dsl.errors import CdotError, Source, Span
from clang_dsl.host import Host, project_root
from clang_dsl.messages import Table

Element = dict[str, Any]
HTML = ("html", "html4", "html5", "chunkedhtml", "revealjs", "slidy", "s5", "dzslides")
PDF = ("latex", "beamer", "context", "pdf")
FOLDER = Path("cdot-figures")  # for the formats that need a picture as a file
NO_ATTRIBUTES: list[Any] = ["", [], []]


def main() -> None:
    if sys.argv[1:] == ["--lua"]:
        print(Path(__file__).with_suffix(".lua"))
        return
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit('usage: pandoc --lua-filter "$(cdot-pandoc --lua)" PAGE.md')
    document = json.load(sys.stdin.buffer)
    try:
        _Filter(document, sys.argv[1]).run()
    except CdotError as error:
        sys.exit(str(error))
    json.dump(document, sys.stdout)


class _Filter:
    def __init__(self, document: Element, format: str) -> None:
        self.document = document
        self.format = format
        self.count = 0
        names = [it["c"] for it in document["meta"].pop("cdot-pages", {"c": []})["c"]]
        pages = [Path(name) for name in names if os.path.isfile(name)]
        self.page = Source(str(pages[0]), "", pages[0].parent) if pages else Source("<block>", "")
        is_markdown = (".md", ".markdown", ".qmd", ".rmd")
        # Pandoc drops a block's line, and some readers its options; the page still has both.
        self.fences = [
            fence
            for page in pages
            if page.suffix.lower() in is_markdown
            for fence in fences(Host().read_script(page))
        ]

    def run(self) -> None:
        self.document["blocks"] = self._walk(self.document["blocks"])
        for fence in self.fences:
            raise CdotError(
                "Pandoc's own Markdown did not read this as a block",
                Span(fence.source, 0, 0),
                ['run with -f commonmark_x, or open it as ```{.cdot caption="…"}'],
            )

    def _walk(self, tree: Any) -> Any:
        if isinstance(tree, dict):
            return {key: self._walk(value) for key, value in tree.items()}
        if not isinstance(tree, list):
            return tree
        walked: list[Any] = []
        for item in _without_kept_figures(tree):
            block = self._block(item) if isinstance(item, dict) else None
            walked += self._elements(*block) if block else [self._walk(item)]
        return walked

    def _block(self, element: Element) -> tuple[Source, Options] | None:
        kind, content = element.get("t"), element.get("c", [])
        if kind == "CodeBlock" and LANGUAGE in content[0][1]:
            if fence := self._claim(content[1], with_info=False):
                return fence.source, fence.options
            settings = {name: value for name, value in content[0][2] if name != "data-pos"}
            return self.page._replace(text=content[1]), options_from(settings)
        # Pandoc's own Markdown takes a fence with bare options for inline code.
        if kind in ("Para", "Plain") and [inline["t"] for inline in content] == ["Code"]:
            text = content[0]["c"][1]
            if fence := self._claim(text, with_info=True):
                return fence.source, fence.options
            if text.startswith(tuple(f"{LANGUAGE} {name}=" for name in Options._fields)):
                hints = ['run with --lua-filter "$(cdot-pandoc --lua)", which can read the page']
                raise CdotError(f"Pandoc has joined the lines of: {text[:60]}", hints=hints)
        return None

    def _claim(self, text: str, *, with_info: bool) -> Fence | None:
        for fence in self.fences:
            if f"{fence.info * with_info} {fence.source.text}".split() == text.split():
                self.fences.remove(fence)
                return fence
        return None

    def _elements(self, source: Source, options: Options) -> Iterator[Element]:
        if options.source:
            yield _element("CodeBlock", ["", [LANGUAGE], []], source.text.rstrip())
        root = project_root(source.folder)
        if self.format in HTML:
            self.count += 1
            yield _element(
                "RawBlock", "html", figure_html(cached(source, root), options, self.count)
            )
            return
        suffix = "pdf" if self.format in PDF else "png"
        figure = cached(source, root, suffix)
        path = FOLDER / f"{figure.fingerprint}.{suffix}"
        Host().write(path, figure.picture)
        yield self._image(figure, options, path)
        yield from map(_table, figure.tables)

    def _image(self, figure: BlockFigure, options: Options, path: Path) -> Element:
        attributes = ["", [], [["width", options.width]] if options.width else []]
        has_figures = self.document["pandoc-api-version"] >= [1, 23]
        if options.caption and not has_figures:  # Pandoc 2 marks a figure by its title
            image = _element("Image", attributes, _text(options.caption), [path.as_posix(), "fig:"])
            return {"t": "Para", "c": [image]}
        alt = _text(options.alt or figure.description)
        shown = {"t": "Para", "c": [_element("Image", attributes, alt, [path.as_posix(), ""])]}
        if not options.caption:
            return shown
        return _element("Figure", NO_ATTRIBUTES, [None, _plain(options.caption)], [shown])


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
