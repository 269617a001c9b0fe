"""`Fit`, the result of every clustering method, and the types that it holds."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints

if TYPE_CHECKING:
    from clang_dsl.core.mixtures.mixture import Mixture

NO_CLUSTER = -1


class Seeds(NamedTuple):
    """`init=[ids]`: the objects that are the first centres."""

    rows: Ints


class FirstLabels(NamedTuple):
    """`init=(EXPR)`: a first label for each object, from 0."""

    labels: Ints


Start = str | Seeds | FirstLabels | None  # "plusplus", "random", or None for the method's own


class Round(NamedTuple):
    """The state after one round of the winning start."""

    phase: str  # "start", "round", "exchange", ...
    labels: Ints
    objective: float
    moves: int
    centres: Floats | None = None  # c × s, those that the objects were assigned to
    beta: float | None = None
    memberships: Floats | None = None  # n × c, in half precision: they are only drawn


class Phylogeny(NamedTuple):
    """An unrooted tree. Nodes below `leaves` are the objects; branch i joins `ends[i]`."""

    leaves: int
    ends: Ints  # branches × 2
    lengths: Floats  # may be negative


class Choice(NamedTuple):
    """How c was picked."""

    criterion: str
    scores: Mapping[str, Mapping[int, float]]  # by name, then by c; holds `criterion`
    reason: str  # a sentence for the user
    clear: bool = True  # False: no clear structure


class Fit(NamedTuple):
    """A partition. Labels count from 0 here; users see them plus one."""

    labels: Ints
    objective: float | None = None
    rounds: int | None = None
    scores: Mapping[str, float] = MappingProxyType({})  # beta, ncut, modularity, ...
    memberships: Floats | None = None  # n × c
    centres: Floats | None = None  # c × s, among the space's points
    mixture: Mixture | None = None
    prices: Floats | None = None  # with size bounds: added to each centre's squared distance
    medoids: Ints | None = None  # c rows, where the method itself picks them
    linkage: Floats | None = None  # SciPy's format
    cut_height: float | None = None
    phylogeny: Phylogeny | None = None
    column_labels: Ints | None = None
    paired: bool = False  # column cluster k belongs with row cluster k
    replay: Callable[[], Sequence[Round]] | None = None  # reruns the winner, keeping each round
    choice: Choice | None = None
    used: Mapping[str, object] = MappingProxyType({})  # option values that the method chose
    notes: tuple[str, ...] = ()

    def renumbered(self) -> Fit:
        """The same partition with the largest cluster first, and ties by first member."""
        widths = [len(part) for part in (self.centres, self.medoids) if part is not None]
        if self.memberships is not None:
            widths.append(self.memberships.shape[1])
        if self.paired and self.column_labels is not None:
            widths.append(int(self.column_labels.max()) + 1)
        order = _by_size(self.labels, max(widths, default=0))
        columns = self.column_labels
        if columns is not None:
            columns = _relabel(columns, order if self.paired else _by_size(columns))
        replay = self.replay
        return self._replace(
            labels=_relabel(self.labels, order),
            memberships=None if self.memberships is None else self.memberships[:, order],
            centres=None if self.centres is None else self.centres[order],
            mixture=self.mixture and self.mixture.reordered(order),
            prices=None if self.prices is None else self.prices[order],
            medoids=None if self.medoids is None else self.medoids[order],
            column_labels=columns,
            replay=replay and (lambda: [_renumber_step(step, order) for step in replay()]),
        )


def _by_size(labels: Ints, count: int = 0) -> Ints:
    rows = np.flatnonzero(labels != NO_CLUSTER)
    sizes = np.bincount(labels[rows], minlength=count)
    first = np.full(len(sizes), len(labels))
    np.minimum.at(first, labels[rows], rows)
    return np.lexsort((first, -sizes))


def _relabel(labels: Ints, order: Ints) -> Ints:
    """Labels beyond `order`, of clusters that an earlier round had, keep their numbers."""
    rank = np.arange(max(len(order), int(labels.max(initial=0)) + 1))
    rank[order] = np.arange(len(order))
    return np.append(rank, NO_CLUSTER)[labels]


def _renumber_step(step: Round, order: Ints) -> Round:
    centres = step.centres
    if step.memberships is not None:
        step = step._replace(memberships=step.memberships[:, order])
    if centres is None:
        return step._replace(labels=_relabel(step.labels, order))
    if len(centres) < len(order):
        return step  # these are not yet the final clusters
    centres = np.concatenate([centres[order], centres[len(order) :]])
    return step._replace(labels=_relabel(step.labels, order), centres=centres)
