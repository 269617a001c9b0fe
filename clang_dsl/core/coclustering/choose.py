"""`c=auto` for co-clustering: the c whose spectral cut has the highest bipartite modularity."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from clang_dsl.core.arrays import Sparse
from clang_dsl.core.coclustering.embedding import embed
from clang_dsl.core.coclustering.gpcc import cut
from clang_dsl.core.coclustering.joint import JointDistribution, require_distinct
from clang_dsl.core.fit import Choice, Fit
from clang_dsl.progress import track

MOST = 10
SAMPLE_ENTRIES = 1_000_000
LEAST_GAIN = 0.01  # of the highest modularity: what each further cluster must add
FEWEST_COPIES, MOST_COPIES = 2, 19
SHUFFLED_ENTRIES = 500_000  # over all shuffled copies; large copies vary less, so fewer will do
MARGIN = 1.1  # the data must beat the copies by this factor, as its c was the best of several
WIDE_MARGIN = 1.5  # a lead by this factor ends the test early


def by_modularity(
    fit: Callable[[Sparse, int], Fit],
    matrix: Sparse,
    counts: range | None,
    *,
    rng: np.random.Generator,
    may_sample: bool,
) -> Fit:
    joint = JointDistribution(_sample(matrix, rng) if may_sample else matrix)
    if counts is None:
        counts = range(2, max(2, min(MOST, len(joint.rows) // 2)) + 1)
    else:
        require_distinct("c", counts[0], joint.distinct_rows, "row")
        require_distinct("c", counts[0], joint.distinct_columns, "column")
    limit = min(joint.distinct_rows, joint.distinct_columns)
    tried = [c for c in counts if c <= limit] or [1]
    found = embed(joint, tried[-1])
    scores = {c: cut(found, c, rng).scores["modularity"] for c in track("c", tried)}
    highest = max(scores.values())
    best = max(tried, key=lambda c: scores[c] - c * LEAST_GAIN * highest)
    if scores[best] == highest:
        reason = f"c={best} has the highest modularity, {highest:.3f}"
    else:
        reason = (
            f"c={best} has a modularity of {scores[best]:.3f}, and more clusters add under"
            f" {LEAST_GAIN:.0%} each"
        )
    clear = False
    if best > 1:
        chance = _by_chance(found.joint, best, scores[best], rng)
        clear = scores[best] > MARGIN * chance
        reason += f"; shuffled counts reach {chance:.3f}"
    if not clear:
        reason = f"no clear structure: {reason}"
    elif tried[0] < best == tried[-1] < limit:
        reason += "; it is the largest c tried, so a larger one may be better"
    choice = Choice("modularity", {"modularity": scores}, reason, clear)
    return fit(matrix, best)._replace(choice=choice)


def _sample(matrix: Sparse, rng: np.random.Generator) -> Sparse:
    n = matrix.shape[0]
    size = max(100 * MOST, n * SAMPLE_ENTRIES // max(1, matrix.nnz))
    return matrix if size >= n else matrix[np.sort(rng.choice(n, size, replace=False))]


def _by_chance(joint: JointDistribution, c: int, score: float, rng: np.random.Generator) -> float:
    """The highest modularity in shuffled copies. It stops once the verdict on `score` is clear."""
    highest = 0.0
    copies = min(MOST_COPIES, max(FEWEST_COPIES, SHUFFLED_ENTRIES // joint.p.nnz))
    for made in track("shuffled copies", range(1, copies + 1)):
        copy = JointDistribution(_shuffled(joint, rng))
        most = min(c, copy.distinct_rows, copy.distinct_columns)
        highest = max(highest, cut(embed(copy, most), most, rng).scores["modularity"])
        if score <= MARGIN * highest or (made >= FEWEST_COPIES and score > WIDE_MARGIN * highest):
            break
    return highest


def _shuffled(joint: JointDistribution, rng: np.random.Generator) -> Sparse:
    """A matrix with much the same sums, in which a row says nothing about its columns."""
    from scipy.sparse import csr_array

    p = joint.p
    if p.nnz > p.shape[0] * p.shape[1] / 2:
        # In a dense matrix, moved entries would collide, so shuffle shares within each column.
        sums = joint.row_sums[:, None]
        return csr_array(rng.permuted(p.toarray() / sums, axis=0) * sums)
    entries = p.tocoo()
    return csr_array((entries.data, (rng.permutation(entries.row), entries.col)), shape=p.shape)
