"""`cluster auto`: writes the statements that suit the data, and runs them."""

from __future__ import annotations

from collections.abc import Sequence

from clang_dsl.catalog.entries import Output
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.given_tree import GivenTree
from clang_dsl.data.payloads import Dissimilarities, Edges, Features, Strings
from clang_dsl.data.results.cautions import quick_look
from clang_dsl.errors import CdotError, Source
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.commands.clustering.auto.advice import Advice
from clang_dsl.interpreter.commands.clustering.auto.doubts import doubts
from clang_dsl.interpreter.commands.clustering.auto.strings import (
    NAMES,
    TREE,
    for_duplicates,
    for_spelling,
)
from clang_dsl.interpreter.commands.clustering.auto.tables import (
    for_categories,
    for_numbers,
    for_places,
)
from clang_dsl.interpreter.commands.clustering.auto.texts import for_counts, for_texts
from clang_dsl.interpreter.commands.clustering.cluster import cautioned
from clang_dsl.interpreter.commands.objects import with_objects
from clang_dsl.interpreter.options import AUTO, naming_text
from clang_dsl.interpreter.plan import AutoChoice, Step
from clang_dsl.interpreter.run import run_actions
from clang_dsl.interpreter.state import State

KMEANS = Advice("cluster kmeans", "compact groups of rows")
KMEDOIDS = Advice("cluster kmedoids", "compact groups, by a distance that has no mean")
NERHCM = Advice("cluster nerhcm square=true", "k-means for a matrix of distances")
LEIDEN = Advice("cluster leiden hubs=auto", "a graph; this finds the number of modules itself")


def auto(state: State, step: Step) -> State:
    state, geometry = with_objects(state)
    places = for_places(geometry)
    texts = for_texts(geometry)
    is_measured = bool(places or texts) or geometry.dataset.text_vectors is not None
    shaping = places or texts if is_measured else for_numbers(geometry)
    shaping = shaping or for_spelling(geometry, step.options["c"] != AUTO)
    seeks_duplicates = (NAMES in shaping or geometry.matches_names) and step.options["c"] == AUTO
    if seeks_duplicates and state.constraints:  # any method that honours them would merge strangers
        hints = ["remove the constraints, and correct those rows in the saved table"]
        hints.append("or, for a given number of broad groups, add c=")
        raise CdotError("finding duplicates cannot honour constraints", step.span, hints)
    categories = [] if is_measured else for_categories(geometry, shaping)
    advice = [*shaping, *categories, *_method(state, geometry, step, bool(places))]
    try:
        state = _run(state, shaping)
        numbers = with_objects(state)[1]
        if categories:  # then it is only a trial, and its notes would come twice
            numbers = numbers.of(numbers.dataset, say=lambda _: None)
        if other := _other_shape(state, numbers, advice[-1], step):
            idle = "; the categories are not needed" if categories else ""
            advice, categories = [*shaping, other._replace(reason=other.reason + idle)], []
        state = _run(state, advice[len(shaping) : -1])
        state = _run(state, [_completed(advice[-1], step, step.options["c"], bool(other))])
    except CdotError as error:
        chosen = "; ".join(it.statement for it in advice)
        raise CdotError(error.message, step.span, [*error.hints, f"auto chose: {chosen}"]) from None
    clustering = state.current.clustering
    state = cautioned(state, *doubts(clustering, numbers if categories else None))
    if clustering.method.name not in ("islands", "single"):  # a thinner sample loses sure gaps
        state = cautioned(state, *quick_look(state.current.clustering))
    # The steps that are reported give the c that was found, so that they can be run as they are.
    count = clustering.options["c"] if clustering.fit.choice else step.options["c"]
    advice[-1] = _completed(advice[-1], step, count, bool(other))
    state.host.say(AutoChoice(_compiled(advice, state), [it.reason for it in advice]))
    return state


def _run(state: State, advice: Sequence[Advice]) -> State:
    return run_actions(state, _compiled(advice, state)) if advice else state


def _compiled(advice: Sequence[Advice], state: State) -> list[Step]:
    text = "\n".join(it.statement for it in advice)
    return check(Source("cluster auto", text), state.host).programs[0].steps


def _completed(advice: Advice, step: Step, c: int | range | str, has_count: bool) -> Advice:
    """The chosen `cluster`, with the options and the alias of `cluster auto`."""
    options, words = step.options, [advice.statement]
    if c != AUTO and not has_count:
        words.append(f"c={c.start}..{c.stop - 1}" if isinstance(c, range) else f"c={c}")
    if options["names"]:
        words.append(f"names={naming_text(options['names'])}")
    if "seed" in step.given:
        words.append(f"seed={options['seed']}")
    return advice._replace(statement=" ".join([*words, "as", step.alias] if step.alias else words))


def _method(state: State, geometry: Geometry, step: Step, is_on_globe: bool) -> list[Advice]:
    dataset, distance = geometry.dataset, geometry.distance
    wants_count = step.options["c"] != AUTO
    is_table = dataset.holds(Features) and not dataset.is_sparse
    has_mean = dataset.holds(Features) and not is_on_globe and (not distance or distance.has_mean)
    is_soft = any(it.weight is not None for it in state.constraints)
    wants_tree = state.view is not None and Output.LINKAGE in state.view.entry.needs
    if dataset.holds(Edges) and not (wants_count or is_soft or wants_tree):
        return [LEIDEN]
    if state.constraints:
        method = "cosc" if is_soft or dataset.holds(Edges) else "kmeans" if has_mean else "nerhcm"
        return [Advice(f"cluster {method}", "it honours the constraints")]
    if dataset.holds(GivenTree):
        return [Advice("cluster nj", "the clusters are clades of the tree")]
    if wants_tree and not dataset.holds(Strings):
        method = "ward" if is_table and has_mean and distance is None else "average"
        return [Advice(f"cluster {method}", "the view needs a tree")]
    if dataset.holds(Edges):
        return [Advice("cluster spectral", "a graph, in a given number of parts")]
    if dataset.holds(Dissimilarities):
        return [NERHCM]
    if dataset.holds(Strings):
        return [TREE]
    if not is_table and distance is None:
        return [for_counts(dataset)]
    return [KMEANS if has_mean else KMEDOIDS]


def _other_shape(state: State, geometry: Geometry, last: Advice, step: Step) -> Advice | None:
    """Shapes are sought in the numbers alone: between categories there is always a gap."""
    if last is TREE and step.options["c"] == AUTO:
        return for_duplicates(geometry)
    dataset, distance = geometry.dataset, geometry.distance
    is_mixed = geometry.categorical or dataset.chosen_categories or (distance and distance.mixed)
    is_empty = dataset.holds(Features) and not dataset.features
    if last not in (KMEANS, KMEDOIDS, NERHCM) or is_mixed or is_empty or dataset.is_sparse:
        return None
    from clang_dsl.interpreter.commands.clustering.auto.shapes import for_shapes

    compact = _compiled([_completed(last, step, step.options["c"], False)], state)[0]
    return for_shapes(geometry, compact)
