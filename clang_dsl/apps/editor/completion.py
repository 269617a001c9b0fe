"""What may be typed at a cursor, for the REPL and the language server."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from clang_dsl.apps.editor.cursor import (
    Cursor,
    OpenCommand,
    attribute_owner,
    find_cursor,
    read_call,
)
from clang_dsl.catalog.attributes import ATTRIBUTES
from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.commands.cluster import LIKE
from clang_dsl.catalog.commands.looks import VIEW
from clang_dsl.catalog.commands.save import SAVE, SAVED_COLUMNS
from clang_dsl.catalog.data import SAMPLES
from clang_dsl.catalog.data_formats import DATA_SUFFIXES, suffix_of
from clang_dsl.catalog.entries import Option, Type
from clang_dsl.catalog.functions import FUNCTIONS, NAMES, OF_CLUSTERING
from clang_dsl.host import locate
from clang_dsl.syntax.lexing.lexer import KEYWORDS
from clang_dsl.syntax.values import quoted
from clang_dsl.syntax.written import object_id

if TYPE_CHECKING:
    from clang_dsl.data.dataset import Dataset
    from clang_dsl.interpreter.state import State

MOST = 200  # of one kind; typing more narrows them
DEFAULTS = {
    "node": "Set attributes of every node.",
    "edge": "Set attributes of every edge.",
    "graph": "Set attributes of the whole figure.",
}
NAMED_CLUSTERING = "A named clustering."
WORDS = {Type.FLAG: ("true", "false"), Type.COUNT: ("auto",)}
#: A name that is one of these words needs its quotes.
RESERVED = frozenset({*KEYWORDS, *COMMANDS, *"as and or not in if else true false".split()})


class Candidate(NamedTuple):
    """`text` replaces the script from `start` to the cursor.

    `kind` is command, keyword, variant, option, value, sample, file, folder, parameter, function,
    builtin, column, id or attribute.
    """

    text: str
    start: int
    description: str
    kind: str


Candidates = Iterator[Candidate]

#: The words of a command that say whose names its expression reads.
SCOPES = {name: name for name in NAMES} | {"nodes": "objects", "links": "edges"}


def complete(
    text: str, cursor: int, state: State | None = None, folder: Path = Path()
) -> list[Candidate]:
    """Columns and ids come from `state`; paths start at `folder`."""
    found = find_cursor(text, cursor)
    return list(_Completer(found, state, folder).candidates(text)) if found else []


class _Completer:
    def __init__(self, cursor: Cursor, state: State | None, folder: Path) -> None:
        self.cursor = cursor
        self.state = state
        self.folder = folder
        self.dataset: Dataset | None = state.geometry.dataset if state and state.geometry else None
        self.previous = cursor.before[-1].kind if cursor.before else ""

    def candidates(self, text: str) -> Candidates:
        if self.cursor.prefix.startswith("$") and not self.cursor.quote:
            yield from self.parameters()
        elif (arguments := self.cursor.arguments) is None:
            yield from self.in_dot(text)
        elif call := read_call(arguments):
            yield from self.in_command(call)

    def in_dot(self, text: str) -> Candidates:
        before, prefix = self.cursor.before, self.cursor.prefix
        owner = attribute_owner(before)
        if owner or self.previous == "=":
            yield from self.attributes(owner or "graph")
        elif self.previous in ("EDGE_OP", ","):
            yield from self.ids(_as_node)
        elif self.previous in ("_HEADERLESS", "_END", ";", "{", "<", "]") or (
            before and "\n" in text[before[-1].end : self.cursor.start]
        ):
            yield from self.words({name: it.summary for name, it in COMMANDS.items()}, "command")
            yield from self.words(DEFAULTS, "keyword", " [")
            if prefix or self.cursor.quote:
                yield from self.attributes("graph")
                yield from self.ids(_as_node)

    def in_command(self, call: OpenCommand) -> Candidates:
        if "(" in call.brackets or "_FIELD_OPEN" in call.brackets:
            yield from self.in_expression(call)
        elif call.option:
            for option in call.options:
                if call.option in (option.name, option.synonym):
                    yield from self.values(option, call)
        elif call.command.variants and not call.variant:
            variants = call.command.variants.values()
            names = {name: it.summary for it in variants for name in (it.name, *it.synonyms)}
            yield from self.words(names, "variant")
        elif self.previous != "as":
            slots = call.next_values()
            for slot in slots:
                if not slot.lead:
                    yield from self.values(slot, call)
                elif not call.brackets:
                    yield from self.words({slot.lead: slot.help}, "keyword")
            if not (call.brackets or self.previous == "," or any(map(_is_due, slots))):
                yield from self.unused_options(call)

    def unused_options(self, call: OpenCommand) -> Candidates:
        used = [it for it in call.options if {it.name, it.synonym} & call.given]
        replaced = {it.instead_of for it in used}
        unused = {
            option.name: option.help
            for option in call.options
            if option not in used and option.name not in replaced
        }
        yield from self.words(unused, "option", "=")
        if call.command.takes_alias and all(token.kind != "as" for token in call.values):
            yield from self.words({"as": "Name this, to use it later."}, "keyword")

    def values(self, option: Option, call: OpenCommand) -> Candidates:
        is_listed = bool(call.brackets)
        if option.type is Type.ATTRIBUTES:
            assert call.variant
            owner = call.variant.name.removesuffix("s")
            yield from self.attributes(owner) if is_listed else self.opener("[", option)
            return
        if not is_listed:
            yield from self.words(dict.fromkeys(WORDS.get(option.type, ()), option.help), "value")
            yield from self.names(option.choices, "value", lambda _: option.help, _as_choice)
            if option.type is Type.SOURCE:
                yield from self.words(SAMPLES, "sample")
            if option.type in (Type.SOURCE, Type.PATH, Type.LITERAL):
                yield from self.paths(call.variant is LIKE)
            if option.type is Type.EXPRESSION:
                yield from self.opener("(", option)
            if option.type in (Type.START, Type.NAMING):
                yield from self.opener("[", option)
                return
        if self.previous == "=" and is_listed:
            return
        if option.names == "id":
            yield from self.ids(_as_word)
        elif option.names == "view":
            named = dict.fromkeys(self.named_views(), "A named view.")
            yield from self.words(named, "value") if is_listed else self.opener("[", option)
        elif option.names == "column":
            yield from self.option_columns(option, call)

    def option_columns(self, option: Option, call: OpenCommand) -> Candidates:
        if call.command is SAVE:
            yield from self.words(SAVED_COLUMNS, "builtin")
            own = self.dataset.columns if self.dataset else {}
            yield from self.names(own, "column", lambda _: "A column of the data.", _as_word)
        elif not call.command.starts_afresh or self.reloads(call):
            yield from self.columns(_as_word)
        if call.command is VIEW and option.name not in ("x", "y"):
            yield from self.words(dict.fromkeys(self.aliases(), NAMED_CLUSTERING), "builtin")

    def reloads(self, call: OpenCommand) -> bool:
        """Whether `data` names the source that is loaded, whose columns are therefore known."""
        loaded = self.state and self.state.loaded
        return bool(loaded and call.values and loaded.given["source"].text == call.values[0].text)

    def in_expression(self, call: OpenCommand) -> Candidates:
        words = [*(it.text for it in call.values[:1]), *(it.name for it in call.entries)]
        scope = next((SCOPES[word] for word in words if word in SCOPES), "objects")
        if self.cursor.quote in ('"', "'"):
            yield from self.cells()
            return
        if self.previous in ("WORD", "COLUMN", "NUMBER", "STRING", ")", "]"):
            return
        builtins = dict(NAMES[scope])
        if scope == "objects":
            builtins |= dict.fromkeys(self.aliases(), NAMED_CLUSTERING)

        def spelled(name: str) -> str:
            return name if _is_plain(name) and name not in OF_CLUSTERING else f"`{name}`"

        if scope == "edges" and "." in self.cursor.prefix:
            end = self.cursor.prefix.partition(".")[0]
            yield from self.words({f"{end}.{k}": v for k, v in NAMES["objects"].items()}, "builtin")
            columns = self.dataset.columns if self.dataset else {}
            yield from self.words({f"{end}.{spelled(name)}": "" for name in columns}, "column")
        elif scope != "edges":
            yield from self.columns(spelled)
        elif self.dataset:
            from clang_dsl.data.payloads import Edges

            if isinstance(edges := self.dataset.payload, Edges):
                yield from self.names(edges.columns, "column", lambda _: "", spelled)
        hidden = {*(self.dataset.columns if self.dataset else ())} - {*OF_CLUSTERING}
        shown = {k: v for k, v in builtins.items() if scope != "objects" or k not in hidden}
        yield from self.words(shown, "builtin")
        summaries = {name: f"{it.usage}: {it.summary}" for name, it in FUNCTIONS.items()}
        yield from self.words(summaries, "function", "(")

    def cells(self) -> Candidates:
        """In a string: the values of the column that it is compared with."""
        tokens = reversed(self.cursor.before)
        name = next((it.text.strip("`") for it in tokens if it.kind in ("WORD", "COLUMN")), "")
        dataset = self.dataset
        if name in ("id", "source", "target", dataset and dataset.id_column):
            yield from self.ids(quoted)
        elif dataset and name in dataset.columns and dataset.columns[name].dtype == object:
            cells = filter(None, dataset.columns[name].tolist())
            yield from self.names(dict.fromkeys(cells), "value", lambda _: name, quoted)

    def attributes(self, owner: str) -> Candidates:
        if self.previous != "=":
            owned = {name: it.summary for name, it in ATTRIBUTES.items() if owner in it.owners}
            yield from self.words(owned, "attribute", "=")
        elif attribute := ATTRIBUTES.get(self.cursor.before[-2].text):
            yield from self.names(attribute.values, "value", attribute.values.__getitem__, str)

    def parameters(self) -> Candidates:
        known = {name: it.span.text for name, it in self.state.lets.items()} if self.state else {}
        command = ""
        for token, following in pairwise(self.cursor.before):
            command = token.text if token.kind in ("COMMAND", "_END") else command
            if command == "let" and following.kind == "=":
                known[token.text] = ""
        yield from self.words({f"${name}": value for name, value in known.items()}, "parameter")

    def aliases(self) -> list[str]:
        named = [*(self.state.labelings if self.state else ()), *self.written_aliases("cluster")]
        return [name for name in named if name not in NAMES["objects"]]

    def named_views(self) -> list[str]:
        return [*(self.state.named_views if self.state else ()), *self.written_aliases("view")]

    def written_aliases(self, of: str) -> Iterator[str]:
        command = ""
        for token, following in pairwise(self.cursor.before):
            command = token.text if token.kind == "COMMAND" else command
            if token.kind == "as" and command == of:
                yield following.text

    def columns(self, spelled: Callable[[str], str]) -> Candidates:
        if dataset := self.dataset:

            def role(name: str) -> str:
                column = dataset.columns.get(name)
                is_text = name == dataset.id_column if column is None else column.dtype == object
                return "A column of text." if is_text else "A column of numbers."

            names = [*filter(None, [dataset.id_column]), *dataset.columns, *dataset.features]
            yield from self.names(names, "column", role, spelled)

    def ids(self, spelled: Callable[[str], str]) -> Candidates:
        if self.dataset:
            ids, home = self.dataset.ids.tolist(), self.dataset.name
        else:
            ids, home = map(object_id, self.state.written.nodes if self.state else ()), "the graph"
        return self.names(ids, "id", lambda _: f"An object of {home}.", spelled)

    def paths(self, wants_model: bool) -> Candidates:
        """The files of the kind that is wanted come first."""
        wanted, title = ({".model"}, "A model.") if wants_model else (DATA_SUFFIXES, "A data file.")
        parent, slash, prefix = self.cursor.prefix.rpartition("/")
        found: list[tuple[bool, bool, str]] = []
        with (
            suppress(OSError, ValueError),
            os.scandir(locate(self.folder, parent + slash)) as files,
        ):
            found = sorted(
                (suffix_of(file.name) not in wanted, file.is_dir(), file.name)
                for file in files
                if file.name.lower().startswith(prefix.lower()) and (prefix or file.name[0] != ".")
            )
        for is_other, is_folder, name in found[:MOST]:
            path = parent + slash + name
            if is_folder:
                yield Candidate(
                    self.string(f"{path}/", closed=False), self.cursor.start, "A folder.", "folder"
                )
            else:
                meaning = "A file." if is_other else title
                yield Candidate(self.string(path), self.cursor.start, meaning, "file")

    def opener(self, bracket: str, option: Option) -> Candidates:
        return self.words({bracket: option.help}, "keyword")

    def words(self, meanings: Mapping[str, str], kind: str, ending: str = "") -> Candidates:
        """The language's own words, which are never quoted."""
        if not self.cursor.quote:
            for word in self.matching(meanings):
                yield Candidate(word + ending, self.cursor.start, meanings[word], kind)

    def names(
        self,
        names: Iterable[str],
        kind: str,
        meaning: Callable[[str], str],
        spelled: Callable[[str], str],
    ) -> Candidates:
        """Names from the data. A quote that the user has opened is kept."""
        for name in self.matching(names):
            text = self.string(name) if self.cursor.quote else spelled(name)
            yield Candidate(text, self.cursor.start, meaning(name), kind)

    def string(self, text: str, closed: bool = True) -> str:
        quote = self.cursor.quote or '"'
        closer = quote if closed and not self.cursor.is_closed else ""
        return quote + text.replace(quote, "\\" + quote) + closer

    def matching(self, names: Iterable[str]) -> Iterable[str]:
        prefix = self.cursor.prefix.lower()
        return dict.fromkeys(islice((it for it in names if it.lower().startswith(prefix)), MOST))


def _is_due(slot: Option) -> bool:
    return slot.required or (slot.type is Type.EXPRESSION and not slot.lead)


def _is_plain(name: str) -> bool:
    return name.isidentifier() and name.lower() not in RESERVED


def _as_word(name: str) -> str:
    return name if _is_plain(name) or (name.isascii() and name.isdigit()) else quoted(name)


def _as_choice(name: str) -> str:
    """After `=`, even a command's word needs no quotes: `order=data`."""
    return name if name in COMMANDS else _as_word(name)


def _as_node(name: str) -> str:
    return _as_word(name.replace("\\", "\\\\"))
