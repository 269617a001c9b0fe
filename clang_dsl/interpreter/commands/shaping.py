"""`keep`, `scale` and `distance`."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from clang_dsl.catalog.entries import Distance, load
from clang_dsl.core.arrays import Ints
from clang_dsl.data.dataset import find_column
from clang_dsl.data.expressions.evaluate import condition, evaluate
from clang_dsl.data.expressions.operands import numbers
from clang_dsl.data.expressions.scopes import Scope
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.transforms.scaling import scaled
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
    """In the data's order. Ties go to earlier rows; gaps are never kept."""
    sizes = numbers(evaluate(column.term, scope), column.span.text)
    best = np.argsort(-sizes, kind="stable")[:n]
    return np.sort(best[~np.isnan(sizes[best])])


def scale(state: State, step: Step) -> State:
    state, geometry = with_objects(state)
    name, scaling = step.entry.name, load(step.entry.run)
    dataset = scaled(geometry.dataset, name, scaling, state.host.say, **step.options)
    return replace(ending(state, step.span), geometry=geometry.of(dataset))


def distance(state: State, step: Step) -> State:
    assert isinstance(step.variant, Distance)
    state, geometry = with_objects(state)
    dataset, categorical = geometry.dataset, step.options["categorical"]
    if categorical is not None:
        categorical = [find_column(name, dataset.columns) for name in categorical]
        if taken := [name for name in categorical if name in (dataset.truth, *dataset.features)]:
            raise CdotError(
                f"{taken[0]} is the truth or a numeric feature, so it cannot be a category here",
                step.given["categorical"],
                ["to read numbers as categories, put categorical= on `data`"],
            )
    geometry = Geometry(dataset, state.host.say, step.variant, categorical)
    return replace(ending(state, step.span), geometry=geometry)
