"""A tree that came as data can be drawn and saved with no `cluster`."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from clang_dsl.catalog.commands.cluster import BY
from clang_dsl.catalog.usage import require_output
from clang_dsl.core.fit import Fit
from clang_dsl.data.expressions.scopes import CURRENT
from clang_dsl.data.given_tree import GivenTree
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.labeling import Labeling
from clang_dsl.interpreter.plan import Step
from clang_dsl.interpreter.state import State

UNCUT = BY.defaults()  # the options by which that one cluster is known


def require_drawable(state: State, view: Step) -> None:
    """A view needs something from the method, but a given tree is there whichever was used."""
    if not (view.entry.name == "tree" and has_given_tree(state)):
        require_output(view.entry, state.current.clustering.method, view.span)


def has_given_tree(state: State) -> bool:
    return state.geometry is not None and state.geometry.dataset.holds(GivenTree)


def with_leaves_as_one(state: State) -> State:
    """If the user has clustered nothing, the leaves are one cluster."""
    current = state.labelings.get(CURRENT)
    is_stale = state.ended and current and current.clustering.options is UNCUT
    if (state.labelings and not is_stale) or state.geometry is None or not has_given_tree(state):
        return state
    geometry, n = state.geometry, state.geometry.dataset.n
    clustering = Clustering(geometry, Fit(np.zeros(n, np.intp)), BY, UNCUT, geometry.space)
    return replace(state, labelings={CURRENT: Labeling(clustering, np.arange(n))}, ended=None)
