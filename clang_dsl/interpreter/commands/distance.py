"""`distance`."""

from __future__ import annotations

from dataclasses import replace

from clang_dsl.catalog.entries import Distance
from clang_dsl.data.dataset import find_column
from clang_dsl.data.geometry import Geometry
from clang_dsl.errors import CdotError
from clang_dsl.interpreter.commands.objects import ending, with_objects
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State


def distance(state: State, step: Step) -> State:
    assert isinstance(step.variant, Distance)
    state, geometry = with_objects(state)
    dataset, categorical = geometry.dataset, step.options["categorical"]
    if categorical is not None:
        categorical = [find_column(name, dataset.columns) for name in categorical]
        if taken := [name for name in categorical if name in (dataset.truth, *dataset.features)]:
            raise CdotError(
                f"{taken[0]} is the truth or a numeric feature, so it cannot be a category here",
                step.given["categorical"],
                ["to read numbers as categories, put categorical= on `data`"],
            )
    geometry = Geometry(dataset, state.host.say, step.variant, categorical)
    return replace(ending(state, step.span), geometry=geometry)
