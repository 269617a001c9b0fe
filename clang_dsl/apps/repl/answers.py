"""The REPL's own output: its answer to each statement, the toolbar, and the next-step hint."""

from __future__ import annotations

from pathlib import Path

from clang_dsl.apps.repl.output import FAINT, Line, clipped, put, say
from clang_dsl.apps.repl.session import Executed, Turn, is_step
from clang_dsl.catalog.commands.cluster import CLUSTER
from clang_dsl.errors import counted
from clang_dsl.interpreter.plan import DotBlock, Let, Step
from clang_dsl.interpreter.state import State

MOST_CLUSTERS = 10
BAR_WIDTH = 12


def answer(record: Executed) -> None:
    action, before, state, events = record
    if isinstance(action, Let):
        say(f"${action.name} = {action.value.span.text}", FAINT)
    elif isinstance(action, DotBlock):
        if not state.loaded:
            say(f"the graph has {_graph_size(state)}", FAINT)
        elif not state.is_clustered:
            say("kept for the figure", FAINT)
    elif action.command.starts_afresh:
        put(map(clipped, _columns(state)))
    elif action.command is CLUSTER:
        put(map(clipped, _clusters(before, state)))
    elif state.constraints is not before.constraints:
        say(f"{counted(len(state.constraints), 'constraint')} in force", FAINT)
    elif not events and not (state.is_clustered and state is not before):
        say(_meaning(action), FAINT)


def status(turn: Turn) -> str:
    """`iris 150×4 | zscore | kmeans c=3`."""
    state = turn.state
    if geometry := state.geometry:
        from clang_dsl.data.payloads import Edges

        dataset = geometry.dataset
        size = f"{dataset.n:,}×{len(dataset.features):,}" if dataset.features else f"{dataset.n:,}"
        size = counted(dataset.n, "node") if dataset.holds(Edges) else size
        parts = [f"{Path(dataset.name).name} {size}", *dataset.scalings]
        parts += [geometry.distance.name] if geometry.distance else []
    else:
        parts = [_graph_size(state) if state.written.nodes else "no data"]
    if state.constraints:
        parts.append(counted(len(state.constraints), "constraint"))
    if state.is_clustered:
        parts.append(f"{_method_name(turn)} c={len(state.current.clustering.numbers)}")
    if state.view:
        parts.append(state.view.entry.name)
    return " | ".join(parts)


def next_step(turn: Turn) -> str:
    state = turn.state
    if not (state.geometry or state.written.nodes):
        return 'data "FILE" loads your own; Tab completes'
    if not state.is_clustered:
        return "next: cluster auto (Tab lists other methods)"
    if turn.problem:
        return "next: another view, or .undo"
    return 'next: view …, save "figure.svg", .preview, .script'


def _method_name(turn: Turn) -> str:
    """The method's name as it was typed or, if `auto` chose it, its best-known name."""
    method = turn.state.current.clustering.method
    step = next(it.action for it in reversed(turn.records) if is_step(it.action, CLUSTER))
    assert isinstance(step, Step)
    names = (method.name, *method.synonyms)
    return step.word if step.word in names else names[-1]


def _meaning(step: Step) -> str:
    if step.command.is_output:
        return "it holds"
    return f"{step.entry.name}: {step.entry.summary[0].lower()}{step.entry.summary[1:-1]}"


def _graph_size(state: State) -> str:
    graph = state.written
    return f"{counted(len(graph.nodes), 'node')}, {counted(len(graph.edges), 'edge')}"


def _columns(state: State) -> list[Line]:
    from clang_dsl.data.results.preview import preview

    assert state.geometry
    table = preview(state.geometry.dataset)
    header, *rows = table.lines()
    lines = [[(FAINT, header)], *([("", row)] for row in rows)]
    return [*lines, [(FAINT, f"  {table.title}")]] if table.title else lines


def _clusters(before: State, state: State) -> list[Line]:
    from clang_dsl.data.results.preview import moved, verdict
    from clang_dsl.views.terminal.sketch import mark

    clustering, lines = state.current.clustering, []
    numbers, sizes = clustering.numbers[:MOST_CLUSTERS], clustering.sizes.tolist()
    largest = max(sizes[1:], default=0)
    for number in numbers:
        colour = mark(clustering, number)[0]
        bar = "■" * max(round(BAR_WIDTH * sizes[number] / largest), 1)
        name = f"{clustering.names[number]}: " if number in clustering.names else ""
        size = f"{sizes[number]:>{len(f'{largest:,}')},}"
        traits = (name + clustering.top(number)).removesuffix(": ")
        lines.append([(colour, f"{number:>3} {bar:{BAR_WIDTH}}"), ("", f" {size}  {traits}")])
    if rest := len(clustering.numbers) - len(numbers):
        lines.append([(FAINT, f"    and {rest:,} more; `report clusters` lists all")])
    facts = verdict(clustering)
    if (
        before.labelings
        and (count := moved(before.labelings["cluster"], state.current)) is not None
    ):
        facts.append(f"{counted(count, 'object')} moved")
    return [*lines, [("", ", ".join(facts))]] if facts else lines
