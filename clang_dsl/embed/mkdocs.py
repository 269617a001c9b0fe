"""The MkDocs plugin `cdot`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from mkdocs.config import base, config_options
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, get_plugin_logger

from clang_dsl.embed.cache import cached
from clang_dsl.embed.fences import fences, split_lines
from clang_dsl.embed.figures import BlockFigure
from clang_dsl.embed.html import figure_html
from clang_dsl.embed.options import LANGUAGE
from clang_dsl.errors import CdotError, Source
from clang_dsl.host import project_root

log = get_plugin_logger(LANGUAGE)
MARK = "CDOTFIGUREx{}x"  # stands for a figure until the Markdown has been converted


class Settings(base.Config):
    source = config_options.Type(bool, default=False)


class CdotPlugin(BasePlugin[Settings]):
    def __init__(self) -> None:
        self._figures: list[str] = []  # of the page being built
        self._inputs: set[Path] = set()
        self._watched: set[Path] = set()
        self._server: Any = None

    def on_startup(self, **_: Any) -> None:
        """MkDocs keeps a plugin that defines this hook across the builds of `mkdocs serve`."""

    def on_serve(self, server: Any, /, **_: Any) -> Any:
        self._server = server
        self._watch()
        return server

    def on_page_markdown(self, markdown: str, /, *, page: Any, config: Any, **_: Any) -> str:
        path = Path(page.file.abs_src_path or Path(config.docs_dir, page.file.src_uri))
        front_matter = max(0, page.file.content_string.count("\n") - markdown.count("\n"))
        source = Source(str(path), markdown, path.parent, 1 + front_matter)
        lines, self._figures = split_lines(markdown), []
        try:
            drawn = [(it, self._drawn(it.source)) for it in fences(source, any_indent=True)]
        except CdotError as error:
            raise PluginError(str(error)) from None
        for fence, figure in reversed(drawn):
            shown = []
            if fence.options.shows_source(self.config.source):
                shown = lines[fence.start : fence.end]
                shown[0] = shown[0].replace(fence.info, LANGUAGE)
            margin, mark = fence.margin, MARK.format(len(self._figures))
            shown.append(f"{margin}\n{margin}\n{margin}{mark}\n{margin}\n")
            lines[fence.start : fence.figure_end] = shown
            self._figures.append(figure_html(figure, fence.options, fence.start))
        return "".join(lines)

    def on_page_content(self, html: str, /, **_: Any) -> str:
        if not self._figures:
            return html
        mark = MARK.format(r"(\d+)")
        return re.sub(f"<p>{mark}</p>|{mark}", lambda it: self._figures[int(it[1] or it[2])], html)

    def _drawn(self, source: Source) -> BlockFigure:
        figure = cached(source, project_root(source.folder))
        for note in figure.notes:
            log.debug(note)
        # For a glob, watch the folders too, as a new file may match it.
        self._inputs.update(path.resolve() for path in figure.inputs)
        self._inputs.update(path.resolve().parent for path in figure.inputs if figure.patterns)
        self._watch()
        return figure

    def _watch(self) -> None:
        if self._server:
            for path in self._inputs - self._watched:
                self._server.watch(str(path))
            self._watched |= self._inputs
