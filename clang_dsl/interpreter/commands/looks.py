"""`view` and `style`."""

from __future__ import annotations

from dataclasses import replace

from clang_dsl.data.expressions.styles import Style
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State


def view(state: State, step: Step) -> State:
    return replace(state, view=step)


def style(state: State, step: Step) -> State:
    added = Style(step.entry.name, step.values["where"], step.values["attributes"], step.span)
    return replace(state, styles=(*state.styles, added))
