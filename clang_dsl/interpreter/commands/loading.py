"""`data` and `join`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from clang_dsl.data.dataset import Dataset
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.readers.origin import Origin
from clang_dsl.data.readers.read import read
from clang_dsl.interpreter.commands.objects import with_objects
from clang_dsl.interpreter.options import DataSource
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State


def data(state: State, step: Step) -> State:
    dataset = read(origin_of(step.values["source"]), step.options, state.host, step.folder)
    return loaded_state(state, step, dataset)


def loaded_state(state: State, step: Step, dataset: Dataset) -> State:
    return State(
        state.host,
        state.home,
        state.lets,
        state.written,
        state.statements,
        geometry=Geometry(dataset, state.host.say),
        loaded=step,
        earlier_nodes=len(state.written.nodes),
        named_views=state.named_views,
    )


def join(state: State, step: Step) -> State:
    from clang_dsl.data.join import join as joined

    state, geometry = with_objects(state)
    origin = origin_of(step.values["source"])
    dataset = joined(geometry.dataset, origin, step.options, state.host, step.folder)
    labelings = {name: it.describing(dataset) for name, it in state.labelings.items()}
    return replace(state, geometry=geometry.of(dataset), labelings=labelings, shaped=step.span)


def origin_of(source: DataSource) -> Origin:
    form: Any = source.form
    span = source.span
    if form == "block":
        opens_on_its_own_line = not span.text[3:].partition("\n")[0].strip()
        return Origin(form, source.content, span.source.name, span.line + opens_on_its_own_line)
    names = {"list": "the list", "object": source.name or span.text}
    return Origin(form, source.content, names.get(form) or source.content)
