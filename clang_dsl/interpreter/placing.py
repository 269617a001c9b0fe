"""What `cluster like` changes in a program: how its data is read, and whether that streams."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from clang_dsl.catalog.commands.cluster import CLUSTER, LIKE
from clang_dsl.catalog.commands.common import RUN
from clang_dsl.catalog.commands.loading import DATA
from clang_dsl.catalog.commands.save import SAVE
from clang_dsl.interpreter.plan import Action, Program, Step

DATA_FOR_A_MODEL = replace(DATA, run=f"{RUN}.clustering.like:data")
STREAMED_FORMATS = ("parquet", "csv", "tsv")


def foreseeing(program: Program) -> Program:
    """Each `data` whose first `cluster` is `cluster like` reads with that model's roles."""

    def actions() -> Iterator[Action]:
        for place, action in enumerate(program.actions):
            is_data = isinstance(action, Step) and action.command is DATA
            like = _first_clustering(program.actions, place + 1) if is_data else None
            if isinstance(action, Step) and like and like.variant is LIKE:
                values = {**action.values, "like": like}
                action = action._replace(command=DATA_FOR_A_MODEL, values=values)
            yield action

    return program._replace(actions=tuple(actions()))


def only_places(program: Program) -> bool:
    """Whether the program reads, places and saves, and so may do without all the rows at once."""
    steps = program.steps
    return (
        len(steps) > 1
        and (steps[0].command, steps[1].variant) == (DATA_FOR_A_MODEL, LIKE)
        and all(step.command is SAVE for step in steps[2:])
    )


def _first_clustering(actions: Sequence[Action], start: int) -> Step | None:
    for place in range(start, len(actions)):
        action = actions[place]
        if isinstance(action, Step) and action.command in (CLUSTER, DATA):
            return action
    return None
