"""Runs a plan's actions, from one state to the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from clang_dsl.catalog.entries import Type, load
from clang_dsl.errors import CdotError, at
from clang_dsl.host import Host, locate
from clang_dsl.interpreter.options import DataSource
from clang_dsl.interpreter.plan import Action, DotBlock, Let, Plan, Program, Step
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.resolve import extend
from clang_dsl.syntax.tree import Defaults
from clang_dsl.syntax.written import WrittenGraph

RESTATE = "clang_dsl.interpreter.commands.objects:restated"
FOR_VIEWS = {"theme": "colours", "width": "size", "height": "size", "textsize": "text"}


def reserve_inputs(plan: Plan, host: Host) -> None:
    """An early `save` must not replace a file that a later statement is to read."""
    for step in (step for program in plan.programs for step in program.steps):
        if not step.command.is_output:
            host.reserved.update(locate(step.folder, path) for path in _paths_in(step))


def _paths_in(step: Step) -> Iterator[str]:
    source = step.values.get("source")
    if isinstance(source, DataSource) and source.form == "path":
        yield source.content
    for option in step.command.options:
        value = step.options[option.name]
        if option.type in (Type.PATH, Type.LITERAL) and isinstance(value, str):
            yield value


def first_state(program: Program, host: Host) -> State:
    written = WrittenGraph(program.name, program.directed, program.strict)
    return State(host, program.span.source.folder, written=written)


def run_program(program: Program, host: Host) -> State:
    state = run_actions(first_state(program, host), program.actions)
    if not (state.labelings or state.named_views):
        for key, own in FOR_VIEWS.items():
            if key in state.written.attributes:
                host.say(f"{key}= is for the views of a clustering; this graph keeps its own {own}")
    return state


def run_actions(state: State, actions: Iterable[Action]) -> State:
    for action in actions:
        script = state.script
        with at(action.span):
            if isinstance(action, DotBlock):
                state = _add_dot(state, action)
            elif isinstance(action, Let):
                state = replace(state, lets={**state.lets, action.name: action.value})
            elif state.host.broken_rules and action.saves:
                raise CdotError("a failed `expect` ends the run here, before anything is saved")
            else:
                state = load(action.command.run)(state, action)
        if not (isinstance(action, Step) and action.command.is_output):
            state = replace(state, script=(*script, action.span.text))
    return state


def _add_dot(state: State, block: DotBlock) -> State:
    before = state.written
    after = extend(before, block.statements, block.directed)
    state = replace(state, written=after, statements=state.statements + block.statements)
    grown = len(after.nodes) > len(before.nodes) or len(after.edges) > len(before.edges)
    if state.loaded:
        return state
    # The written graph is the data, and it may have changed.
    if not grown:
        is_stale = state.geometry and not all(isinstance(it, Defaults) for it in block.statements)
        return load(RESTATE)(state, block.span) if is_stale else state
    if state.shaped:
        raise CdotError(
            f"the graph cannot grow after line {state.shaped.line}, which reshaped it",
            hints=["write all nodes and edges above that line"],
        )
    ended = block.span if state.labelings else state.ended
    return replace(state, geometry=None, labelings={}, ended=ended)
