"""The spectral embedding of a row–column graph that may have several connected components."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.coclustering.joint import JointDistribution
from clang_dsl.core.coclustering.spectrum import Spectrum, spectrum
from clang_dsl.errors import counted

STRAY = 0.03  # a component is stray below this share of the heaviest's rows and mass


def embed(joint: JointDistribution, c: int) -> Spectrum:
    """The spectrum for up to c clusters.

    Cutting off a tiny component, such as one note in another language, costs nothing, so each would
    take a cluster. They are left out of the result's `joint` if the rest can fill c clusters.
    """
    found = spectrum(joint, c - 1)
    if not (found.values > 1 - 1e-6).any():
        return found
    n = len(joint.rows)
    components = _components(joint)
    mass, rows = np.bincount(components[:n], joint.row_sums), np.bincount(components[:n])
    stray = ((mass < STRAY * mass[0]) & (rows < STRAY * rows[0]))[components]
    if stray.any():
        rest = joint.only(~stray[:n], ~stray[n:])
        if c <= min(rest.distinct_rows, rest.distinct_columns):
            strays = f"{counted(stray[:n].sum(), 'row')} and {counted(stray[n:].sum(), 'column')}"
            rest.notes += (f"{strays} share nothing with the rest, and are left in cluster 0",)
            return embed(rest, c)
    contrasts = _contrasts(mass, min(len(mass) - 1, len(found.values)))
    found.coordinates[:, : contrasts.shape[1]] = contrasts[components]
    return found


def _components(joint: JointDistribution) -> Ints:
    """The connected component of each row and then of each column. The heaviest is number 0."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    p = joint.p
    n, width = p.shape
    edges = p.data, p.indices + n, np.pad(p.indptr, (0, width), mode="edge")
    _, components = connected_components(csr_array(edges, shape=(n + width, n + width)))
    order = np.argsort(-np.bincount(components[:n], joint.row_sums), kind="stable")
    return np.argsort(order)[components]


def _contrasts(mass: Floats, count: int) -> Floats:
    """Coordinates that contrast each component with all lighter ones (Helmert contrasts).

    Every contrast of components has the singular value 1, so the solver's choice is arbitrary.
    These separate the heaviest components first.
    """
    onward = np.cumsum(mass[::-1])[::-1]
    own, lighter = mass[:count] / onward[:count], onward[1 : count + 1] / onward[:count]
    shape = len(mass), count
    signed = np.eye(*shape) * np.sqrt(lighter / own) - np.tri(*shape, -1) * np.sqrt(own / lighter)
    return signed / np.sqrt(onward[:count])
