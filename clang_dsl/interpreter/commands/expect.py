"""`expect`: a rule about the scores, or about each node, edge or cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from clang_dsl.catalog.functions import NAMES
from clang_dsl.core.arrays import Ints
from clang_dsl.core.layers.layering import Layering
from clang_dsl.data.expressions.evaluate import evaluate, surely
from clang_dsl.data.expressions.scopes import Scope, cluster_scope, edge_scope, score_scope
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.scores import Scores
from clang_dsl.errors import CdotError, counted, unknown
from clang_dsl.interpreter.commands.objects import dataset_of, labels_of, scope_of, with_objects
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.values import Call, Expression, Name, Operation, Term

MOST_LISTED = 200


def expect(state: State, step: Step) -> State:
    state, _ = with_objects(state)
    subject, test = step.values["subject"], step.values["test"]
    # A rule may well forbid something that is not there, so an unknown id is only noted.
    objects = scope_of(state, on_unknown_id=lambda error: state.host.say(error.message))
    if state.labelings and "name" in objects.builtins:
        objects = objects._replace(ids={**objects.ids, "name": _name_check(state)})
    if subject is None:
        failure = _expect_scores(test, _scores(state, objects))
    else:
        failure = _expect_each(test, subject.removesuffix("s"), *_subjects(subject, state, objects))
    if failure:
        if state.host.broken_rules is None:
            raise failure
        state.host.broken_rules.append(failure)
    return state


def _name_check(state: State) -> Callable[[str], None]:
    """A rule about a mistyped cluster would hold for ever."""
    clustering = state.current.clustering
    names = [clustering.name(number) for number in clustering.numbers]

    @cache
    def check(name: str) -> None:
        if name not in (*names, clustering.name(0)):
            state.host.say(unknown("cluster", name, names).message)

    return check


def _scores(state: State, objects: Scope) -> Scope:
    """A directed graph has `cycles` even with no clustering: those among its nodes."""
    dataset = dataset_of(state)
    if state.labelings or not (dataset.holds(Edges) and dataset.edges.directed):
        return score_scope(Scores(state.current.clustering), objects)
    layering = Layering(dataset.n, dataset.edges.sources, dataset.edges.targets)
    known = {"n": lambda: dataset.n, "cycles": lambda: len(layering.cycles)}
    absent = dict.fromkeys(NAMES["expect"].keys() - known, "`cluster` comes first")
    return Scope(1, known, absent=absent, members=objects, groups=np.zeros(dataset.n, np.intp))


def _expect_scores(test: Expression, scope: Scope) -> CdotError | None:
    if surely(test.term, scope)[0]:
        return None
    (found,) = _readings(test, scope, np.array([0]))
    message = f"expected {test.term.span.text}" + (f", but {found}" if found else "")
    return CdotError(message, test.span)


def _subjects(subject: str, state: State, objects: Scope) -> tuple[Scope, Ints, list[np.ndarray]]:
    """The scope, the entries of it that are checked, and the columns that name an entry."""
    dataset = dataset_of(state)
    names = dataset.ids if (labels := labels_of(dataset)) is None else labels
    if subject == "nodes":
        return objects, np.arange(dataset.n), [names]
    if subject == "edges":
        edges, scope = dataset.edges, edge_scope(dataset, objects)
        return (
            scope,
            np.arange(scope.size),
            [names[edges.sources], names[edges.targets]],
        )
    clustering, rows = state.current
    scope = cluster_scope(clustering, objects.take(np.flatnonzero(rows >= 0)))
    return scope, np.array(clustering.numbers, np.intp), [scope.builtins["name"]()]


def _expect_each(
    test: Expression, noun: str, scope: Scope, entries: Ints, titles: list[np.ndarray]
) -> CdotError | None:
    offenders = entries[~surely(test.term, scope)[entries]]
    if len(offenders) == 0:
        return None
    listed = offenders[:MOST_LISTED]
    lines = [
        " -> ".join(title[entry] for title in titles) + (f": {found}" if found else "")
        for entry, found in zip(listed, _readings(test, scope, listed), strict=True)
    ]
    if rest := len(offenders) - len(listed):
        lines.append(f"and {rest:,} more")
    verb = "breaks" if len(offenders) == 1 else "break"
    message = f"{len(offenders):,} of {counted(len(entries), noun)} {verb} {test.span.text}"
    return CdotError(message, test.span, details=lines)


def _readings(test: Expression, scope: Scope, entries: Ints) -> Iterator[str]:
    """For each entry, the values that the test read: `silhouette is 0.31, c is 3`."""
    terms = [it for it in _read_terms(test.term) if it.span.text not in ("id", "source", "target")]
    values = {term.span.text: evaluate(term, scope)[entries].tolist() for term in terms}
    for at in range(len(entries)):
        yield ", ".join(f"{text} is {_shown(column[at])}" for text, column in values.items())


def _read_terms(term: Term) -> Iterator[Term]:
    if isinstance(term, Name | Call):
        yield term
    elif isinstance(term, Operation):
        for operand in term.operands:
            yield from _read_terms(operand)


def _shown(value: object) -> str:
    if value is None or value != value:
        return "undefined"
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else str(value)
