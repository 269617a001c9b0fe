"""`keep`. Each form is a function from a state to one with less data."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from clang_dsl.catalog.entries import load
from clang_dsl.core.arrays import Ints
from clang_dsl.data.expressions.evaluate import condition, evaluate
from clang_dsl.data.expressions.operands import numbers
from clang_dsl.data.expressions.scopes import Scope, edge_scope
from clang_dsl.data.transforms.selection import feature_scope
from clang_dsl.errors import CdotError, counted
from clang_dsl.interpreter.commands.objects import ending, scope_of, with_objects
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.values import Expression


def keep(state: State, step: Step) -> State:
    state, geometry = with_objects(state)
    kept = load(step.entry.run)(state, **step.values, **step.options)
    return replace(ending(kept, step.span), all_ids=state.all_ids or geometry, shaped=step.span)


def where(state: State, *, test: Expression) -> State:
    return _with_rows(state, np.flatnonzero(condition(test.term, scope_of(state))))


def top(state: State, *, n: int, column: Expression, axis: str) -> State:
    if axis == "rows":
        return _with_rows(state, _largest(n, column, scope_of(state)))
    state, geometry = with_objects(state)
    dataset = geometry.dataset
    places = _largest(n, column, feature_scope(dataset, column))
    _count(state, len(places), len(dataset.features), "feature")
    return replace(state, geometry=geometry.of(dataset.take_features(places.tolist())))


def edges(state: State, *, where: Expression) -> State:
    state, geometry = with_objects(state)
    dataset = geometry.dataset
    holds = condition(where.term, edge_scope(dataset, scope_of(state)))
    _count(state, int(holds.sum()), len(holds), "edge")
    thinned = replace(dataset, payload=dataset.edges.keep(np.flatnonzero(holds)))
    return replace(state, geometry=geometry.of(thinned))


def _largest(n: int, column: Expression, scope: Scope) -> Ints:
    """The places of the n largest values, in order. Earlier ones win ties; gaps are dropped."""
    sizes = numbers(evaluate(column.term, scope), column.span.text)
    best = np.argsort(-sizes, kind="stable")[:n]
    return np.sort(best[~np.isnan(sizes[best])])


def _with_rows(state: State, rows: Ints) -> State:
    state, geometry = with_objects(state)
    _count(state, len(rows), geometry.dataset.n, "object")
    labelings = {name: labeling.take(rows) for name, labeling in state.labelings.items()}
    return replace(state, geometry=geometry.of(geometry.dataset.take(rows)), labelings=labelings)


def _count(state: State, kept: int, total: int, noun: str) -> None:
    if kept == 0:
        raise CdotError(f"this keeps none of the {counted(total, noun)}")
    state.host.say(f"kept {kept:,} of {counted(total, noun)}")
