"""`keep`. Each form is a function from the objects to the rows that stay."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from clang_dsl.catalog.entries import load
from clang_dsl.core.arrays import Ints
from clang_dsl.data.expressions.evaluate import condition, evaluate
from clang_dsl.data.expressions.operands import numbers
from clang_dsl.data.expressions.scopes import Scope
from clang_dsl.errors import CdotError, counted
from clang_dsl.interpreter.commands.objects import ending, scope_of, with_objects
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.values import Expression


def keep(state: State, step: Step) -> State:
    state, geometry = with_objects(state)
    dataset = geometry.dataset
    rows = load(step.entry.run)(scope_of(state), **step.values)
    if len(rows) == 0:
        raise CdotError(f"this keeps none of the {counted(dataset.n, 'object')}")
    state.host.say(f"kept {len(rows):,} of {counted(dataset.n, 'object')}")
    return replace(
        ending(state, step.span),
        geometry=geometry.of(dataset.take(rows)),
        all_ids=state.all_ids or geometry,
        shaped=step.span,
        labelings={name: labeling.take(rows) for name, labeling in state.labelings.items()},
    )


def where(scope: Scope, *, test: Expression) -> Ints:
    return np.flatnonzero(condition(test.term, scope))


def top(scope: Scope, *, n: int, column: Expression) -> Ints:
    """The rows of the n largest values, in order. Earlier rows win ties; gaps are dropped."""
    sizes = numbers(evaluate(column.term, scope), column.span.text)
    best = np.argsort(-sizes, kind="stable")[:n]
    return np.sort(best[~np.isnan(sizes[best])])
