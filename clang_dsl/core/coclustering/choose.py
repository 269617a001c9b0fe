"""`c=auto` for co-clustering: the c whose spectral cut has the highest bipartite modularity."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from clang_dsl.core.arrays import Sparse
from clang_dsl.core.coclustering.gpcc import cut
from clang_dsl.core.coclustering.joint import Joint, require_distinct
from clang_dsl.core.coclustering.pieces import embed
from clang_dsl.core.fit import Choice, Fit
from clang_dsl.progress import track

MOST = 10
SAMPLE_ENTRIES = 1_000_000
SHUFFLED_ENTRIES = 100_000  # in all the shuffled copies: the larger a copy, the less they vary
FEWEST_COPIES, MOST_COPIES = 2, 19
MARGIN = 1.1  # the data's score is the best of several, and a shuffle is only nearly fair


def by_modularity(
    fit: Callable[[Sparse, int], Fit],
    matrix: Sparse,
    counts: range | None,
    *,
    rng: np.random.Generator,
    may_sample: bool,
) -> Fit:
    joint = Joint(_sample(matrix, rng) if may_sample else matrix)
    if counts is None:
        counts = range(2, max(2, min(MOST, len(joint.rows) // 2)) + 1)
    else:
        require_distinct("c", counts[0], joint.distinct_rows, "row")
        require_distinct("c", counts[0], joint.distinct_columns, "column")
    limit = min(joint.distinct_rows, joint.distinct_columns)
    tried = [c for c in counts if c <= limit] or [1]
    found = embed(joint, tried[-1])
    scores = {c: cut(found, c, rng).scores["modularity"] for c in track("c", tried)}
    best = max(tried, key=lambda c: round(scores[c], 9))
    chance = _by_chance(found.joint, best, rng) if best > 1 else 0.0
    reason = f"c={best} has the highest modularity, {scores[best]:.3f}"
    if best > 1:
        reason += f"; shuffled counts reach {chance:.3f}"
    if tried[0] < best == tried[-1] < limit:
        reason += "; it is the largest c tried, so a larger one may be better"
    clear = best > 1 and scores[best] > MARGIN * chance
    choice = Choice("modularity", {"modularity": scores}, reason, clear)
    return fit(matrix, best)._replace(choice=choice)


def _sample(matrix: Sparse, rng: np.random.Generator) -> Sparse:
    n = matrix.shape[0]
    size = max(100 * MOST, n * SAMPLE_ENTRIES // max(1, matrix.nnz))
    return matrix if size >= n else matrix[np.sort(rng.choice(n, size, replace=False))]


def _by_chance(joint: Joint, c: int, rng: np.random.Generator) -> float:
    """The highest modularity of c co-clusters in shuffled copies of the data."""
    highest = 0.0
    copies = min(MOST_COPIES, max(FEWEST_COPIES, SHUFFLED_ENTRIES // joint.p.nnz))
    for _ in track("shuffled copies", range(copies)):
        copy = Joint(_shuffled(joint, rng))
        most = min(c, copy.distinct_rows, copy.distinct_columns)
        highest = max(highest, cut(embed(copy, most), most, rng).scores["modularity"])
    return highest


def _shuffled(joint: Joint, rng: np.random.Generator) -> Sparse:
    """A matrix with much the same sums, in which a row says nothing about its columns."""
    from scipy.sparse import csr_array

    p = joint.p
    if p.nnz > p.shape[0] * p.shape[1] / 2:
        # Entries that moved would mostly collide, so each column deals out its shares instead.
        sums = joint.row_sums[:, None]
        return csr_array(rng.permuted(p.toarray() / sums, axis=0) * sums)
    entries = p.tocoo()
    return csr_array((entries.data, (rng.permutation(entries.row), entries.col)), shape=p.shape)
