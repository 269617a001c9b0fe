"""A Pygments lexer, on the parser's own tokens."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Text

from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.syntax.lexing.lexer import tokens

#: Anything else is plain text: Sphinx takes an error token for a failure to highlight.
STYLES = {
    "command": Keyword,
    "keyword": Keyword.Declaration,
    "option": Name.Attribute,
    "attribute": Name.Attribute,
    "word": Name,
    "number": Number,
    "string": String,
    "comment": Comment,
    "parameter": Name.Variable,
    "operator": Operator,
    "punctuation": Punctuation,
}


class CdotLexer(Lexer):
    name = "cdot"
    aliases: ClassVar[list[str]] = ["cdot"]
    filenames: ClassVar[list[str]] = ["*.cdot"]

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        position = 0
        for kind, start, end in tokens(text, COMMANDS):
            if start > position:
                yield position, Text, text[position:start]
            yield start, STYLES.get(kind, Text), text[start:end]
            position = end
        if position < len(text):
            yield position, Text, text[position:]
