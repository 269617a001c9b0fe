"""Where a cursor stands in an unfinished script: in which statement, and at which part of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.entries import Entry, Option, Type
from clang_dsl.syntax.lexing.lexemes import CLOSERS, Token
from clang_dsl.syntax.lexing.lexer import KEYWORDS, Lexer

MARK = "\ue000"  # a letter that stands for the cursor, so that some token always ends there
QUOTES = "\"'`"
#: A word straight after one of these is not a new word.
VALUES = frozenset({"NUMBER", "NAME", "STRING", "QUOTED", "BLOCK", "COLUMN", ")", "]", "STRAY"})


class Cursor(NamedTuple):
    start: int  # of the word being typed
    quote: str  # that the word opens with, if any
    prefix: str  # the word so far, less its quote
    before: list[Token]  # everything in front of the word, less comments
    is_closed: bool  # whether the quote's partner already follows the cursor

    @property
    def arguments(self) -> list[Token] | None:
        """The command that the word is part of, from its name on; None in DOT."""
        for place in reversed(range(len(self.before))):
            if self.before[place].kind in ("COMMAND", "MISSPELT", "_END"):
                return None if self.before[place].kind == "_END" else self.before[place:]
        return None


class OpenCommand(NamedTuple):
    """A command, as far as it has been written."""

    command: Entry
    variant: Entry | None
    values: list[Token]  # the first token of each value after the variant
    given: set[str]  # the options
    option: str  # the one whose value the cursor is in
    brackets: list[str]  # those still open, the outermost first

    @property
    def entries(self) -> list[Entry]:
        return [self.variant, self.command] if self.variant else [self.command]

    @property
    def options(self) -> list[Option]:
        return [option for entry in self.entries for option in entry.options]

    def next_values(self) -> list[Option]:
        """The values that may come next. `lead` is set if that word is not typed yet."""
        written = [token.text for token in self.values[: -1 if self.brackets else None]]
        is_whole = written[-1:] == ["("]  # an expression is the last value of any command
        possible: list[Option] = []
        for option in (it for entry in reversed(self.entries) for it in entry.values):
            if option.repeats:
                return [] if is_whole else [*possible, option]
            if option.type is Type.CHOICE and not (written and written[0] in option.choices):
                possible += [] if written else [option]
                continue
            if option.lead and written[:1] == [option.lead]:
                option, written = option._replace(lead=""), written[1:]
                possible = []
            elif option.lead and not option.required:
                possible += [] if written else [option]
                continue
            if not written:
                return [*possible, option]
            written = written[1:]
        return possible


def find_cursor(text: str, position: int) -> Cursor | None:
    """None where no word can start: in a comment, a block, or directly after a finished value."""
    tokens = list(Lexer(text[:position] + MARK, COMMANDS))
    place = next(at for at, token in enumerate(tokens) if token.end > position)
    before, word = tokens[:place], tokens[place]
    typed = word.text[:-1]
    if word.kind in ("COMMENT", "TEMPLATE_TEXT", "SPEC") or typed.startswith(('"""', "/*", "<")):
        return None
    if before and before[-1].end == word.start and before[-1].kind in VALUES:
        return None
    quote = typed[0] if typed and typed[0] in QUOTES else ""
    prefix = typed[len(quote) :].replace("\\" + quote, quote) if quote else typed
    before = [token for token in before if token.kind != "COMMENT"]
    return Cursor(
        word.start, quote, prefix, before, bool(quote) and text.startswith(quote, position)
    )


def read_call(tokens: Sequence[Token]) -> OpenCommand | None:
    """None if the command or its variant is unknown."""
    command = COMMANDS.get(tokens[0].text)
    values: list[Token] = []
    brackets: list[str] = []
    given, option = set(), ""
    for token in tokens[1:]:
        if not brackets:
            if token.kind == "=" and values:
                given.add(option := values.pop().text)
                continue
            if not option and token.kind != ",":
                values.append(token)
        if token.kind in CLOSERS:
            brackets.append(token.kind)
        elif brackets and token.kind == CLOSERS[brackets[-1]]:
            brackets.pop()
        option = option if brackets else ""
    variant = None
    if command and command.variants and values:
        variant = command.variant(values.pop(0).text)
        if variant is None:
            return None
    return OpenCommand(command, variant, values, given, option, brackets) if command else None


def attribute_owner(before: Sequence[Token]) -> str | None:
    """In DOT's `[…]`, whose attributes they are: graph, node or edge."""
    opener = next((at for at in reversed(range(len(before))) if before[at].kind in "[];{}"), None)
    if opener is None or before[opener].kind != "[":
        return None
    last = [token.kind for token in before[max(opener - 2, 0) : opener]]
    if last and last[-1] in KEYWORDS.values():
        return last[-1].lower()
    return "edge" if "EDGE_OP" in last or "}" in last else "node"
