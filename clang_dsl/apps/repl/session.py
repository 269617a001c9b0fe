"""The lines that have run, and the state after each. Nothing here prints."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from clang_dsl.catalog.commands import CLUSTER, COMMANDS, VIEW
from clang_dsl.errors import CdotError, Source
from clang_dsl.host import Host
from clang_dsl.interpreter.check import check
from clang_dsl.interpreter.formats import is_pure_dot
from clang_dsl.interpreter.outputs import dot_of
from clang_dsl.interpreter.plan import Action, DotBlock, Step
from clang_dsl.interpreter.run import first_state, reserve_inputs, run_actions
from clang_dsl.interpreter.state import State
from clang_dsl.messages import Message
from clang_dsl.syntax.lexing.lexer import Lexer

STYLE = COMMANDS["style"]
MOST_UNASKED = 1000  # nodes and edges; a larger graph takes long to lay out before it is clustered


class Executed(NamedTuple):
    """One action that ran."""

    action: Action
    before: State
    after: State
    said: Sequence[Message] = ()


class Turn(NamedTuple):
    """Where things stand after one line."""

    text: str
    state: State
    records: tuple[Executed, ...] = ()  # since the graph began
    fresh: tuple[Executed, ...] = ()  # those of this line
    has_figure: bool = False
    problem: CdotError | None = None  # why a clustering has no figure
    notes: Sequence[Message] = ()  # what drawing the figure said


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
        host.messages.clear()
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
                before, start = state, len(host.messages)
                state = run_actions(before, [action])
                fresh.append(Executed(action, before, state, host.messages[start:]))
                answer(fresh[-1])
        if state is self.state:
            return self.turns[-1]
        return self._drawn(Turn(source.text, state, (*records, *fresh), tuple(fresh)))

    def accept(self, turn: Turn) -> None:
        if turn is not self.turns[-1]:
            self.turns.append(turn)

    def _drawn(self, turn: Turn) -> Turn:
        """Looks that cannot be drawn are refused; a clustering that does not suit them is not."""
        state, actions = turn.state, [record.action for record in turn.fresh]
        if not state.is_clustered and _graph_size(state) > MOST_UNASKED:
            return turn
        try:
            with hushed(self.host) as notes:
                dot_of(state)
        except CdotError as error:
            if _awaits_cluster(state, error):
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
def hushed(host: Host) -> Iterator[list[Message]]:
    """Collects what is said, in place of showing it."""
    said: list[Message] = []
    listener, host.listener = host.listener, said.append
    try:
        yield said
    finally:
        host.listener = listener


def is_step(action: Action, *commands: object) -> bool:
    return isinstance(action, Step) and action.command in commands


def is_look(action: Action) -> bool:
    return isinstance(action, DotBlock) or is_step(action, VIEW, STYLE)


def _is_let(record: Executed) -> bool:
    return not isinstance(record.action, Step | DotBlock)


def _graph_size(state: State) -> int:
    if state.geometry is None:
        return len(state.written.nodes) + len(state.written.edges)
    dataset = state.geometry.dataset
    return dataset.n + len(dataset.edges.weights) if dataset.edges else 0


def _awaits_cluster(state: State, error: CdotError) -> bool:
    try:
        _ = state.current
    except CdotError as lack:
        return lack.message == error.message
    return False
