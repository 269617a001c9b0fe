"""Finds the statements that the current figure depends on, for `.script`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from clang_dsl.apps.repl.session import Executed, captured, is_look, is_step
from clang_dsl.catalog.commands import COMMANDS
from clang_dsl.catalog.commands.cluster import AUTO, CLUSTER
from clang_dsl.catalog.commands.distance import DISTANCE
from clang_dsl.catalog.commands.looks import PANELS, STYLE, VIEW
from clang_dsl.catalog.functions import OF_CLUSTERING
from clang_dsl.errors import CdotError, Span
from clang_dsl.interpreter.outputs import dot_of
from clang_dsl.interpreter.plan import Action, AutoChoice, DotBlock, Let, Step
from clang_dsl.interpreter.state import State
from clang_dsl.syntax.lexing.lexer import tokens
from clang_dsl.syntax.resolve import extend
from clang_dsl.syntax.values import Name
from clang_dsl.syntax.written import WrittenGraph

CURRENT = "cluster"
OF_CURRENT = frozenset({*OF_CLUSTERING, "name", "size", "crossing", "stability", "unusual"})


def needed(records: Sequence[Executed], state: State) -> list[Action]:
    """`state` is the one that `records` led to."""
    records = _since_data(records, state)
    with captured(state.host):
        records = _without_unseen_looks(records, state)
    return _without_unused_lets(_without_replaced_steps(records))


def _since_data(records: Sequence[Executed], state: State) -> list[Executed]:
    """Drop outputs, replaced views, and commands before the last `data`. `let` and DOT stay."""
    shown = [state, *_panels(state)]
    start = min(
        next((at for at, it in enumerate(records) if it.action is each.loaded), 0) for each in shown
    )

    # `cluster auto` builds a tree if the view in force needs one, so then those views count too.
    autos = (
        it for it in records[start:] if isinstance(it.action, Step) and it.action.variant is AUTO
    )
    heeded = [it.before.view for it in autos if it.before.view]
    views = [it.view for it in shown] + (heeded if any(it.entry.needs for it in heeded) else [])

    def lasts(place: int, record: Executed) -> bool:
        action = record.action
        if not isinstance(action, Step):
            return True
        is_old_view = action.command is VIEW and all(action is not view for view in views)
        # A report that added a caution has changed the figure.
        is_idle = action.command.is_output and record.after.labelings is record.before.labelings
        return place >= start and not is_idle and not is_old_view

    return [record for place, record in enumerate(records) if lasts(place, record)]


def _panels(state: State) -> list[State]:
    if state.view is None or state.view.variant is not PANELS:
        return []
    return [state.named_views[name] for name in state.view.values["views"]]


def _without_unseen_looks(records: list[Executed], state: State) -> list[Executed]:
    """Drops each style and DOT statement without which the DOT is the same."""
    dot = _dot_or_none(state)
    if dot is None or state.is_plain or any(it.loaded is not state.loaded for it in _panels(state)):
        return records
    for record in records[::-1]:
        action = record.action
        if not state.loaded and isinstance(action, Step) and not is_look(action):
            break  # what was written above is the data
        if isinstance(action, DotBlock) or is_step(action, STYLE):
            others = [it for it in records if it is not record]
            if _dot_or_none(_with_looks(state, others)) == dot:
                records = others
    return records


def _with_looks(state: State, records: Sequence[Executed]) -> State:
    written = WrittenGraph(state.written.name, state.written.directed, state.written.strict)
    for block in (it.action for it in records if isinstance(it.action, DotBlock)):
        written = extend(written, block.statements, block.directed)
    styles = tuple(it.after.styles[-1] for it in records if is_step(it.action, STYLE))
    return replace(state, written=written, styles=styles, earlier_nodes=len(written.nodes))


def _dot_or_none(state: State) -> str | None:
    try:
        return dot_of(state)
    except CdotError:
        return None


def _without_replaced_steps(records: list[Executed]) -> list[Action]:
    """From the end back, a clustering or a distance stays only if something later reads it."""
    # The view and the styles are worked out last, wherever they were written.
    looks = [it.action for it in records if is_step(it.action, VIEW, STYLE)]
    read_by_looks = {CURRENT}.union(*map(_labelings_read, looks))
    wanted = set(read_by_looks)
    wants_distance = True
    kept: list[Action] = []
    while records:
        record = records.pop()
        action = record.action
        if isinstance(action, Step) and action.command is CLUSTER:
            made = {CURRENT, (action.alias or CURRENT).casefold()}
            if not made & wanted and (lasting := _lasting_part(record)) is not None:
                records += lasting
                continue
            wanted, wants_distance = wanted - made, True
        elif isinstance(action, Step) and action.command is VIEW and action.alias:
            wanted |= read_by_looks  # a panel keeps the clusterings of its time
        elif is_step(action, DISTANCE):
            if not wants_distance:
                continue
            wants_distance = False
        elif isinstance(action, Step) and action.command.is_output and CURRENT not in wanted:
            continue  # its caution went with a clustering that was replaced
        if isinstance(action, Step) and not is_look(action):
            wanted |= _labelings_read(action)
        kept.append(action)
    return kept[::-1]


def _lasting_part(record: Executed) -> list[Executed] | None:
    """The steps that repeat a replaced `cluster`'s changes to the data; None if it must stay."""
    before, after = record.before.geometry, record.after.geometry
    if before is None or before is after:
        return []
    choice = next((it for it in record.events if isinstance(it, AutoChoice)), None)
    if choice is None:
        return None
    return [record._replace(action=step) for step in choice.steps[:-1]] or None


def _labelings_read(action: Action) -> set[str]:
    assert isinstance(action, Step)
    names = [*_names_in((action.values, action.options))]
    for option in (it for it in action.entry.options if it.names == "column"):
        given = action.options.get(option.name) or ()
        names += [given] if isinstance(given, str) else given
    read = set(map(str.casefold, names))
    return {*read, CURRENT} if OF_CURRENT & read else read


def _names_in(value: object) -> Iterator[str]:
    if isinstance(value, Name):
        yield value.text.rpartition(".")[2]  # `source.NAME` reads NAME
    elif isinstance(value, Mapping | tuple | list) and not isinstance(value, Span):
        for part in value.items() if isinstance(value, Mapping) else value:
            yield from _names_in(part)


def _without_unused_lets(actions: list[Action]) -> list[Action]:
    wanted: set[str] = set()
    kept: list[Action] = []
    for action in reversed(actions):
        if isinstance(action, Let):
            is_written = bool(kept) and kept[-1].span is action.span  # it sets several names
            if is_written or action.name not in wanted:
                continue
            wanted.remove(action.name)
        text = action.span.text
        wanted |= {text[a + 1 : b] for kind, a, b in tokens(text, COMMANDS) if kind == "parameter"}
        kept.append(action)
    return kept[::-1]
