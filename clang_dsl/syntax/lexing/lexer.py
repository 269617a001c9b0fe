"""Text to tokens: DOT's own, and the rule for where a command begins."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import islice, pairwise
from typing import Any

from clang_dsl import limits
from clang_dsl.syntax.lexing.command_lexer import argument_tokens
from clang_dsl.syntax.lexing.lexemes import (
    CLOSERS,
    COMMENT,
    NAME,
    QUOTED,
    UNCLOSED,
    Token,
    html_token,
    new,
)

_DOT = re.compile(
    rf"""[ \t\r\n\ufeff]*(?:
        (?P<NAME>{NAME}|-?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+))
      | (?P<literal>[][;,=:+])
      | (?P<EDGE_OP>->|--)
      | (?P<QUOTED>{QUOTED})
      | (?P<bracket>[{{}}<>])
      | (?P<COMMENT>{COMMENT})
      | (?P<UNCLOSED>{UNCLOSED})
      | (?P<PARAMETER>\${NAME})
      | (?P<STRAY>.)
      | (?P<_EOF>\Z))""",
    re.VERBOSE,
)
# Matches if an argument follows on the same line, and not more of a DOT statement such as `->`.
_ARGUMENT_AHEAD = re.compile(
    r"(?![-./][^0-9])(?>[ \t]+|/\*.*?\*/)*+(?!->|--|//|/\*)[^\r\n;,=:+{}<>\]#]"
)
KEYWORDS = {
    **{word: word.upper() for word in ("strict", "graph", "digraph", "node", "edge")},
    "subgraph": "_SUBGRAPH",
}
# After these, a DOT statement goes on, even across lines.
_UNFINISHED = frozenset({*KEYWORDS.values(), "EDGE_OP", "=", ",", ":", "+"})

# The highlighting class of each kind of token. The kinds left out are punctuation.
_SHOWN = {
    kind: shown
    for shown, kinds in {
        "command": "COMMAND",
        "word": "NAME WORD COLUMN",
        "number": "NUMBER RANGE",
        "string": "QUOTED STRING BLOCK MARKUP _TEMPLATE_OPEN TEMPLATE_TEXT SPEC _TEMPLATE_CLOSE",
        "comment": "COMMENT",
        "parameter": "PARAMETER",
        "keyword": "STRICT GRAPH DIGRAPH NODE EDGE _SUBGRAPH as if else AND OR NOT IN BOOLEAN",
        "operator": "EDGE_OP = + COMPARE SIGN TIMES POWER",
        "error": "STRAY BARE MISSPELT TOO_DEEP",
    }.items()
    for kind in kinds.split()
}


class Lexer:
    """The tokens of a text, comments included. It never fails, and always ends with `_EOF`."""

    def __init__(self, text: str, words: Collection[str], pure_dot: bool = False) -> None:
        self.text = text
        self.words = words
        self.pure_dot = pure_dot
        self.body_closer = "}"  # of the graph being read
        first, second = (*self._peek(0, 2), "")[:2]
        has_header = first.lower() in ("strict", "graph", "digraph") and second != "["
        self.headerless = not first or not (has_header or pure_dot)

    def __iter__(self) -> Iterator[Token]:
        return self.resume(0, int(self.headerless), opening=self.headerless)

    def resume(self, position: int, depth: int, *, opening: bool = False) -> Iterator[Token]:
        """The tokens from the start of a statement that lies `depth` bodies deep."""
        if opening:
            yield Token("_HEADERLESS", "", 0, 0)
        text, in_attributes, only_dot = self.text, False, self.pure_dot
        previous, previous_end = ";", position
        while previous != "_EOF":
            match: Any = _DOT.match(text, position)  # never None: the pattern ends in a catch-all
            kind = match.lastgroup
            start, position = match.span(kind)
            spelling = text[start:position]
            if kind == "literal":
                kind = spelling
                in_attributes = kind == "[" or (in_attributes and kind != "]")
            elif kind == "NAME":
                if spelling.lower() in KEYWORDS:
                    kind = KEYWORDS[spelling.lower()]
                elif not (only_dot or in_attributes or previous in _UNFINISHED) and (
                    previous in (";", "{", "<") or "\n" in text[previous_end:start]
                ):
                    kind = self._name_or_command(spelling, position, depth)
            elif kind == "bracket":
                (kind, spelling, _, position), depth = self._bracket(start, depth)
            elif kind == "PARAMETER" and only_dot:
                kind = "STRAY"
            yield new(Token, (kind, spelling, start, position))
            if kind in {"COMMAND", "MISSPELT"}:
                position = yield from argument_tokens(text, position, self.body_closer)
                previous, previous_end = ";", position
            elif kind != "COMMENT":
                previous, previous_end = kind, position

    def _bracket(self, start: int, depth: int) -> tuple[Token, int]:
        """The token at a brace or an angle bracket, and the depth after it."""
        bracket = self.text[start]
        if bracket == "<" and (depth or self.pure_dot):
            return html_token("QUOTED", self.text, start), depth
        if bracket in "{<" and not depth:
            self.body_closer = CLOSERS[bracket]
        if bracket == ">" and self.body_closer != ">":
            return Token("STRAY", bracket, start, start + 1), depth
        if bracket in "}>":
            return Token(bracket, bracket, start, start + 1), max(depth - 1, int(self.headerless))
        kind = "TOO_DEEP" if depth > limits.NESTING else bracket
        return Token(kind, bracket, start, start + 1), depth + 1

    def _name_or_command(self, name: str, end: int, depth: int) -> str:
        """The kind of a name that may start a statement."""
        is_word = name in self.words or name.strip().isalpha()
        if not is_word or not _ARGUMENT_AHEAD.match(self.text, end):
            return "NAME"
        ahead = [*self._peek(end, 3), "", ""]
        if ahead[0] == "[" and (ahead[1] in ("]", "<") or ahead[2] in ("=", "+")):
            return "NAME"
        if name in self.words:
            return "COMMAND"
        # In a subgraph, `{left right}` is ordinary DOT; only an option gives a command away.
        is_suspect = depth <= 1 or (ahead[2] == "=" and ahead[1].isalpha())
        return "MISSPELT" if is_suspect and near_miss(name, self.words) else "NAME"

    def _peek(self, position: int, count: int) -> list[str]:
        """The text of the next few tokens, read as DOT. At the end of the text it is empty."""
        matches = _DOT.finditer(self.text, position)
        found = (m[m.lastgroup or 0] for m in matches if m.lastgroup != "COMMENT")
        return list(islice(found, count))


def near_miss(name: str, words: Collection[str]) -> str | None:
    """The command word within one edit of `name` (two for a long word), ignoring case."""
    from rapidfuzz.distance import OSA

    name = name.strip().casefold()
    slips = {word: OSA.distance(name, word, score_cutoff=2) for word in words}
    near = [word for word in sorted(words) if slips[word] <= (2 if len(word) > 6 else 1)]
    return min(near, key=slips.__getitem__, default=None)


def tokens(text: str, words: Collection[str]) -> Iterator[tuple[str, int, int]]:
    """(kind, start, end) of each token and comment, for highlighting; any text will do.

    The kinds are command, option, attribute, word, number, string, comment, parameter, keyword,
    operator, punctuation and error. Only white space lies between two tokens.
    """
    in_command, brackets = False, 0
    for token, following in pairwise(Lexer(text, words)):
        if token.kind in ("COMMAND", "MISSPELT", "_END"):
            in_command, brackets = token.kind != "_END", 0
        brackets += (token.kind in ("[", "(")) - (token.kind in ("]", ")"))
        if token.kind in ("NAME", "WORD") and following.kind == "=":
            yield "option" if in_command and not brackets else "attribute", token.start, token.end
        elif token.text:
            yield _shown_as(token), token.start, token.end


def _shown_as(token: Token) -> str:
    if token.kind == "UNCLOSED":
        return "comment" if token.text[0] == "/" else "string"
    if token.kind == "NAME" and token.text[0] in "-.0123456789":
        return "number"
    return _SHOWN.get(token.kind, "punctuation")
