"""The clusterings that a figure shows. Panels may show several, and each gets its own table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from clang_dsl.data.expressions.scopes import CURRENT
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.interpreter.commands.figure import Figure, figure_of
from clang_dsl.interpreter.commands.given_tree import with_leaves_as_one
from clang_dsl.interpreter.state import State


class Subject(NamedTuple):
    state: State  # in which it is the current clustering
    figure: Figure  # the first that shows it
    letters: Sequence[str]  # of its panels

    @property
    def clustering(self) -> Clustering:
        return self.state.current.clustering


def subjects_of(state: State) -> list[Subject]:
    """None, for a graph that is not clustered."""
    panels = figure_of(state).panels
    if "" not in panels and state.view:
        states = [state.named_views[name] for name in dict.fromkeys(state.view.values["views"])]
    elif with_leaves_as_one(state).is_clustered:
        states = [state]
    else:
        return []
    found: dict[int, Subject] = {}
    for (letter, figure), own in zip(panels.items(), states, strict=True):
        own, clustering = with_leaves_as_one(own), figure.shown.whole
        if (
            own.current.clustering is not clustering
        ):  # a given tree's leaves, as the figure has them
            own = replace(own, labelings={CURRENT: own.current._replace(clustering=clustering)})
        first = found.get(id(clustering.fit), Subject(own, figure, ()))
        found[id(clustering.fit)] = first._replace(letters=(*first.letters, letter))
    return list(found.values())
