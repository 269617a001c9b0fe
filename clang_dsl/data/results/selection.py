"""Some of a clustering's objects, for `view … where`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from clang_dsl.core.arrays import Ints
from clang_dsl.core.fit import Fit, Round
from clang_dsl.core.trees.prune import prune_linkage, prune_phylogeny
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.profiles import Profiles

if TYPE_CHECKING:
    from clang_dsl.core.validity.silhouette import Cohesion


class Selection(Clustering):
    """Numbers, names, colours, traits and silhouettes stay those of the whole clustering."""

    def __init__(self, whole: Clustering, rows: Ints) -> None:
        place = np.full(whole.dataset.n, -1)
        place[rows] = np.arange(len(rows))
        pairs = [pair._replace(a=int(place[pair.a]), b=int(place[pair.b])) for pair in whole.pairs]
        super().__init__(
            whole.geometry.of(whole.dataset.take(rows)),
            _part(whole.fit, rows),
            whole.method,
            whole.options,
            lambda: whole.measure().take(rows),
            whole.names,
            [pair for pair in pairs if min(pair.a, pair.b) >= 0],
            whole.hidden + whole.dataset.n - len(rows),
            lambda: whole.columns,
            cautions=whole.cautions,
            resampling=whole.resampling,
            unusual=None if whole.unusual is None else whole.unusual[rows],
        )
        self._whole = whole
        self.rows = rows  # each object's row in the whole

    @property
    def whole(self) -> Clustering:
        return self._whole

    def top(self, number: int) -> str:
        return self._whole.top(number)

    def colour_slot(self, number: int) -> int:
        return self._whole.colour_slot(number)

    @cached_property
    def profiles(self) -> Profiles:
        return self._whole.profiles

    @cached_property
    def cohesion(self) -> Cohesion:
        whole, rows = self._whole.cohesion, self.rows
        return whole._replace(
            silhouettes=whole.silhouettes[rows],
            own=whole.own[rows],
            runner_up=whole.runner_up[rows],
        )

    @cached_property
    def steps(self) -> Sequence[Round]:
        rows = self.rows
        return [
            step._replace(
                labels=step.labels[rows],
                memberships=None if step.memberships is None else step.memberships[rows],
            )
            for step in self._whole.steps
        ]

    @cached_property
    def _oddness(self) -> Ints:
        return self._whole._oddness[self.rows]


def _part(fit: Fit, rows: Ints) -> Fit:
    return fit._replace(
        labels=fit.labels[rows],
        memberships=None if fit.memberships is None else fit.memberships[rows],
        medoids=None,
        linkage=None if fit.linkage is None else prune_linkage(fit.linkage, rows),
        phylogeny=None if fit.phylogeny is None else prune_phylogeny(fit.phylogeny, rows),
    )
