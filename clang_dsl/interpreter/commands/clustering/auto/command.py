"""`cluster auto`: writes the statements that suit the data, and runs them."""

from __future__ import annotations

from clang_dsl.catalog.entries import Output
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.payloads import Dissimilarities, Edges, Features, Strings
from clang_dsl.errors import CdotError, Source
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.commands.clustering.auto.advice import Advice
from clang_dsl.interpreter.commands.clustering.auto.tables import for_table
from clang_dsl.interpreter.commands.clustering.auto.texts import for_counts, for_strings
from clang_dsl.interpreter.commands.objects import with_objects
from clang_dsl.interpreter.options import AUTO
from clang_dsl.interpreter.plan import AutoChoice, Step
from clang_dsl.interpreter.run import run_actions
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.values import quoted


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
    shaping = for_table(geometry) if is_table else []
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
        return for_strings(dataset.strings.tolist(), distance is None, wants_count)
    if not is_table and distance is None:
        return [for_counts(dataset)]
    if has_mean:
        return [*shaping, Advice("cluster kmeans", "compact groups of rows")]
    return [*shaping, Advice("cluster kmedoids", "this distance has no mean")]
