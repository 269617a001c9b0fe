"""The Sphinx extension, with the `cdot` directive."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from clang_dsl import __version__
from clang_dsl.embed.cache import cached
from clang_dsl.embed.fences import fences, split_lines
from clang_dsl.embed.html import SCRIPT, STATIC, STYLES, picture_html
from clang_dsl.embed.options import LANGUAGE, Options, options_from, settings_in
from clang_dsl.errors import CdotError, Source, Span, at
from clang_dsl.host import Host, project_root
from clang_dsl.messages import Table

logger = logging.getLogger(__name__)


class picture(nodes.General, nodes.Element):
    """A figure whose format is not yet known: one doctree serves every builder."""


@dataclass
class PageOutcome:
    has_failed: bool = False
    cautions: list[str] = field(default_factory=list)


class CdotDirective(SphinxDirective):
    """Its argument is a script's file, or the options of a Markdown fence."""

    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar[dict[str, Any]] = dict.fromkeys(Options._fields, directives.unchanged)

    def run(self) -> list[nodes.Node]:
        page = self._page()
        try:
            with at(Span(page, 0, len(page.text))):
                return self._nodes(page)
        except CdotError as error:
            logger.error(str(error))
            _outcomes(self.env)[self.env.docname].has_failed = True
            self.env.note_reread()  # so that the next build fails too
            return []

    def _page(self) -> Source:
        name, line = self.get_source_info()
        is_file = os.path.isfile(name)  # a docstring is not
        folder = Path(name if is_file else self.env.doc2path(self.env.docname)).absolute().parent
        # MyST counts the content's offset from the directive, and docutils from the file.
        is_myst = type(self.state).__module__.startswith("myst_parser")
        if self.content:
            line += self.content_offset + 1 - (0 if is_myst else self.lineno)
        return Source(name, "\n".join(self.content), folder, line)

    def _nodes(self, page: Source) -> list[nodes.Node]:
        argument = self.arguments[0] if self.arguments else ""
        options = options_from({**self.options, **(settings_in(argument) if page.text else {})})
        root, source = project_root(page.folder), page
        if not page.text:
            if not argument:
                raise CdotError("the cdot directive needs a script, or a script's file")
            is_from_top = argument.startswith("/")  # as everywhere in Sphinx
            path = Path(self.env.srcdir, argument[1:]) if is_from_top else page.folder / argument
            source = Host(root=root).read_script(path)
            self.env.note_dependency(str(path))
        figure = cached(source, root)
        _outcomes(self.env)[self.env.docname].cautions += figure.cautions_at(source)
        for path in figure.inputs:
            self.env.note_dependency(str(path))
        if figure.patterns:
            self.env.note_reread()  # a glob may gain a file

        place = self.env.docname, self.env.new_serialno(LANGUAGE)
        node = picture(script=source, root=root, options=options, alt=figure.description)
        shown = nodes.figure("", node, classes=[LANGUAGE])
        # A floating figure shrinks to its picture, so a share of the page must be the figure's.
        if options.align in ("left", "right") and options.width.endswith("%"):
            shown["width"] = options.width
            node["options"] = options._replace(width="100%")
        node["html"] = picture_html(figure, node["options"], place)
        if options.caption:
            shown += nodes.caption(options.caption, options.caption)
        if options.align:
            shown["align"] = options.align
        if options.name:
            self.options["name"] = options.name
            self.set_source_info(shown)
            self.add_name(shown)
        tables = (nodes.container("", _table(it), classes=["cdot-scroll"]) for it in figure.tables)
        found: list[nodes.Node] = [shown, *tables]
        if options.shows_source(self.config.cdot_source):
            found.insert(0, nodes.literal_block(source.text, source.text, language=LANGUAGE))
        return found


def _table(table: Table) -> nodes.table:
    def row(cells: Sequence[str]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", nodes.paragraph(cell, cell)) for cell in cells))

    columns = [nodes.colspec(colwidth=1) for _ in table.header]
    body = nodes.tbody("", *map(row, table.cells() or [[""] * len(columns)]))
    group = nodes.tgroup("", *columns, nodes.thead("", row(table.header)), body, cols=len(columns))
    title = nodes.title(table.title, table.title)
    return nodes.table("", title, group, classes=["colwidths-auto"], support_smartquotes=False)


def _resolve_pictures(app: Any, doctree: nodes.document, _: str) -> None:
    for node in list(doctree.findall(picture)):
        alt = node["options"].alt or node["alt"]
        if app.builder.format == "html":
            node.replace_self(nodes.raw("", node["html"], format="html"))
        elif app.builder.format == "latex":
            node.replace_self(nodes.raw("", _latex(node, Path(app.outdir)), format="latex"))
        else:
            node.replace_self(nodes.paragraph(alt, f"[{alt}]"))


def _latex(node: picture, folder: Path) -> str:
    figure = cached(node["script"], node["root"], "pdf")
    name = f"cdot-{figure.fingerprint}.pdf"
    Host().write(folder / name, figure.picture)
    size = ""
    if found := re.fullmatch(r"([\d.]+)(\D+)", node["options"].width):
        amount, unit = float(found[1]), found[2]
        lengths = {"%": rf"{amount / 100:g}\linewidth", "px": rf"{amount:g}\sphinxpxdimen"}
        size = f"[width={lengths.get(unit, found[0])}]"
    return rf"\sphinxincludegraphics{size}{{{name}}}"


def _outcomes(env: Any) -> defaultdict[str, PageOutcome]:
    """By page. They live in the environment, to cross parallel builds and reach later ones."""
    return vars(env).setdefault("cdot_outcomes", defaultdict(PageOutcome))


def _forget_outcome(app: Any, env: Any, page: str) -> None:
    _outcomes(env).pop(page, None)


def _merge_outcomes(app: Any, env: Any, pages: Sequence[str], other: Any) -> None:
    _outcomes(env).update({page: _outcomes(other)[page] for page in pages})


def _report_outcomes(app: Any, env: Any) -> None:
    for _, outcome in sorted(_outcomes(env).items()):
        for caution in outcome.cautions:
            logger.info(caution)  # a warning would fail a strict build
        if outcome.has_failed:
            app.statuscode = 1


def _add_static_files(app: Any) -> None:
    if app.builder.format == "html":
        app.config.html_static_path = [*app.config.html_static_path, str(STATIC)]
        app.add_css_file(STYLES)
        app.add_js_file(SCRIPT)


def _take_fences(app: Any, config: Any) -> None:
    """In MyST, a plain ```cdot fence is the directive too."""
    if "myst_fence_as_directive" in config:
        config.myst_fence_as_directive = {*config.myst_fence_as_directive, LANGUAGE}


def _prepare_fences(app: Any, page: str, texts: list[str]) -> None:
    """Respell Pandoc's braces, and blank what `cdot doc` wrote, or its figure would show twice."""
    if str(app.env.doc2path(page)).endswith(".rst"):
        return
    lines = split_lines(texts[0])
    with suppress(CdotError):  # the directive reports a bad block
        for fence in fences(Source("", texts[0])):
            if fence.info.startswith("{"):
                respelled = f"{LANGUAGE} {fence.info}"
                lines[fence.start] = lines[fence.start].replace(fence.info, respelled)
            kept = fence.figure_end - fence.end
            lines[fence.end : fence.figure_end] = [f"{fence.margin}\n"] * kept
    texts[0] = "".join(lines)


def setup(app: Any) -> dict[str, Any]:
    app.add_config_value("cdot_source", False, "env")
    app.add_node(picture)
    app.add_directive(LANGUAGE, CdotDirective)
    app.connect("config-inited", _take_fences)
    app.connect("builder-inited", _add_static_files)
    app.connect("source-read", _prepare_fences)
    app.connect("env-purge-doc", _forget_outcome)
    app.connect("env-merge-info", _merge_outcomes)
    app.connect("env-updated", _report_outcomes)
    app.connect("doctree-resolved", _resolve_pictures)
    parallel = {"parallel_read_safe": True, "parallel_write_safe": True}
    return {"version": __version__, "env_version": 1, **parallel}
