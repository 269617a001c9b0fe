"""Error recovery: parsing resumes at the next statement, so that one pass finds every error."""

from __future__ import annotations

from clang_dsl.errors import CdotError, Span
from clang_dsl.syntax.diagnostics.diagnosis import explain
from clang_dsl.syntax.diagnostics.fault import examine, runaway_string
from clang_dsl.syntax.lexing.lexemes import CLOSERS, Token
from clang_dsl.syntax.lexing.lexer import Lexer
from clang_dsl.syntax.parsing.shift_reduce import ShiftReduceParser

MOST_ERRORS = 100  # past this it is not a script, and each error may cost a pass over the text


def recover(parser: ShiftReduceParser, lexer: Lexer, first: Token, errors: list[CdotError]) -> None:
    """Note the error at `first` and each later one, skipping the statements that hold them."""
    source, text = parser.source, lexer.text
    unexpected: Token | None = first
    resume, depth = 0, int(lexer.headerless)
    for _ in range(MOST_ERRORS):
        if unexpected is None:
            return
        runaway = runaway_string(lexer, resume, depth, unexpected.start)
        if "\n" in text[parser.end : unexpected.start] and "]" not in parser.expected:
            _end_statement(parser)  # the previous line may be a complete statement
        expected, bodies = parser.expected, parser.open_bodies()
        depth = len(bodies)
        start = parser.drop_statement() if bodies else None
        if unexpected.kind == "_EOF" and bodies and start is None:
            opener = Span(source, bodies[-1], bodies[-1] + 1)
            errors.append(CdotError(f"this {opener.text} is never closed", opener))
            break
        start = unexpected.start if start is None else start
        fault = examine(source, lexer, unexpected, expected, start, depth)
        errors.append(explain(fault._replace(token=runaway) if runaway else fault))
        if runaway or not bodies or unexpected.kind == "TOO_DEEP":
            break
        resume = max(fault.resume, start + 1)
        unexpected = parser.feed(lexer.resume(resume, depth))
    _finish(parser, lexer)


def _end_statement(parser: ShiftReduceParser, *closers: str) -> None:
    """Finish the statement. A rule is reduced only on the next token, so a dummy one goes last."""
    parser.feed(Token(kind, "", parser.end, parser.end) for kind in (*closers, ";", "STRAY"))


def _finish(parser: ShiftReduceParser, lexer: Lexer) -> None:
    """Close whatever is open, to keep what has been read."""
    for level, opener in reversed(list(enumerate(parser.open_bodies()))):
        parser.drop_statement()
        if level or not lexer.headerless:
            _end_statement(parser, CLOSERS[lexer.text[opener]])
    parser.feed([Token("_EOF", "", parser.end, parser.end)])
