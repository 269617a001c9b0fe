"""`cluster`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from clang_dsl.catalog.entries import Input, Method, Type, load
from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.constraints.sizes import SizeBounds
from clang_dsl.core.fit import Choice, FirstLabels, Fit, Seeds
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.expressions.evaluate import evaluate
from clang_dsl.data.expressions.operands import numbers
from clang_dsl.data.expressions.scopes import CURRENT, Scope
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.payloads import Edges, Similarities
from clang_dsl.data.results.cautions import cautions_of, unstable
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.labeling import Labeling
from clang_dsl.errors import CdotError, at, counted, listing
from clang_dsl.interpreter.commands.clustering.constraints import (
    as_pairs,
    in_force,
    naming_conflicts,
    spelled,
    with_linked_values,
)
from clang_dsl.interpreter.commands.clustering.fitting import fitted, known
from clang_dsl.interpreter.commands.clustering.inputs import objects_for
from clang_dsl.interpreter.commands.clustering.naming import names_by_number, require_members
from clang_dsl.interpreter.commands.clustering.resampling import with_resamples
from clang_dsl.interpreter.commands.objects import (
    dataset_of,
    groups_of,
    row_named,
    scope_of,
    with_objects,
)
from clang_dsl.interpreter.options import key_text
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Caution, CautionKind, Table, shown
from clang_dsl.syntax.values import Expression, names_in


def cluster(state: State, step: Step) -> State:
    if state.view and state.view.alias:  # a named view stays with its own clustering
        state = replace(state, view=None)
    method = step.entry
    if not isinstance(method, Method):
        return load(method.run)(state, step)
    state, geometry = with_objects(state)
    is_graph = isinstance(geometry.dataset.payload, Edges | Similarities)
    if "neighbors" in step.given and method.takes is Input.GRAPH and is_graph:
        raise CdotError("neighbors= builds a graph, and this data is one", step.given["neighbors"])
    if (objects := objects_for(method, geometry, step.options)) is not geometry:
        same = np.array_equal(objects.dataset.ids, geometry.dataset.ids)
        state = replace(state, geometry=objects, labelings=state.labelings if same else {})
    rows, usable = with_linked_values(objects, state.constraints).usable
    constraints = in_force(state, method, usable.dataset)
    options = _options(state, step, rows, usable.dataset)
    with naming_conflicts(constraints):
        clustering = fitted(method, usable, options, as_pairs(constraints, usable.dataset))
    if options.get("bootstrap"):
        from clang_dsl.interpreter.commands.clustering.bootstrap import with_support

        clustering = with_support(clustering)
    if options.get("l"):
        _ = clustering.columns  # compute it now, so that its errors point to this statement
    cautions = list(cautions_of(clustering))
    if broken := [constraints[place] for place in clustering.broken()]:
        sentence = f"broke {counted(len(broken), 'soft constraint')}: {spelled(broken)}"
        cautions.append(Caution(CautionKind.BROKEN_CONSTRAINT, sentence))
    state = cautioned(adopt(state, step, with_resamples(clustering), rows), *cautions)
    return cautioned_by_view(state)


def by(state: State, step: Step) -> State:
    state, geometry = with_objects(state)
    in_force(state, step.entry, geometry.dataset)
    rows, usable = _without_columns_of(step.values["groups"], geometry).usable
    options = _options(state, step, rows, usable.dataset)
    groups, codes = groups_of(step.values["groups"], state, rows)
    if not groups:
        raise CdotError("every object's group is missing")
    fit = Fit(codes).renumbered()
    names = dict(sorted(zip((fit.labels + 1).tolist(), codes.tolist(), strict=True)))
    titles = {number: groups[code] for number, code in names.items() if number}
    clustering = replace(known(step.entry, usable, options, fit), names=titles)
    return adopt(state, step, clustering, rows)


def adopt(state: State, step: Step, clustering: Clustering, rows: Ints) -> State:
    """Make `clustering`, of the objects at `rows`, the current one, and print its summary."""
    dataset = dataset_of(state)
    places = np.full(dataset.n, -1)
    places[rows] = np.arange(len(rows))
    with at(step.given.get("names")):
        labels = Labeling(clustering, places).labels()
        names = names_by_number(step.options.get("names") or {}, state, labels)
    names |= {number: name for number, name in clustering.names.items() if number not in names}
    hidden = dataset.n - len(rows)
    unplaced = dataset.take(np.flatnonzero(places < 0)) if hidden else None
    clustering = replace(clustering, names=names, hidden=hidden, unplaced=unplaced)
    labeling = Labeling(clustering, places)

    say, fit = state.host.say, clustering.fit
    if fit.choice:
        say(_choices(fit.choice))
        if fit.choice.clear:  # or else it is a caution
            say(fit.choice.reason)
    for note in fit.notes:
        say(note)
    say(f"{step.word}: {_outcome(clustering)}")
    added = dict.fromkeys(filter(None, (CURRENT, step.alias)), labeling)
    return replace(state, labelings={**state.labelings, **added}, ended=None)


def cautioned_by_view(state: State) -> State:
    """A consensus heat map resamples the data, and so finds out which clusters are unstable."""
    is_consensus = state.view and state.view.options.get("cells") == "consensus"
    if is_consensus and state.is_clustered and (resamples := state.current.clustering.resampling):
        return cautioned(state, *unstable(resamples.stability()))
    return state


def cautioned(state: State, *cautions: Caution) -> State:
    """Print the cautions, and keep them with the current clustering."""
    old = state.current
    if not (added := [it for it in cautions if it not in old.clustering.cautions]):
        return state
    kinds = {it.kind for it in added}  # a closer look replaces a quick one
    kept = [it for it in old.clustering.cautions if it.kind not in kinds]
    for caution in added:
        state.host.say(caution)
    clustering = replace(old.clustering, cautions=(*kept, *added))
    new = Labeling(clustering, old.rows)
    return replace(state, labelings={k: new if v is old else v for k, v in state.labelings.items()})


def _without_columns_of(groups: Expression, geometry: Geometry) -> Geometry:
    """A column that defines the groups is no feature, or any groups would look well apart."""
    dataset, read = geometry.dataset, {it.text.casefold() for it in names_in(groups.term)}
    kept = [at for at, name in enumerate(dataset.features) if name.casefold() not in read]
    if kept and len(kept) < len(dataset.features) and not dataset.is_sparse:
        dataset = dataset.take_features(kept)
    categories = [name for name in dataset.categories if name.casefold() not in read]
    if (kept or categories) and len(categories) < len(dataset.categories):
        chosen = [name for name in dataset.chosen_categories if name in categories]
        dataset = replace(dataset, categories=categories, chosen_categories=chosen)
    if dataset is geometry.dataset:
        return geometry
    named = geometry.categorical
    return geometry.of(
        dataset, categorical=named and [it for it in named if it in dataset.categories]
    )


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
            elif option.type is Type.BOUNDS and value:
                options[option.name] = SizeBounds(value[0], value[1], dataset.n)
                options["c"] = _counts_within(options[option.name], options["c"])
            elif option.type is Type.NAMING:
                require_members(value or {}, state)
                options[option.name] = value and {key_text(key): value[key] for key in value}
    return options


def _counts_within(bounds: SizeBounds, c: int | range | str) -> int | range:
    """Of the numbers of clusters that were asked for, those that can meet the bounds."""
    if isinstance(c, int):
        return c
    able = bounds.counts()
    asked = (
        c if isinstance(c, range) else range(max(able.start, 2 * (able.stop > 2)), able.start + 12)
    )
    counts = range(max(asked.start, able.start), min(asked.stop, able.stop))
    return counts if len(counts) > 1 else counts[0] if counts else asked.start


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
    groups, codes = groups_of(value, state, rows)
    if (codes < 0).any():
        raise CdotError(f"no first label for {listing(dataset.ids[codes < 0].tolist())}")
    return FirstLabels(codes), len(groups)


def _weights(expression: Expression, scope: Scope, rows: Ints, dataset: Dataset) -> Floats:
    weights = numbers(evaluate(expression.term, scope), expression.span.text)[rows]
    if (bad := ~(np.isfinite(weights) & (weights > 0))).any():
        names = listing(dataset.ids[bad].tolist())
        raise CdotError(f"every weight must be above 0, and those of {names} are not")
    return weights


def _choices(choice: Choice) -> Table:
    counts = sorted(choice.scores[choice.criterion])
    rows = [[c, *(scores.get(c) for scores in choice.scores.values())] for c in counts]
    return Table("scores by c", ["c", *choice.scores], rows, is_essential=False)


def _outcome(clustering: Clustering) -> str:
    sizes, fit = clustering.sizes, clustering.fit
    shown_sizes = listing([str(sizes[number]) for number in clustering.numbers], 12)
    parts = [f"{counted(len(clustering.numbers), 'cluster')} ({shown_sizes or 'none found'})"]
    if sizes[0]:
        parts.append(f"{sizes[0]:,} {'shared' if clustering.has_hubs else 'in no cluster'}")
    if fit.objective is not None:
        parts.append(f"objective {shown(float(fit.objective))}")
    parts += [f"{name} {shown(float(score))}" for name, score in fit.scores.items()]
    return ", ".join(parts)
