"""The lines that have run, and the state after each. Nothing here prints."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.commands.cluster import CLUSTER
from clang_dsl.catalog.commands.looks import STYLE, VIEW
from clang_dsl.errors import CdotError, NotClusteredError, Source
from clang_dsl.host import Host
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.formats import is_pure_dot
from clang_dsl.interpreter.outputs import dot_of
from clang_dsl.interpreter.plan import Action, DotBlock, Step
from clang_dsl.interpreter.run import first_state, reserve_inputs, run_actions
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Event
from clang_dsl.syntax.lexing.lexer import Lexer

MOST_UNASKED = 1000  # nodes and edges; a larger graph takes long to lay out before it is clustered


class Executed(NamedTuple):
    """One action that ran."""

    action: Action
    before: State
    after: State
    events: Sequence[Event] = ()


class Turn(NamedTuple):
    """The state after one line, and the actions that led to it."""

    text: str
    state: State
    records: tuple[Executed, ...] = ()  # since the graph began
    fresh: tuple[Executed, ...] = ()  # those of this line
    has_figure: bool = False
    problem: CdotError | None = None  # why a clustering has no figure
    notes: Sequence[Event] = ()  # what drawing the figure said


class Session:
    """A line changes nothing until its turn is accepted."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.turns = [Turn("", State(host))]

    @property
    def state(self) -> State:
        return self.turns[-1].state

    def attempt(self, source: Source, answer: Callable[[Executed], None] = lambda _: None) -> Turn:
        """A graph with a header stands alone, as in a file; other statements add to the state."""
        host, state, records = self.host, self.state, self.turns[-1].records
        host.events.clear()
        plan = check(source, host, lets=state.lets)
        reserve_inputs(plan, host)
        stands_alone = not Lexer(source.text, COMMANDS, is_pure_dot(source.name)).headerless
        if source.folder.parts:
            state = replace(state, home=source.folder)
        fresh: list[Executed] = []
        for program in plan.programs:
            if stands_alone:
                state = replace(first_state(program, host), lets=state.lets)
                records = tuple(filter(_is_let, (*records, *fresh)))
                fresh = []
            for action in program.actions:
                before, start = state, len(host.events)
                state = run_actions(before, [action])
                fresh.append(Executed(action, before, state, host.events[start:]))
                answer(fresh[-1])
        if state is self.state:
            return self.turns[-1]
        return self._drawn(Turn(source.text, state, (*records, *fresh), tuple(fresh)))

    def accept(self, turn: Turn) -> None:
        if turn is not self.turns[-1]:
            self.turns.append(turn)

    def _drawn(self, turn: Turn) -> Turn:
        """Draw the figure. If that fails, a view or style is refused, but a `cluster` stands."""
        state, actions = turn.state, [record.action for record in turn.fresh]
        if not state.is_clustered and _graph_size(state) > MOST_UNASKED:
            return turn
        try:
            with captured(self.host) as notes:
                dot_of(state)
        except CdotError as error:
            if isinstance(error, NotClusteredError):
                return turn
            looks = list(filter(is_look, actions))
            is_own = any(error.span and error.span.source is it.span.source for it in looks)
            if not looks or (not is_own and any(is_step(it, CLUSTER) for it in actions)):
                return turn._replace(problem=error)
            if not (is_own or self.turns[-1].problem):
                error.span = looks[-1].span
            raise
        return turn._replace(has_figure=state.is_clustered or _graph_size(state) > 0, notes=notes)


@contextmanager
def captured(host: Host) -> Iterator[list[Event]]:
    """Collect the host's events instead of showing them."""
    said: list[Event] = []
    listener, host.listener = host.listener, said.append
    try:
        yield said
    finally:
        host.listener = listener


def is_step(action: Action, *commands: object) -> bool:
    return isinstance(action, Step) and action.command in commands


def is_look(action: Action) -> bool:
    """Whether it is a view, a style or DOT: the statements that set how the figure looks."""
    return isinstance(action, DotBlock) or is_step(action, VIEW, STYLE)


def _is_let(record: Executed) -> bool:
    return not isinstance(record.action, Step | DotBlock)


def _graph_size(state: State) -> int:
    if state.geometry is None:
        return len(state.written.nodes) + len(state.written.edges)
    from clang_dsl.data.payloads import Edges

    dataset = state.geometry.dataset
    return dataset.n + len(dataset.edges.weights) if dataset.holds(Edges) else 0
