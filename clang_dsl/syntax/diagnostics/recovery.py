"""Reading on after a syntax error, so that one pass finds them all."""

from __future__ import annotations

from clang_dsl.errors import CdotError, Span
from clang_dsl.syntax.diagnostics.diagnosis import explain
from clang_dsl.syntax.diagnostics.fault import examine, runaway_string
from clang_dsl.syntax.lexing.lexemes import CLOSERS, Token
from clang_dsl.syntax.lexing.lexer import Lexer
from clang_dsl.syntax.parsing.machine import Machine

MOST_ERRORS = 100  # past this it is not a script, and each error may cost a pass over the text


def recover(machine: Machine, lexer: Lexer, first: Token, errors: list[CdotError]) -> None:
    """Note the error at `first` and each later one, skipping the statements that hold them."""
    source, text = machine.source, lexer.text
    misfit: Token | None = first
    resume, depth = 0, int(lexer.headerless)
    for _ in range(MOST_ERRORS):
        if misfit is None:
            return
        runaway = runaway_string(lexer, resume, depth, misfit.start)
        if "\n" in text[machine.end : misfit.start] and "]" not in machine.expected:
            _end_statement(machine)  # the line before may be sound
        expected, bodies = machine.expected, machine.open_bodies()
        depth = len(bodies)
        start = machine.drop_statement() if bodies else None
        if misfit.kind == "_EOF" and bodies and start is None:
            opener = Span(source, bodies[-1], bodies[-1] + 1)
            errors.append(CdotError(f"this {opener.text} is never closed", opener))
            break
        start = misfit.start if start is None else start
        fault = examine(source, lexer, misfit, expected, start, depth)
        errors.append(explain(fault._replace(token=runaway) if runaway else fault))
        if runaway or not bodies or misfit.kind == "TOO_DEEP":
            break
        resume = max(fault.resume, start + 1)
        misfit = machine.feed(lexer.resume(resume, depth))
    _finish(machine, lexer)


def _end_statement(machine: Machine, *closers: str) -> None:
    """A rule is applied only when the token after it comes, so one that never fits goes last."""
    machine.feed(Token(kind, "", machine.end, machine.end) for kind in (*closers, ";", "STRAY"))


def _finish(machine: Machine, lexer: Lexer) -> None:
    """Close whatever is open, to keep what has been read."""
    for level, opener in reversed(list(enumerate(machine.open_bodies()))):
        machine.drop_statement()
        if level or not lexer.headerless:
            _end_statement(machine, CLOSERS[lexer.text[opener]])
    machine.feed([Token("_EOF", "", machine.end, machine.end)])
