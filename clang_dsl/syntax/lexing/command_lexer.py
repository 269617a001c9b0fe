"""The tokens of a command's arguments, with their lists, expressions and templates."""

from __future__ import annotations

import re
from collections.abc import Generator

from clang_dsl import limits
from clang_dsl.syntax.lexing.lexemes import (
    CLOSERS,
    COMMENT,
    NAME,
    QUOTED,
    UNCLOSED,
    Token,
    html_token,
)

SMART_QUOTES = "“”„‘’«»"

_LETTER = rf"[^\x00-/:-@\[-^`{{-\x7f\s{SMART_QUOTES}]"
_WORD = rf"(?![0-9]){_LETTER}+"
_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_STRING = rf"{QUOTED}|'[^'\\\n]*(?:\\.[^'\\\n]*)*'"
_DELIMITER = r'\s,;=\[\](){}<>"\#'

# These are compiled on first use, by `re` itself: most scripts need only the first.
_ARGUMENT = rf"""(?x)\s*(?:
    (?P<COMMENT>{COMMENT})
  | (?P<BLOCK>"{{3}}(?s:.*?)"{{3}}(?!"))
  | (?P<STRING>(?!"{{3}})(?:{_STRING}))
  | (?P<UNCLOSED>{UNCLOSED}|'.*)
  | (?P<_TEMPLATE_OPEN>f"(?!"")|f')
  | (?: (?P<RANGE>-?[0-9]+[ ]*\.\.[ ]*-?[0-9]+)
      | (?P<NUMBER>[-+]?{_NUMBER})
      | (?P<WORD>{_WORD}(?:-{_LETTER}+)*)
      | (?P<PARAMETER>\${NAME})
    ) (?=[{_DELIMITER}]|//|/\*\s|\Z)
  | (?P<EDGE_OP>->|--)
  | (?P<BARE>`[^`\n]*`|[^{_DELIMITER}]+)
  | (?P<literal>\S)
  | (?P<_EOF>\Z))"""
_EXPRESSION = rf"""(?x)\s*(?:
    (?P<COMMENT>{COMMENT})
  | (?P<STRING>r?(?:{_STRING}))
  | (?P<COLUMN>`[^`\n]*`)
  | (?P<UNCLOSED>{UNCLOSED}|['`].*)
  | (?P<NUMBER>{_NUMBER})
  | (?P<WORD>(?:source|target)\.`[^`\n]*`|{_WORD}(?:\.{_LETTER}+)*)
  | (?P<PARAMETER>\${_WORD})
  | (?P<COMPARE>[=!<>]=|[<>])
  | (?P<POWER>\*\*)
  | (?P<TIMES>[*/%])
  | (?P<SIGN>[-+])
  | (?P<literal>[][(),;={{}}])
  | (?P<STRAY>&&|\|\||\S)
  | (?P<_EOF>\Z))"""
_TEMPLATE = r"""(?x)
    (?P<TEMPLATE_TEXT>(?:[^{0}{{}}\\\n]|\\[^{{}}\n]?|\{{\{{|\}}\}})+)
  | (?P<_TEMPLATE_CLOSE>{0})
  | (?P<_FIELD_OPEN>\{{)
  | (?P<STRAY>\}})
  | (?P<_EOF>)"""
_SPEC = r"""(?P<SPEC>:[^{}"'\n]*)"""

_EXPRESSION_WORDS = {
    **{word: word.upper() for word in ("and", "or", "not", "in")},
    **{word: word for word in ("if", "else")},
    **dict.fromkeys(("true", "false", "True", "False"), "BOOLEAN"),
}


def argument_tokens(
    text: str, position: int, body_closer: str = "}"
) -> Generator[Token, None, int]:
    """Yield tokens from `position` to the command's `_END`. Return where DOT lexing resumes."""
    # For each open bracket: its closer, and the token pattern that applies inside it.
    brackets = [("", _ARGUMENT)]
    previous = Token("COMMAND", "", position, position)
    while True:
        token = _next_token(text, position, *brackets[-1])
        if token.kind in ("_EOF", "}", body_closer) or (
            len(brackets) == 1 and _ends_line(text, previous, token)
        ):
            yield Token("_END", "", previous.end, previous.end)
            return position
        if token.kind == "<" and previous.kind == "=":
            token = html_token("MARKUP", text, token.start)
        elif token.kind in ("<", ">"):
            token = _as("STRAY", token)
        elif (
            token.text == "as" and len(brackets) == 1 and previous.kind not in ("=", ",", "COMMAND")
        ):
            token = _as("as", token)
        elif token.kind in CLOSERS:
            brackets.append((CLOSERS[token.kind], _pattern_inside(token, brackets[-1][1])))
            if len(brackets) > limits.NESTING + 1:
                token = _as("TOO_DEEP", token)
        elif token.kind == brackets[-1][0]:
            brackets.pop()
        yield token
        position = token.end
        if token.kind != "COMMENT":
            previous = token


def _next_token(text: str, position: int, closer: str, pattern: str) -> Token:
    token = _match(pattern, text, position)
    if closer == "_FIELD_CLOSE" and token.text == ":":
        return _match(_SPEC, text, token.start)
    if closer == "_FIELD_CLOSE" and token.kind == "}":
        return _as(closer, token)
    if token.kind == "WORD" and pattern is _EXPRESSION:
        return _as(_EXPRESSION_WORDS.get(token.text, "WORD"), token)
    return _as("STRAY", token) if token.kind == "{" else token


def _match(pattern: str, text: str, position: int) -> Token:
    match = re.compile(pattern).match(text, position)
    assert match and match.lastgroup  # every pattern ends in a catch-all
    group = match.lastgroup
    return Token(match[group] if group == "literal" else group, match[group], *match.span(group))


def _ends_line(text: str, previous: Token, token: Token) -> bool:
    on_new_line = text.find("\n", previous.end, token.start) >= 0
    return token.kind == ";" or (on_new_line and previous.kind != ",")


def _pattern_inside(opener: Token, outside: str) -> str:
    if opener.kind == "_TEMPLATE_OPEN":
        return _TEMPLATE.format(opener.text[-1])
    return outside if opener.kind == "[" else _EXPRESSION


def _as(kind: str, token: Token) -> Token:
    return token._replace(kind=kind)
