"""t-SNE (van der Maaten and Hinton 2008), with the repulsion estimated from a sample of pairs.

Places are complex numbers, so that each step is one pass over an array.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.nearest import nearest
from clang_dsl.core.distances.space import Space
from clang_dsl.core.projection import principal_axes

Places: TypeAlias = "np.ndarray[Any, np.dtype[np.complex64]]"

NEIGHBOURS = 12
SAMPLED = 32  # others that each object is compared with in a round
ROUNDS = 400
EARLY_ROUNDS = 80  # in which groups form, under a stronger attraction
EARLY_PULL, LATE_PULL = 8.0, 1.1
RATE, MOMENTUM = 0.7, 0.8
LONGEST_STEP = 1.0  # a sampled push can be far too strong
START_SPREAD = 0.01


def tsne(space: Space) -> Floats:
    """A place in the plane for each object, near its nearest others. It depends on nothing else."""
    return space.remember("tsne", lambda: _descend(space))


def neighbours_of(space: Space) -> Ints:
    """n × k: the nearest others of each object, the nearest first."""

    def compute() -> Ints:
        found = nearest(space.quickest(), min(NEIGHBOURS + 1, space.n))
        is_self = found.objects == np.arange(space.n)[:, None]
        ranks = np.argsort(np.where(is_self, -1, found.distances), axis=1, kind="stable")
        return np.take_along_axis(found.objects, ranks[:, 1:], axis=1)

    return space.remember("neighbours", compute)


def _descend(space: Space) -> Floats:
    if space.n < 3:
        return principal_axes(space, 2).coordinates
    rng = np.random.default_rng(0)
    others = np.ascontiguousarray(neighbours_of(space).T)
    # Affinities go by rank, so that any distance will do, whatever its scale or skew.
    weights = 1 / np.arange(2, len(others) + 2, dtype=np.float32)[:, None]
    weights /= weights.sum()
    places, velocity = _start(space, rng), np.zeros(space.n, np.complex64)
    typical = 1.0  # the mean kernel over all pairs, as recent samples show it
    for done in range(ROUNDS):
        push, sampled = _repulsion(places, rng)
        typical += 0.1 * (sampled - typical)
        pull = EARLY_PULL if done < EARLY_ROUNDS else LATE_PULL
        step = RATE / 2 * (_attraction(places, others, weights) + push / (pull * typical))
        step /= np.maximum(np.abs(step) / LONGEST_STEP, 1)
        velocity = MOMENTUM * velocity + min(1, 2 * (1 - done / ROUNDS)) * step
        places += velocity
    return np.c_[places.real, places.imag].astype(float)


def _start(space: Space, rng: np.random.Generator) -> Places:
    """The principal axes, which keep the broad layout. The noise parts objects that coincide."""
    start = principal_axes(space, 2).coordinates
    start = start / (np.abs(start).max() or 1) + 1e-3 * rng.normal(size=start.shape)
    return (START_SPREAD / start.std() * (start @ [1, 1j])).astype(np.complex64)


def _attraction(places: Places, others: Ints, weights: Floats) -> Places:
    towards = places[others] - places
    towards *= weights * _kernel(towards)
    force = towards.sum(axis=0)
    np.subtract.at(force, others.ravel(), towards.ravel())
    return force


def _repulsion(places: Places, rng: np.random.Generator) -> tuple[Places, float]:
    """The mean push on each object, and the mean kernel, over a sample of pairs.

    The objects are shuffled into a ring, and each is paired with the next few.
    """
    n = len(places)
    count, order = min(SAMPLED, n - 1), rng.permutation(n)
    ring = places[order]
    away = ring - sliding_window_view(np.concatenate([ring[1:], ring[:count]]), n)
    kernel = _kernel(away)
    away *= kernel * kernel
    pushes = np.concatenate([away.sum(axis=0), np.zeros(count, np.complex64)])
    for shift, row in enumerate(away, 1):
        pushes[shift : shift + n] -= row
    pushes[:count] += pushes[n:]
    ring[order] = pushes[:n] / count
    return ring, float(kernel.mean())


def _kernel(offsets: Places) -> Floats:
    return 1 / (1 + offsets.real**2 + offsets.imag**2)
