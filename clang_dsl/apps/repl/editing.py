"""Highlighting and completion for the line editor."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer

from clang_dsl.apps.editor.completion import complete
from clang_dsl.apps.repl.lines import OWN_WORD
from clang_dsl.apps.repl.output import FAINT
from clang_dsl.apps.repl.session import Session
from clang_dsl.apps.repl.shell import WORDS
from clang_dsl.apps.repl.terminal import MODES
from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.syntax.lexing.lexer import tokens

STYLES = {
    "command": "bold ansiblue",
    "keyword": "bold",
    "option": "ansicyan",
    "attribute": "ansicyan",
    "number": "ansimagenta",
    "parameter": "ansiyellow",
    "string": "ansigreen",
    "comment": FAINT,
    "error": "ansired",
}
#: The argument of a dot command is completed like the end of these statements.
STAND_INS = {"FILE": "include ", "ID": "view tree root="}


class Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        text, position = document.text, 0
        pieces: StyleAndTextTuples = []
        own = OWN_WORD.fullmatch(text)
        for kind, start, end in [("command", 0, own.start(4))] if own else tokens(text, COMMANDS):
            pieces += [("", text[position:start]), (STYLES.get(kind, ""), text[start:end])]
            position = end
        lines = list(split_lines([*pieces, ("", text[position:])]))
        return lambda number: lines[number] if number < len(lines) else []


class Completions(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        # Without Tab, the menu opens only inside a word, and closes once the word is whole.
        if not event.completion_requested and not re.search(r'[\w."$`/]$', typed):
            return
        found = list(self._candidates(document))
        if event.completion_requested or any(text != typed[start:] for text, start, _ in found):
            for text, start, description in found:
                yield Completion(text, start - len(typed), display_meta=description)

    def _candidates(self, document: Document) -> Iterable[tuple[str, int, str]]:
        text, cursor, shift = document.text, document.cursor_position, 0
        if own := re.fullmatch(r"(\s*)\.(\w*)(\s*)(.*)", document.text_before_cursor):
            _, name, gap, argument = own.groups()
            if not gap:
                meanings = {f".{name}": word.summary for name, word in WORDS.items()}
                return _starting(f".{name}{argument}", own.end(1), meanings)
            kind = WORDS[name].argument.strip("[]") if name in WORDS else ""
            if kind not in STAND_INS:
                return _starting(argument, own.start(4), _choices(kind))
            text, shift = (
                STAND_INS[kind] + text[own.start(4) :],
                own.start(4) - len(STAND_INS[kind]),
            )
        found = complete(text, cursor - shift, self._session.state)
        return [(it.text, it.start + shift, it.description) for it in found]


def _choices(kind: str) -> dict[str, str]:
    if kind == "WORD":
        entries = (it for top in COMMANDS.values() for it in (top, *top.variants.values()))
        return {name: it.summary for it in entries for name in (it.name, *it.synonyms)}
    return dict.fromkeys(MODES if kind == "KIND" else (), "")


def _starting(prefix: str, start: int, meanings: dict[str, str]) -> list[tuple[str, int, str]]:
    return [(word, start, meaning) for word, meaning in meanings.items() if word.startswith(prefix)]
