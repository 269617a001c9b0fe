"""One result as HTML. What can be read without a script is written here, and the rest is data."""

from __future__ import annotations

import base64
import gzip
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.data.labels import as_read
from clang_dsl.errors import CdotError, counted, listing
from clang_dsl.interpreter import outputs
from clang_dsl.interpreter.commands.objects import dataset_of
from clang_dsl.interpreter.pictures import drawn, without_internal_names
from clang_dsl.interpreter.plan import AutoChoice
from clang_dsl.interpreter.state import State, nothing_clustered
from clang_dsl.interpreter.viewer import clusters, objects, places
from clang_dsl.interpreter.viewer.markup import SafeHtml, joined, tag
from clang_dsl.interpreter.viewer.subjects import Subject, subjects_of
from clang_dsl.render.svg import inlined, serialised

LARGEST_FILE = 9_500_000  # bytes; a mail server takes ten million
ATTEMPTS = 3
LONGEST_STATEMENT = 20_000  # characters; a longer one is a graph or a table written out
LONGEST_TITLE = 120
#: A statement up to where its block or list starts.
BEFORE_DATA = re.compile(r'(?:data|join|let\b[^=]*=)\s*(?=\[)|(?:data|join|let)\b.*?(?=""")', re.S)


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
        self._state, self._columns = state, columns
        self._subjects = [] if state.is_plain else subjects_of(state)
        if columns is not None and not self._subjects:
            raise nothing_clustered()
        self._laid_out = places.laid_out(root, state)
        root = without_internal_names(root, state)
        if columns is not None:  # a tooltip may hold a label that is cut short, or not drawn
            for link in root.iter("a"):
                link.attrib.pop("xlink:title", None)
        svg = serialised(root)
        self._picture = SafeHtml(inlined(svg, f"figure{number}", outputs.description_of(state), ""))

    @property
    def title(self) -> str:
        state = self._state
        if label := " ".join(as_read(state.written.attributes.get("label", "")).split()):
            return label[:LONGEST_TITLE]
        source = state.loaded and state.loaded.values["source"]
        name = source.content if source and source.form in ("path", "sample") else ""
        name = PurePath(name).name or state.written.name
        if self._subjects:
            return f"Clusters in {name}" if name else "Clusters"
        return name or "Graph"

    def figure_only(self) -> SafeHtml:
        return self._html([tag("p.muted", "Measuring the clusters…")])

    def whole(self) -> tuple[SafeHtml, str]:
        """The article, and a note of the data that it holds."""
        if not self._subjects:
            table, holds = objects.table_of_nodes(self._laid_out)
            return self._with_data(
                _zipped([table | places.of_nodes(self._laid_out)]), [holds], [], []
            )
        found = places.found_in(self._state, self._laid_out)
        tables, contents, cards, scores = [], [], [], []
        for subject, columns in zip(self._subjects, self._columns_of_each(), strict=True):
            known, located = (
                clusters.described(subject),
                places.Places(found, subject.state.current),
            )
            tables.append(own := objects.ObjectTable(subject.state, columns, located.drawn))
            cards.append(clusters.cards(subject, known, own))
            scores.append(clusters.scores(subject))
            about = {"clusters": known, "letters": subject.letters}
            contents.append(about | located.packed(own.rows, own.allowed))
        rest = len(self._html(cards, scores).encode(errors="replace"))
        most = (LARGEST_FILE - rest) * 3 / 4  # base64 takes a third more
        room = most - len(_zipped(contents))
        for _ in range(ATTEMPTS):  # the columns' sizes are only estimates
            packed, holdings = zip(*(it.packed(room / len(tables)) for it in tables), strict=True)
            data = _zipped([own | table for own, table in zip(contents, packed, strict=True)])
            if len(data) <= most or self._columns is not None:
                break
            room -= 2 * (len(data) - most)
        return self._with_data(data, holdings, cards, scores)

    def _columns_of_each(self) -> list[Sequence[str] | None]:
        """Where panels show different data, a name need only be in some of it."""
        if self._columns is None:
            return [None] * len(self._subjects)
        each: list[Any] = [[] for _ in self._subjects]
        for name in self._columns:
            errors = []
            for own, subject in zip(each, self._subjects, strict=True):
                try:
                    own.append(objects.checked_column(subject.state, name))
                except CdotError as error:
                    errors.append(error)
            if len(errors) == len(each):
                raise errors[0]
        return each

    def _with_data(
        self,
        zipped: bytes,
        holdings: Sequence[objects.Holdings],
        cards: Sequence[str],
        scores: Sequence[str],
    ) -> tuple[SafeHtml, str]:
        held = " It also holds ".join(dict.fromkeys(it.sentences for it in holdings))
        data = SafeHtml(base64.b64encode(zipped).decode())
        ending = joined(
            tag("footer", f"Made with cdot. This page holds {held}"),
            tag("script.data", data, type="application/gzip"),
        )
        samples = dict.fromkeys(it.sample for it in holdings if it.sample)
        has_choice = self._columns is None and any(it.has_columns for it in holdings)
        advice = ' To choose the columns: save "FILE.html" columns=[…]' * has_choice
        note = f"the report holds {held}{advice}".removesuffix(".")
        return self._html(cards, scores, ending, list(samples)), note

    def _html(
        self,
        cards: Sequence[str],
        scores: Sequence[str] = (),
        ending: str = "",
        notices: Sequence[str] = (),
    ) -> SafeHtml:
        side = tag("aside", tag("section.why", hidden="", aria_live="polite"), *cards)
        script = tag("section.script", tag("h2", "Script"), tag("pre", self._script(), tabindex=0))
        return tag(
            "article",
            tag("header", tag("div", tag("h1", self.title), tag("p.muted", self._subtitle()))),
            *(
                tag("p.caution", tag("b", "Caution: "), self._lead(subject), caution.sentence)
                for subject in self._subjects
                for caution in subject.clustering.cautions
            ),
            *(tag("p.notice", it) for it in notices),
            tag("div.explore", tag("div.stage", self._picture), side if self._subjects else ""),
            tag("noscript", tag("p.notice", "Open this file in a browser to search the objects.")),
            tag("div.about", script, *scores),
            ending,
        )

    def _lead(self, subject: Subject) -> str:
        return f"({', '.join(subject.letters)}) " if len(self._subjects) > 1 else ""

    def _subtitle(self) -> str:
        return " · ".join(
            f"{self._lead(it)}{counted(dataset_of(it.state).n, 'object')} in "
            + counted(len(set(it.state.current.labels().tolist()) - {0}), "cluster")
            for it in self._subjects
        ) or counted(len(self._laid_out.nodes), "node")

    def _script(self) -> str:
        lines = list(map(self._statement, self._state.script))
        choices = [it for it in self._state.host.events if isinstance(it, AutoChoice)]
        autos = [at for at, it in enumerate(lines) if it.split()[:2] == ["cluster", "auto"]]
        if len(choices) == len(autos):  # or some are another graph's
            for at, choice in zip(autos, choices, strict=True):
                lines[at] += "".join(f"\n//   {step.span.text}" for step in choice.steps)
        return "\n".join(lines)

    def _statement(self, text: str) -> str:
        """Data that is written in the script must not bring back what `columns=` leaves out."""
        if self._columns is not None:
            is_dot = re.split(r"\W", text, maxsplit=1)[0] not in COMMANDS
            if start := BEFORE_DATA.match(text):
                return f"{start[0]}…  // the rest is left out"
            if is_dot and ("[" in text or not self._state.loaded):
                return "// the graph is left out"
        if len(text) > LONGEST_STATEMENT:
            return f"{text.splitlines()[0][:LONGEST_TITLE]} …  // the rest is left out"
        return text


def _zipped(content: object) -> bytes:
    return gzip.compress(objects.as_json(content), 5, mtime=0)
