"""The MkDocs plugin `cdot`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from markdown import Extension  # type: ignore[import-untyped]
from mkdocs.config import base, config_options
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import File

from clang_dsl.embed.cache import cached
from clang_dsl.embed.fences import fences, split_lines
from clang_dsl.embed.figures import BlockFigure
from clang_dsl.embed.html import SCRIPT, STATIC, STYLES, figure_html
from clang_dsl.embed.options import LANGUAGE
from clang_dsl.errors import CdotError, Source
from clang_dsl.host import project_root

log = get_plugin_logger(LANGUAGE)
MARK = "CDOTFIGUREx{}x"  # stands for a figure until the Markdown has been converted


class Settings(base.Config):
    source = config_options.Type(bool, default=False)


class CdotPlugin(BasePlugin[Settings]):
    def __init__(self) -> None:
        self._page = Source("<page>", "")  # the one being built
        self._blocks: dict[str, Source] = {}  # its own, by their text
        self._site_blocks: dict[str, Source] = {}
        self._names: set[str] = set()
        self._figures: list[str] = []
        self._inputs: set[Path] = set()
        self._watched: set[Path] = set()
        self._server: Any = None

    def on_startup(self, **_: Any) -> None:
        """MkDocs keeps a plugin that defines this hook across the builds of `mkdocs serve`."""

    def on_serve(self, server: Any, /, **_: Any) -> Any:
        self._server = server
        self._watch()
        return server

    def on_config(self, config: Any, /) -> None:
        self._figures, self._site_blocks = [], {}
        config.markdown_extensions.append(_Extension(self._marked, self._filled))
        config.extra_css.insert(0, f"assets/{STYLES}")
        config.extra_javascript.append(f"assets/{SCRIPT}")

    def on_files(self, files: Any, /, *, config: Any) -> None:
        for name in (STYLES, SCRIPT):
            files.append(File.generated(config, f"assets/{name}", abs_src_path=str(STATIC / name)))

    def on_page_markdown(self, markdown: str, /, *, page: Any, config: Any, **_: Any) -> None:
        """Note where each block is, as snippets will move the lines."""
        path = Path(page.file.abs_src_path or Path(config.docs_dir, page.file.src_uri))
        front_matter = max(0, page.file.content_string.count("\n") - markdown.count("\n"))
        self._page = Source(str(path), markdown, path.parent, 1 + front_matter)
        with _failing_the_build():
            found = list(fences(self._page, anywhere=True))
        self._blocks = {it.source.text: it.source for it in reversed(found)}
        self._site_blocks |= self._blocks
        self._names = set()

    def on_page_content(self, html: str, /, *, page: Any, **_: Any) -> None:
        page.present_anchor_ids = {*(page.present_anchor_ids or ()), *self._names}
        self._blocks = self._site_blocks  # for excerpts, which a blog converts between pages

    def _marked(self, lines: list[str]) -> list[str]:
        """The Markdown with a mark in the place of each block."""
        text = "\n".join(lines)
        page = Source(f"{self._page.name} (with its snippets)", text, self._page.folder)
        with _failing_the_build():
            found = list(fences(page, anywhere=True))
            figures = [self._drawn(self._blocks.get(it.source.text, it.source)) for it in found]
        lines = split_lines(text)
        for fence, figure in reversed(list(zip(found, figures, strict=True))):
            shown = []
            if fence.options.shows_source(self.config.source):
                shown = lines[fence.start : fence.end]
                shown[0] = shown[0].replace(fence.info, LANGUAGE)
            margin, mark = fence.margin, MARK.format(len(self._figures))
            shown.append(f"{margin}\n{margin}\n{margin}{mark}\n{margin}\n")
            lines[fence.start : fence.figure_end] = shown
            self._figures.append(figure_html(figure, fence.options, len(self._figures)))
            self._names.add(fence.options.name)
        return "".join(lines).split("\n")

    def _filled(self, html: str) -> str:
        mark = MARK.format(r"(\d+)")
        return re.sub(f"<p>{mark}</p>|{mark}", lambda it: self._figures[int(it[1] or it[2])], html)

    def _drawn(self, source: Source) -> BlockFigure:
        figure = cached(source, project_root(source.folder))
        for caution in figure.cautions_at(source):
            log.info(caution)  # a warning would fail a strict build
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


class _Extension(Extension):
    """Takes blocks after snippets are included (32), and before fences become code (25)."""

    def __init__(self, before: Callable[[list[str]], list[str]], after: Callable[[str], str]):
        super().__init__()
        self._before, self._after = SimpleNamespace(run=before), SimpleNamespace(run=after)

    def extendMarkdown(self, md: Any) -> None:
        md.preprocessors.register(self._before, LANGUAGE, 31)
        md.postprocessors.register(self._after, LANGUAGE, 1)


@contextmanager
def _failing_the_build() -> Iterator[None]:
    try:
        yield
    except CdotError as error:
        raise PluginError(str(error)) from None
