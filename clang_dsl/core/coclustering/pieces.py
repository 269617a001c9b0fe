"""The spectrum of a row–column graph that may fall in separate pieces."""

from __future__ import annotations

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.coclustering.joint import Joint
from clang_dsl.core.coclustering.spectrum import Spectrum, spectrum
from clang_dsl.errors import counted

STRAY = 0.03  # of the heaviest piece, both in rows and in mass


def embed(joint: Joint, c: int) -> Spectrum:
    """The spectrum for up to c clusters.

    Cutting off a stray piece, such as one note in another language, costs nothing, so each would
    take a cluster. They are left out of the result's `joint` if the rest can fill c clusters.
    """
    found = spectrum(joint, c - 1)
    if not (found.values > 1 - 1e-6).any():
        return found
    n = len(joint.rows)
    pieces = _pieces(joint)
    mass, rows = np.bincount(pieces[:n], joint.row_sums), np.bincount(pieces[:n])
    stray = ((mass < STRAY * mass[0]) & (rows < STRAY * rows[0]))[pieces]
    if stray.any():
        rest = joint.only(~stray[:n], ~stray[n:])
        if c <= min(rest.distinct_rows, rest.distinct_columns):
            strays = f"{counted(stray[:n].sum(), 'row')} and {counted(stray[n:].sum(), 'column')}"
            rest.notes += (f"{strays} share nothing with the rest, and are left in cluster 0",)
            return embed(rest, c)
    contrasts = _contrasts(mass, min(len(mass) - 1, len(found.values)))
    found.places[:, : contrasts.shape[1]] = contrasts[pieces]
    return found


def _pieces(joint: Joint) -> Ints:
    """The piece of each row and then of each column. The heaviest piece is 0."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    p = joint.p
    n, width = p.shape
    edges = p.data, p.indices + n, np.pad(p.indptr, (0, width), mode="edge")
    _, pieces = connected_components(csr_array(edges, shape=(n + width, n + width)))
    order = np.argsort(-np.bincount(pieces[:n], joint.row_sums), kind="stable")
    return np.argsort(order)[pieces]


def _contrasts(mass: Floats, count: int) -> Floats:
    """Places that set each piece against all the lighter ones.

    Any contrast of pieces has the singular value 1. These part the heaviest pieces first.
    """
    onward = np.cumsum(mass[::-1])[::-1]
    own, lighter = mass[:count] / onward[:count], onward[1 : count + 1] / onward[:count]
    shape = len(mass), count
    signed = np.eye(*shape) * np.sqrt(lighter / own) - np.tri(*shape, -1) * np.sqrt(own / lighter)
    return signed / np.sqrt(onward[:count])
