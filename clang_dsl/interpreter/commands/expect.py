"""`expect`."""

from __future__ import annotations

from collections.abc import Iterator

from clang_dsl.data.expressions.evaluate import condition, evaluate
from clang_dsl.data.expressions.scopes import score_scope
from clang_dsl.data.results.scores import Scores
from clang_dsl.errors import CdotError
from clang_dsl.interpreter.commands.objects import scope_of
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.values import Call, Name, Operation, Term


def expect(state: State, step: Step) -> State:
    scope = score_scope(Scores(state.current.clustering), scope_of(state))
    test = step.values["test"]
    if not condition(test.term, scope)[0]:
        values = {term.span.text: evaluate(term, scope).item(0) for term in _readings(test.term)}
        found = ", ".join(f"{text} is {_shown(value)}" for text, value in values.items())
        message = f"expected {test.term.span.text}" + (f", but {found}" if found else "")
        raise CdotError(message, test.span)
    return state


def _readings(term: Term) -> Iterator[Term]:
    if isinstance(term, Name | Call):
        yield term
    elif isinstance(term, Operation):
        for operand in term.operands:
            yield from _readings(operand)


def _shown(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.10g}" if value == value else "undefined"
