"""`scale`."""

from __future__ import annotations

from dataclasses import replace

from clang_dsl.catalog.entries import load
from clang_dsl.data.transforms.scaling import scaled
from clang_dsl.interpreter.commands.objects import ending, with_objects
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State


def scale(state: State, step: Step) -> State:
    state, geometry = with_objects(state)
    name, scaling = step.entry.name, load(step.entry.run)
    dataset = scaled(geometry.dataset, name, scaling, state.host.say, **step.options)
    return replace(ending(state, step.span), geometry=geometry.of(dataset))
