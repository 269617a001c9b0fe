"""`cluster`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from clang_dsl.catalog.entries import Input, Method, Type, load
from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.fit import Choice, FirstLabels, Fit, Seeds
from clang_dsl.data.columns import Levels, as_text, levels
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.expressions.evaluate import evaluate
from clang_dsl.data.expressions.operands import each, numbers
from clang_dsl.data.expressions.scopes import CURRENT, Scope
from clang_dsl.data.payloads import Edges
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.labeling import Labeling
from clang_dsl.errors import CdotError, at, counted, listing
from clang_dsl.interpreter.commands.clustering.constraints import (
    as_pairs,
    in_force,
    naming_conflicts,
    spelled,
)
from clang_dsl.interpreter.commands.clustering.fitting import fitted, known
from clang_dsl.interpreter.commands.clustering.inputs import objects_for
from clang_dsl.interpreter.commands.objects import dataset_of, row_named, scope_of, with_objects
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Table, shown
from clang_dsl.syntax.values import Expression, Name


def cluster(state: State, step: Step) -> State:
    method = step.entry
    if not isinstance(method, Method):
        return load(method.run)(state, step)
    state, geometry = with_objects(state)
    if "neighbors" in step.given and method.takes is Input.GRAPH and geometry.dataset.holds(Edges):
        raise CdotError("neighbors= builds a graph, and this data is one", step.given["neighbors"])
    if (objects := objects_for(method, geometry, step.options)) is not geometry:
        same = np.array_equal(objects.dataset.ids, geometry.dataset.ids)
        state = replace(state, geometry=objects, labelings=state.labelings if same else {})
    rows, usable = objects.usable
    constraints = in_force(state, method, usable.dataset)
    options = _options(state, step, rows, usable.dataset)
    with naming_conflicts(constraints):
        clustering = fitted(method, usable, options, as_pairs(constraints, usable.dataset))
    if options.get("l"):
        _ = clustering.columns  # compute it now, so that its errors point to this statement
    state = _adopt(state, step, clustering, rows)
    if broken := [constraints[place] for place in clustering.broken()]:
        state.host.say(f"broke {counted(len(broken), 'soft constraint')}: {spelled(broken)}")
    return state


def by(state: State, step: Step) -> State:
    state, geometry = with_objects(state)
    in_force(state, step.entry, geometry.dataset)
    rows, usable = geometry.usable
    options = _options(state, step, rows, usable.dataset)
    groups, codes = _groups(step.values["groups"], state, rows)
    if not groups:
        raise CdotError("every object's group is missing")
    fit = Fit(codes).renumbered()
    names = dict(sorted(zip((fit.labels + 1).tolist(), codes.tolist(), strict=True)))
    titles = {number: groups[code] for number, code in names.items() if number}
    clustering = replace(known(step.entry, usable, options, fit), names=titles)
    return _adopt(state, step, clustering, rows)


def _adopt(state: State, step: Step, clustering: Clustering, rows: Ints) -> State:
    """Make `clustering`, of the objects at `rows`, the current one, and print its summary."""
    total = dataset_of(state).n
    places = np.full(total, -1)
    places[rows] = np.arange(len(rows))
    names = _names(step.options["names"] or {}, state, Labeling(clustering, places))
    names |= {number: name for number, name in clustering.names.items() if number not in names}
    clustering = replace(clustering, names=names, hidden=total - len(rows))
    labeling = Labeling(clustering, places)

    say, fit = state.host.say, clustering.fit
    if fit.choice:
        say(_choices(fit.choice))
        say(fit.choice.reason)
    for note in fit.notes:
        say(note)
    say(f"{step.word}: {_outcome(clustering)}")
    added = dict.fromkeys(filter(None, (CURRENT, step.alias)), labeling)
    return replace(state, labelings={**state.labelings, **added}, ended=None)


def _options(state: State, step: Step, rows: Ints, dataset: Dataset) -> dict[str, Any]:
    """The options with their ids and expressions turned into arrays."""
    options = dict(step.options)
    for option in step.entry.options:
        value = options[option.name]
        with at(step.given.get(option.name)):
            if option.type is Type.START and isinstance(value, list | Expression):
                options[option.name], count = _start(value, state, rows, dataset)
                if "c" in step.given and options["c"] != count:
                    raise CdotError(
                        f"this starts {counted(count, 'cluster')}, but c= differs",
                        hints=["remove c="],
                    )
                options["c"] = count
            elif option.type is Type.BALANCE and isinstance(value, Expression):
                options[option.name] = _weights(value, scope_of(state), rows, dataset)
            elif option.type is Type.NAMING:
                for member in value or ():
                    row_named(state, member)  # a mistyped id fails now, not after a long run
    return options


def _start(
    value: list[str] | Expression, state: State, rows: Ints, dataset: Dataset
) -> tuple[Seeds | FirstLabels, int]:
    if isinstance(value, list):
        seeds = {row_named(state, name): name for name in value}
        if len(seeds) < len(value):
            raise CdotError("the first centres must be different objects")
        if empty := [name for row, name in seeds.items() if row not in rows]:
            raise CdotError(f"a row with no values cannot be a centre: {listing(empty)}")
        return Seeds(np.searchsorted(rows, list(seeds))), len(seeds)
    groups, codes = _groups(value, state, rows)
    if (codes < 0).any():
        raise CdotError(f"no first label for {listing(dataset.ids[codes < 0].tolist())}")
    return FirstLabels(codes), len(groups)


def _groups(expression: Expression, state: State, rows: Ints) -> Levels:
    term = expression.term
    values = evaluate(term, scope_of(state))[rows]
    if isinstance(term, Name) and not term.backticked and term.text in state.labelings:
        values = np.where(values == 0, np.nan, values)  # "in no cluster" is not a group
    return levels(each(as_text, values) if values.dtype == bool else values)


def _weights(expression: Expression, scope: Scope, rows: Ints, dataset: Dataset) -> Floats:
    weights = numbers(evaluate(expression.term, scope), expression.span.text)[rows]
    if (bad := ~(np.isfinite(weights) & (weights > 0))).any():
        names = listing(dataset.ids[bad].tolist())
        raise CdotError(f"every weight must be above 0, and those of {names} are not")
    return weights


def _names(by_member: Mapping[str, str], state: State, labeling: Labeling) -> dict[int, str]:
    names: dict[int, str] = {}
    say, labels = state.host.say, labeling.labels()
    for member, name in by_member.items():
        number = int(labels[row_named(state, member)])
        if number == 0:
            say(f'{member} is in no cluster, so none is named "{name}"')
        elif names.setdefault(number, name) != name:
            say(f'{member} is in "{names[number]}", so that cluster has both names')
            names[number] += f" / {name}"
    return names


def _choices(choice: Choice) -> Table:
    counts = sorted(choice.scores[choice.criterion])
    rows = [[c, *(scores.get(c) for scores in choice.scores.values())] for c in counts]
    return Table("scores by c", ["c", *choice.scores], rows, is_essential=False)


def _outcome(clustering: Clustering) -> str:
    sizes, fit = clustering.sizes, clustering.fit
    shown_sizes = listing([str(sizes[number]) for number in clustering.numbers], 12)
    parts = [f"{counted(len(clustering.numbers), 'cluster')} ({shown_sizes or 'none found'})"]
    if sizes[0]:
        parts.append(f"{sizes[0]:,} in no cluster")
    if fit.objective is not None:
        parts.append(f"objective {shown(float(fit.objective))}")
    parts += [f"{name} {shown(float(score))}" for name, score in fit.scores.items()]
    return ", ".join(parts)
