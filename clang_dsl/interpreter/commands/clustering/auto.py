"""`cluster auto`: writes the statements that suit the data, and runs them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.catalog.entries import Output
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.geometry import GLANCE, Geometry, column_spreads
from clang_dsl.data.moments import moments
from clang_dsl.data.payloads import Dissimilarities, Edges, Features, LinkTypes, Strings
from clang_dsl.errors import CdotError, Source
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.commands.objects import with_objects
from clang_dsl.interpreter.options import AUTO
from clang_dsl.interpreter.plan import AutoChoice, Step
from clang_dsl.interpreter.run import run_actions
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.values import quoted

UNEVEN = 5  # a ratio of spreads that suggests different units
SKEWED = 3  # a long tail, whose few largest values would take clusters of their own
MOST_LEVELS = 20
FEW_NAMES = 50  # up to here strings are grouped; beyond, near-duplicates are sought
SEQUENCE_LETTERS = 28


class Advice(NamedTuple):
    statement: str
    reason: str


def auto(state: State, step: Step) -> State:
    state, geometry = with_objects(state)
    advice = _advise(state, geometry, wants_count=step.options["c"] != AUTO)
    statements = [it.statement for it in advice]
    text = "\n".join(statements) + _passed_on(step)
    try:
        state = run_actions(state, _compiled(text, state))
    except CdotError as error:
        hints = [*error.hints, f"auto chose: {'; '.join(text.splitlines())}"]
        raise CdotError(error.message, step.span, hints) from None
    # The steps that are reported give the c that was found, so that they can be run as they are.
    clustering = state.current.clustering
    count = clustering.options["c"] if clustering.fit.choice else None
    steps = _compiled("\n".join(statements) + _passed_on(step, count), state)
    state.host.say(AutoChoice(steps, [it.reason for it in advice]))
    return state


def _compiled(text: str, state: State) -> list[Step]:
    return check(Source("cluster auto", text), state.host).programs[0].steps


def _passed_on(step: Step, count: int | None = None) -> str:
    """The options and alias of `cluster auto`, as text to append to the chosen `cluster`."""
    options, words = step.options, [""]
    if isinstance(c := count or options["c"], range):
        words.append(f"c={c.start}..{c.stop - 1}")
    elif c != AUTO:
        words.append(f"c={c}")
    if options["names"]:
        names = (f"{quoted(id_)}={quoted(name)}" for id_, name in options["names"].items())
        words.append(f"names=[{', '.join(names)}]")
    if "seed" in step.given:
        words.append(f"seed={options['seed']}")
    return " ".join([*words, "as", step.alias] if step.alias else words)


def _advise(state: State, geometry: Geometry, wants_count: bool) -> list[Advice]:
    dataset, distance = geometry.dataset, geometry.distance
    is_table = dataset.holds(Features) and not dataset.is_sparse
    shaping = _for_table(geometry) if is_table else []
    has_mean = dataset.holds(Features) and (distance is None or distance.has_mean)
    if state.constraints:
        is_soft = any(it.weight is not None for it in state.constraints)
        method = "cosc" if is_soft or dataset.holds(Edges) else "kmeans" if has_mean else "nerhcm"
        return [*shaping, Advice(f"cluster {method}", "it honours the constraints")]
    if state.view and Output.LINKAGE in state.view.entry.needs and not dataset.holds(Strings):
        method = "ward" if is_table and distance is None else "average"
        return [*shaping, Advice(f"cluster {method}", "the view needs a tree")]
    if dataset.holds(Edges):
        if wants_count:
            return [Advice("cluster spectral", "a graph, in a given number of parts")]
        return [Advice("cluster leiden", "a graph; this finds the number of modules itself")]
    if dataset.holds(Dissimilarities):
        return [Advice("cluster nerhcm square=true", "k-means for a matrix of distances")]
    if dataset.holds(Strings):
        return _for_strings(dataset.strings.tolist(), distance is None, wants_count)
    if not is_table and distance is None:
        return [_for_counts(dataset)]
    if has_mean:
        return [*shaping, Advice("cluster kmeans", "compact groups of rows")]
    return [*shaping, Advice("cluster kmedoids", "this distance has no mean")]


def _for_counts(dataset: Dataset) -> Advice:
    if dataset.holds(LinkTypes) and not dataset.scalings:
        return Advice("cluster linktype", "RDF links, with the types that they reach")
    if dataset.values.min() < 0:
        return Advice("cluster kmeans", "sparse, signed features, by their cosine")
    return Advice("cluster itcc", "counts: rows and columns are grouped together")


def _for_strings(
    strings: Sequence[str], may_choose_distance: bool, wants_count: bool
) -> list[Advice]:
    letters, lengths = set("".join(strings[:FEW_NAMES])), {len(string) for string in strings}
    is_sequence = min(lengths) > 20 and len(letters) <= SEQUENCE_LETTERS and " " not in letters
    tree = Advice("cluster average", "a tree of the strings")
    if not may_choose_distance:
        return [tree]
    if is_sequence and len(lengths) == 1:
        return [Advice("distance hamming", "aligned sequences"), tree]
    if is_sequence or (len(strings) <= FEW_NAMES and " " not in letters):
        return [Advice("distance edit", "single words or sequences"), tree]
    fuzzy = Advice("distance fuzzy", "names, whatever their case and word order")
    if wants_count:
        return [fuzzy, tree]
    return [fuzzy, Advice("cluster complete height=0.12", "joins only near-duplicates")]


def _for_table(geometry: Geometry) -> list[Advice]:
    dataset, distance = geometry.dataset, geometry.distance
    if distance and distance.mixed:
        return []
    categories = [] if distance else _useful_categories(dataset)
    advice = []
    if dataset.features and not dataset.scalings:
        tailed = _long_tailed(dataset)
        if tailed:
            offset = 1 if any(np.nanmin(dataset.columns[name]) == 0 for name in tailed) else 0
            which = "" if len(tailed) == len(dataset.features) else f" columns={_list(tailed)}"
            statement = f"scale log{which}" + (" offset=1" if offset else "")
            advice.append(Advice(statement, "long tails, whose few large values would decide"))
        if (reason := _unevenness(dataset)) or tailed or categories:
            advice.append(Advice("scale zscore", reason or "so that every column counts alike"))
    if categories:
        statement = f"distance euclidean categorical={_list(categories)}"
        advice.append(Advice(statement, "these categories count beside the numbers"))
    return advice


def _useful_categories(dataset: Dataset) -> list[str]:
    def is_useful(name: str) -> bool:
        count = len(set(dataset.columns[name][:GLANCE].tolist()) - {None})
        return (
            name != dataset.truth and count > 1 and (count <= MOST_LEVELS or not dataset.features)
        )

    chosen = dataset.chosen_categories
    return [name for name in dataset.categories if name in chosen or is_useful(name)]


def _unevenness(dataset: Dataset) -> str:
    spreads = column_spreads(dataset)
    varied = np.sort(spreads[spreads > 0])
    if len(varied) < 2:
        return ""
    # Among many columns a few are always nearly constant, and that is no sign of other units.
    narrow = varied[len(varied) // 2 if len(varied) > 20 else 0]
    if varied[-1] <= UNEVEN * narrow:
        return ""
    widest, other = (dataset.features[spreads.tolist().index(it)] for it in (varied[-1], narrow))
    return f"{widest} varies {varied[-1] / narrow:,.0f} times as much as {other}"


def _long_tailed(dataset: Dataset) -> list[str]:
    """Columns such as income: never negative, strongly skewed, and symmetric after a log."""

    def skewness(values: np.ndarray) -> np.ndarray:
        mean, spread = moments(values, axis=0)
        return moments(((values - mean) / np.where(spread, spread, 1)) ** 3, axis=0)[0]

    values = dataset.values[:: dataset.n // GLANCE + 1]
    least = np.fmin.reduce(dataset.values, axis=0)
    logarithms = np.log(np.maximum(values, 0) + (least <= 0))
    tailed = (least >= 0) & (skewness(values) > SKEWED) & (abs(skewness(logarithms)) < 1)
    if len(tailed) > MOST_LEVELS and (least >= 0).all():
        tailed[:] = tailed.mean() > 0.5  # many like measurements are treated alike
    return [dataset.features[place] for place in np.flatnonzero(tailed).tolist()]


def _list(names: Sequence[str]) -> str:
    return f"[{', '.join(name if name.isidentifier() else quoted(name) for name in names)}]"
