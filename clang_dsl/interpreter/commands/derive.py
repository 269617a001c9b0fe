"""`derive`."""

from __future__ import annotations

from dataclasses import replace

from clang_dsl.data.dataset import Derivation
from clang_dsl.data.derive import with_column
from clang_dsl.data.expressions.evaluate import evaluate, with_aggregates_fixed
from clang_dsl.errors import CdotError, at
from clang_dsl.interpreter.commands.objects import ending, scope_of, with_objects
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.unparse import term_text
from clang_dsl.syntax.values import names_in


def derive(state: State, step: Step) -> State:
    if not step.options:
        raise CdotError("derive takes name=(EXPR)", hints=["derive ratio=(debt / income)"])
    for name, expression in step.options.items():
        state, geometry = with_objects(state)
        with at(step.given[name]):
            scope = scope_of(state)
            values = evaluate(expression.term, scope)
            term = with_aggregates_fixed(expression.term, scope)
            derivation = Derivation(name, term_text(term), [it.text for it in names_in(term)])
            dataset = with_column(geometry.dataset, derivation, values, geometry.say)
        name = dataset.derivations[-1].name
        counts = name in (
            *geometry.dataset.features,
            *dataset.features,
            *geometry.dataset.categories,
        )
        state = replace(
            ending(state, step.span) if counts else state,
            geometry=geometry.of(dataset),
            labelings={key: it.describing(dataset) for key, it in state.labelings.items()},
            shaped=step.span,
        )
    return state
