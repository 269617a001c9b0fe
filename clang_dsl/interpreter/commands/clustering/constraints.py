"""`mustlink` and `cannotlink`: turns ids into rows for a method, and back for its errors."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise

import numpy as np

from clang_dsl.catalog.entries import ConstraintSupport, Entry, Method
from clang_dsl.catalog.methods import METHODS
from clang_dsl.core.constraints.pairs import Conflict, Pair
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.expressions.evaluate import condition
from clang_dsl.data.geometry import Geometry
from clang_dsl.errors import CdotError, at, counted, listing
from clang_dsl.interpreter.commands.objects import (
    dataset_of,
    ending,
    labels_of,
    row_named,
    scope_of,
    with_objects,
)
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import Constraint, State
from clang_dsl.limits import LINKED_IDS
from clang_dsl.syntax.values import Expression

MOST_LISTED = 40


def _link(together: bool, state: State, step: Step) -> State:
    state, geometry = with_objects(state)
    dataset, ids, path = geometry.dataset, step.values["ids"], step.options["from"]
    where, weight = step.values["where"], step.options["weight"]
    if len(ids) == 1 or (where and ids) or not (ids or path or where):
        raise CdotError(
            f'{step.command.name} takes two or more ids, where (EXPR), or from="pairs.csv"'
        )
    members = _chosen(state, where) if where else []
    for name, span in ids:
        with at(span):
            members.append(dataset.ids[row_named(state, name)])
    # Hard must-links are transitive, so a chain says as much as every pair.
    is_chain = together and weight is None and (where or len(members) > LINKED_IDS)
    if len(members) > LINKED_IDS and not is_chain:
        raise CdotError(
            f"this links every two of {len(members):,} objects; the limit is {LINKED_IDS:,}"
        )
    pairs = pairwise(members) if is_chain else combinations(members, 2)
    added = [
        Constraint(*pair, together, weight, f"line {step.span.line}", step.span) for pair in pairs
    ]
    if path:
        added += _from_file(state, step, dataset, together)
    if same := next((it for it in added if it.a == it.b and not together), None):
        raise CdotError(f"{same.a} cannot be kept apart from itself ({same.place})")
    return replace(ending(state, step.span), constraints=(*state.constraints, *added))


mustlink = partial(_link, True)
cannotlink = partial(_link, False)


def _chosen(state: State, where: Expression) -> list[str]:
    dataset = dataset_of(state)
    ids = dataset.ids[condition(where.term, scope_of(state))].tolist()
    if len(ids) < 2:
        raise CdotError(
            f"this holds for {counted(len(ids), 'object')}; a link takes two", where.span
        )
    for name in ids:
        dataset.row_of(name)  # refuses an id that several rows share
    return ids


def _from_file(state: State, step: Step, dataset: Dataset, together: bool) -> Iterator[Constraint]:
    from clang_dsl.data.readers.constraints import read_pairs
    from clang_dsl.data.readers.origin import Origin

    path = step.options["from"]
    origin, labels = Origin("path", path, path), labels_of(dataset)
    known = {*dataset.rows_by_id, *(() if labels is None else labels)}
    for a, b, weight, line in read_pairs(origin, state.host, step.folder, known):
        try:
            a, b = (dataset.ids[row_named(state, name)] for name in (a, b))
        except CdotError as error:
            raise CdotError(f"{path}:{line}: {error.message}", None, error.hints) from None
        weight = step.options["weight"] if weight is None else weight
        yield Constraint(a, b, together, weight, f"{path}:{line}", step.span)


def with_linked_values(geometry: Geometry, constraints: Sequence[Constraint]) -> Geometry:
    """A row with no values takes those of a row that it must join, so that the link holds."""
    dataset = geometry.dataset
    if not any(it.together for it in constraints):
        return geometry
    partners = defaultdict(list)
    for it in constraints:
        if it.together and it.a in dataset.rows_by_id and it.b in dataset.rows_by_id:
            a, b = dataset.row_of(it.a), dataset.row_of(it.b)
            partners[a].append(b)
            partners[b].append(a)
    empty = geometry.empty_rows()
    reached = [row for row in sorted(partners) if not empty[row]]
    lenders = dict(zip(reached, reached, strict=True))
    for row in reached:  # it grows, so that a chain of empty rows is followed
        for other in partners[row]:
            if other not in lenders:
                lenders[other] = lenders[row]
                reached.append(other)
    if not (borrowers := [row for row, lender in lenders.items() if row != lender]):
        return geometry
    names = listing(dataset.ids[borrowers].tolist())
    geometry.say(f"rows with no values stand where their must-links do: {names}")
    lent = dataset.take(np.array([lenders.get(row, row) for row in range(dataset.n)]))
    categories = [*dataset.categories, *(geometry.categorical or ())]
    columns = {**dataset.columns, **{name: lent.columns[name] for name in categories}}
    return geometry.of(replace(dataset, payload=lent.payload, columns=columns))


def in_force(state: State, method: Entry, dataset: Dataset) -> list[Constraint]:
    """The constraints among the objects that are left, if the method can honour them."""
    if not state.constraints:
        return []
    is_soft = any(it.weight is not None for it in state.constraints)
    enough = [ConstraintSupport.ALL] if is_soft else [ConstraintSupport.HARD, ConstraintSupport.ALL]
    if not isinstance(method, Method) or method.honours not in enough:
        able = [other.title for other in METHODS.values() if other.honours in enough]
        raise CdotError(
            f"{method.title} cannot honour {'soft ' * is_soft}constraints",
            hints=[f"use {listing(able)}"],
        )
    known = dataset.rows_by_id
    kept = [it for it in state.constraints if it.a in known and it.b in known]
    if dropped := len(state.constraints) - len(kept):
        state.host.say(
            f"left out {counted(dropped, 'constraint')} on objects that are not clustered"
        )
    return [it for it in kept if it.a != it.b]


def as_pairs(constraints: Sequence[Constraint], dataset: Dataset) -> list[Pair]:
    row = dataset.row_of
    return [Pair(row(it.a), row(it.b), it.together, it.weight) for it in constraints]


def spelled(constraints: Sequence[Constraint]) -> str:
    """`a = b (line 3), a ≠ c (line 5)`."""
    parts = [f"{it.a} {'=' if it.together else '≠'} {it.b} ({it.place})" for it in constraints]
    return listing(parts, MOST_LISTED)


@contextmanager
def naming_conflicts(constraints: Sequence[Constraint]) -> Iterator[None]:
    try:
        yield
    except Conflict as conflict:
        culprits = [constraints[place] for place in conflict.culprits]
        if not culprits:
            raise
        raise CdotError(
            f"{conflict.message}: {spelled(culprits)}", culprits[-1].span, conflict.hints
        ) from None
