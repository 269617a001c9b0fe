"""A TextMate grammar, with its words taken from the catalog."""

from __future__ import annotations

from collections.abc import Iterable

from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.functions import FUNCTIONS
from clang_dsl.syntax.lexing.lexer import KEYWORDS

Rule = dict[str, object]


def grammar() -> Rule:
    literals = [
        _match("comment.line", r"(?://|#).*"),
        _region("comment.block", r"/\*", r"\*/"),
        _region("string.quoted.triple", '"""', '"""'),
        _region("string.quoted.double", r'(?:\bf)?"', '"', _match("constant.character", r"\\.")),
        _region("string.other.html", r"(?<==)\s*<", ">", {"include": "#tag"}),
        _match("variable.parameter", r"\$\w+"),
        _match("constant.numeric", r"\b\d+(?:\.\.\d+|\.?\d*(?:[eE][-+]?\d+)?)"),
        _match("entity.other.attribute-name", r"\b\w+(?=\s*=(?!=))"),
    ]
    entries = (entry for command in COMMANDS.values() for entry in command.variants.values())
    in_commands = [
        {"include": "#literals"},
        _match("string.quoted.single", r"'[^'\n]*'|`[^`\n]*`"),
        _match("support.function", _any_of(FUNCTIONS) + r"(?=\()"),
        _match("keyword.operator", _any_of("where as and or not in if else".split())),
        _match("support.type", _any_of(n for it in entries for n in (it.name, *it.synonyms))),
        _region("meta.group", r"[(\[]", r"[)\]]", {"include": "#command"}),
    ]
    # A command word opens a statement, and what follows it on the line is not DOT.
    opening = rf"(?:^|(?<=[;{{<]))\s*({_any_of(COMMANDS)})(?=\s+(?!->|--|\[\s*\w+\s*=)[^\s;=,:])"
    command = _region("meta.command", opening, r"(?=[;}>])|(?<!,)$", {"include": "#command"})
    command["beginCaptures"] = {"1": {"name": "keyword.control.cdot"}}
    return {
        "name": "cdot",
        "scopeName": "source.cdot",
        "fileTypes": ["cdot"],
        "patterns": [
            command,
            {"include": "#literals"},
            _match("storage.type", f"(?i){_any_of(KEYWORDS)}"),
            _match("keyword.operator", "->|--"),
        ],
        "repository": {
            "literals": {"patterns": literals},
            "command": {"patterns": in_commands},
            "tag": _region("string.other.html", "<", ">", {"include": "#tag"}),
        },
    }


def _any_of(words: Iterable[str]) -> str:
    return rf"\b(?:{'|'.join(sorted(set(words)))})\b"


def _match(scope: str, pattern: str) -> Rule:
    return {"name": f"{scope}.cdot", "match": pattern}


def _region(scope: str, begin: str, end: str, *inside: Rule) -> Rule:
    return {"name": f"{scope}.cdot", "begin": begin, "end": end, "patterns": list(inside)}
