"""One result as HTML. What can be read without a script is written here, and the rest is data."""

from __future__ import annotations

import base64
import gzip
from collections.abc import Sequence
from pathlib import PurePath

from clang_dsl.data.labels import as_read
from clang_dsl.errors import counted, listing
from clang_dsl.interpreter import outputs
from clang_dsl.interpreter.commands.given_tree import with_leaves_as_one
from clang_dsl.interpreter.pictures import drawn, without_internal_names
from clang_dsl.interpreter.state import State, nothing_clustered
from clang_dsl.interpreter.viewer import clusters, objects, places
from clang_dsl.interpreter.viewer.markup import SafeHtml, joined, tag
from clang_dsl.render.svg import inlined, serialised

LARGEST_FILE = 9_500_000  # bytes; a mail server takes ten million
LONGEST_STATEMENT = 20_000  # characters; a longer one is a graph or a table written out
LONGEST_TITLE = 120


class Article:
    """The figure is drawn at once. The rest may need every object's silhouette, which takes time.

    `number` keeps its ids apart from those of other figures on the page.
    """

    def __init__(
        self, state: State, *, adapts: bool, columns: Sequence[str] | None = None, number: int = 0
    ) -> None:
        unsafe: list[str] = []
        root = drawn(state, adapts=adapts, on_unsafe=unsafe.append)
        if unsafe:
            state.host.say(f"a page has only web and mail links, so not {listing(unsafe, 1)}")
        self._drawn_state, self._state = state, with_leaves_as_one(state)
        self._columns = columns
        if columns is not None and not self._state.is_clustered:
            raise nothing_clustered()
        self._laid_out = places.laid_out(root, self._drawn_state)
        svg = serialised(without_internal_names(root, state))
        self._picture = SafeHtml(inlined(svg, f"figure{number}", outputs.description_of(state), ""))

    @property
    def title(self) -> str:
        state = self._state
        if label := " ".join(as_read(state.written.attributes.get("label", "")).split()):
            return label[:LONGEST_TITLE]
        source = state.loaded and state.loaded.values["source"]
        name = source.content if source and source.form in ("path", "sample") else ""
        name = PurePath(name).name or state.written.name
        if state.is_clustered:
            return f"Clusters in {name}" if name else "Clusters"
        return name or "Graph"

    def figure_only(self) -> SafeHtml:
        return self._html(tag("p.muted", "Measuring the clusters…"), SafeHtml())

    def whole(self) -> tuple[SafeHtml, str]:
        """The article, and a note of the data that it holds."""
        state, cards, scores = self._state, SafeHtml(), SafeHtml()
        if state.is_clustered:
            known = clusters.described(self._drawn_state)
            found = places.Places(self._drawn_state, self._laid_out)
            table = objects.ObjectTable(state, self._columns, found.drawn)
            cards, scores = clusters.cards(state, known, table), clusters.scores(state)
            located = found.packed(table.rows, table.allowed) | {"clusters": known}
            rest = len(self._html(cards, scores).encode(errors="replace"))
            room = (LARGEST_FILE - rest) * 3 / 4  # base64 takes a third more
            packed, holds = table.packed(room - len(_zipped(located)))
        else:
            located = places.of_nodes(self._laid_out)
            packed, holds = objects.table_of_nodes(self._laid_out)
        data = base64.b64encode(_zipped(located | packed)).decode()
        footer = tag(
            "footer", f"Made with cdot. This page holds {holds.contents} {holds.limits}".strip()
        )
        ending = joined(footer, tag("script.data", SafeHtml(data), type="application/gzip"))
        note = f"the report holds {holds.contents} {holds.limits}".rstrip(". ")
        return self._html(cards, scores, ending, holds.sample), note + holds.advice

    def _html(
        self, cards: SafeHtml, scores: SafeHtml, ending: str = "", sample: str = ""
    ) -> SafeHtml:
        state = self._state
        cautions = state.current.clustering.cautions if state.is_clustered else ()
        side = tag("aside", tag("section.why", hidden="", aria_live="polite"), cards)
        script = tag("section.script", tag("h2", "Script"), tag("pre", self._script(), tabindex=0))
        return tag(
            "article",
            tag("header", tag("div", tag("h1", self.title), tag("p.muted", self._subtitle()))),
            *(tag("p.caution", tag("b", "Caution: "), it.sentence) for it in cautions),
            tag("p.notice", sample) if sample else "",
            tag("div.explore", tag("div.stage", self._picture), side if state.is_clustered else ""),
            tag("noscript", tag("p.notice", "Open this file in a browser to search the objects.")),
            tag("div.about", script, scores),
            ending,
        )

    def _subtitle(self) -> str:
        state = self._state
        if not state.is_clustered:
            return counted(len(self._laid_out.nodes), "node")
        labels, method = state.current.labels(), state.current.clustering.method
        found = counted(len(set(labels.tolist()) - {0}), "cluster")
        parts = [f"{counted(len(labels), 'object')} in {found}", method.title]
        return " · ".join(filter(None, parts))

    def _script(self) -> str:
        return "\n".join(map(self._statement, self._state.script))

    def _statement(self, text: str) -> str:
        """Data that is written in the script must not bring back what `columns=` leaves out."""
        is_data = text.startswith(("data", "join", "let")) and "\n" in text
        if (is_data and self._columns is not None) or len(text) > LONGEST_STATEMENT:
            return f"{text.splitlines()[0][:LONGEST_TITLE]} …  // the rest is left out"
        return text


def _zipped(content: object) -> bytes:
    return gzip.compress(objects.as_json(content), 5, mtime=0)
