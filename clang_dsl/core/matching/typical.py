"""Which spelling stands for a group."""

from __future__ import annotations

from collections import Counter

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.strings import Strings
from clang_dsl.core.fit import NO_CLUSTER
from clang_dsl.core.matching.runs import RowsByLabel
from clang_dsl.core.matching.space import NameSpace

MOST_COMPARED = 32  # members of a group, which the others are measured against


def spelling_ranks(space: NameSpace, strings: Strings, labels: Ints) -> Floats:
    """Lowest for a group's best member: the nearest to the others, of those that have a name.

    Ties go to the commonest spelling, the fewest gaps, the commonest words,
    and then to mixed case with no invisible characters.
    """
    sizes = np.bincount(labels + 1)[labels + 1]
    rows = np.flatnonzero((labels != NO_CLUSTER) & (sizes > 1))
    shuffled = np.random.default_rng(0).permutation(rows)
    places, others = RowsByLabel(shuffled, labels[shuffled], space.n).members(
        labels[rows], MOST_COMPARED
    )
    sums = np.bincount(places, space.paired(rows[places], others), len(rows))
    spelled, codes = strings[rows].tolist(), space.codes[rows]
    uses = Counter(spelled)
    keys = (
        codes[:, 0] == 0,
        sums.round(9),
        [-uses[it] for it in spelled],
        (codes == 0).sum(axis=1),
        np.round(sum(it.oddness[own] for it, own in zip(space.fields, codes.T, strict=True)), 9),
        [name.isupper() or name.islower() for name in (it.partition("\t")[0] for it in spelled)],
        [not it.replace("\t", "").isprintable() for it in spelled],
    )
    ranks = np.zeros(space.n)
    ranks[rows[np.lexsort(np.array(keys[::-1], float))]] = np.arange(len(rows))
    return ranks
