"""The pairs of records that are worth measuring, by prefix filtering (Chaudhuri and others 2006).

A record within h of another finds all but a share h of its weight there. So it is enough to look
up its rarest words, until they make more than h. That finds every close pair of names. Records of
several columns must also share words that are rare, alone or together, so they may lose a pair.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import block_diag, csr_array, hstack

from clang_dsl.core.arrays import Floats, Ints, Sparse
from clang_dsl.core.matching.field import NameColumn
from clang_dsl.core.threads import parallel_map
from clang_dsl.limits import require_memory

HITS_AT_ONCE = 2_000_000
WORTH = 20  # measuring a pair costs more than this many hits, which may rule it out
MOST_HITS = 1000  # of a word by which records of several columns are looked up
LEAST_WORDS = 3  # by which they are looked up, however common
MOST_PARTNERS = 20  # records that would share the same words by chance
BYTES_PER_PAIR = 150
ROUNDING = 1e-9

Found = tuple[Ints, Ints, Floats]


def candidates(
    fields: Sequence[NameColumn],
    weights: Floats,
    codes: Ints,
    height: float,
    measure: Callable[[Ints, Ints], Found],
) -> Found:
    """What `measure` keeps of the pairs that may be within `height`, a block at a time."""
    columns = list(zip(fields, weights, codes.T, strict=True))
    shares = hstack([it.shares[own] * weight for it, weight, own in columns], "csr")
    holders = hstack([it.terms[own] for it, _, own in columns], "csr").T.tocsr()
    stand_ins = block_diag([it.stands_for.T for it in fields], "csr")
    hits = (stand_ins > 0) @ np.diff(holders.indptr).astype(np.int64)
    probes = _probes(shares, hits, height, len(fields) > 1)
    needed = probes.sum(axis=1) - height - ROUNDING
    excused = (codes == 0) @ weights  # what a record's gaps may hide
    costs = np.cumsum(np.append(0, hits[probes.indices]))[probes.indptr[1:]]
    starts = np.flatnonzero(np.diff(costs // HITS_AT_ONCE, prepend=-1)).tolist()
    counts = []
    # One product adds up two things: the weight that is found, and how rare the shared words are.
    probes = probes.astype(complex)
    probes.data += 1j * np.log(len(codes) / hits[probes.indices].clip(1, len(codes)))
    rarity = np.log(len(codes) / MOST_PARTNERS) if len(fields) > 1 else -np.inf
    rarity = np.minimum(rarity, probes.sum(axis=1).imag / 2) - ROUNDING

    def of(block: tuple[int, int]) -> Found:
        start, stop = block
        found = probes[start:stop] @ stand_ins @ holders
        a, b = np.repeat(np.arange(start, stop), np.diff(found.indptr)), found.indices
        kept = np.flatnonzero((found.data.imag >= rarity[a]) & (a < b))
        kept = kept[found.data.real[kept] + excused[b[kept]] >= needed[a[kept]]]
        pairs = measure(a[kept], b[kept])
        counts.append(len(pairs[0]))
        job = f"the pairs of names within {height:g} of each other"
        require_memory(BYTES_PER_PAIR * sum(counts), job, ["lower height"])
        return pairs

    blocks = parallel_map(of, pairwise([*starts, len(codes)]), "close pairs")
    a, b, distances = map(np.concatenate, zip(*blocks, strict=True))
    return a, b, distances


def _probes(shares: Sparse, hits: Ints, height: float, is_record: bool) -> Sparse:
    """`shares`, with only the words to look up: those that are needed, and more that are cheap."""
    n, lengths = shares.shape[0], np.diff(shares.indptr)
    rows = np.repeat(np.arange(n), lengths)
    order = np.argsort(rows * (hits.max() + 1) + hits[shares.indices], kind="stable")
    words, own = shares.indices[order], shares.data[order]

    def before(values: np.ndarray) -> Floats:
        sums = np.cumsum(values, dtype=float) - values
        return sums - sums[shares.indptr[rows]]

    if is_record:  # any column may be a gap in the other record, so no few words are enough
        kept = (hits[words] <= MOST_HITS) | (before(np.ones(len(own))) < LEAST_WORDS)
    else:
        is_needed = before(own) <= height + 1e-6
        budgets = WORTH * np.bincount(rows, (hits[words] - 1) * is_needed, n)
        kept = is_needed | (before(hits[words]) + hits[words] <= budgets[rows])
    return csr_array((own[kept], (rows[kept], words[kept])), shares.shape)
