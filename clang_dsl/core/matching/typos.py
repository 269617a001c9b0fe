"""Which words are one slip of the hand apart, found without comparing all pairs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.matching.runs import pairs_within

SHORTEST, LONGEST = 3, 40  # letters of a word that may have a typo
#: A typo costs this many letters of the longer word. A changed letter costs most, because it
#: most often makes another name: Selex and Telex.
SLIP, CHANGE = 0.6, 1.0
FEMININE = 2.0  # a last a, added or changed, makes another person: Mario and Maria, Paul and Paula
FIRST_WIDE = "\u2e80"  # from here on, one character is a word or a syllable
BASE = np.uint64(0x9E3779B97F4A7C15)


def typos(words: Sequence[str]) -> tuple[Ints, Ints, Floats]:
    """Pairs of these distinct words, each with a likeness below 1. -ies for -y counts as a slip."""
    from rapidfuzz import distance, process

    lengths = np.array([len(it) if _may_slip(it) else 0 for it in words], int)
    spelled = np.array(words, object)
    a, b = _sharing_a_deletion(spelled, lengths)
    longer = np.maximum(lengths[a], lengths[b])
    edits = process.cpdist(spelled[a], spelled[b], scorer=distance.OSA.distance)
    kept = (edits == 1) & (longer > SHORTEST)
    a, b, longer = a[kept], b[kept], longer[kept]
    changed = process.cpdist(spelled[a], spelled[b], scorer=distance.Hamming.distance) == 1
    first_differs = spelled[a].astype("U1") != spelled[b].astype("U1")
    cost = np.where(changed & (lengths[a] == lengths[b]), CHANGE, SLIP) * (1 + first_differs)
    stems = np.array([it.removesuffix("a") for it in words], object)
    for her, him in (a, b), (b, a):
        ends_in_a = stems[her] != spelled[her]
        is_stem = np.array(list(map(str.startswith, spelled[him], stems[her])), bool)
        cost[ends_in_a & is_stem & (lengths[him] <= lengths[her])] = FEMININE
    place = {word: at for at, word in enumerate(words)}
    plurals = [(at, place.get(f"{it[:-3]}y")) for it, at in place.items() if it[4:].endswith("ies")]
    many, one = np.array([it for it in plurals if it[1] is not None], int).reshape(-1, 2).T
    likeness = 1 - np.append(cost / longer, SLIP / lengths[many].clip(SHORTEST))
    return np.append(a, many), np.append(b, one), likeness


def _may_slip(word: str) -> bool:
    return SHORTEST <= len(word) <= LONGEST and word.isalpha() and max(word) < FIRST_WIDE


def _sharing_a_deletion(words: np.ndarray, lengths: Ints) -> tuple[Ints, Ints]:
    """Two words that are one edit apart become equal when each loses at most one letter."""
    hashes: list[np.ndarray] = [np.zeros(0, np.uint64)]
    owners = [np.zeros(0, int)]
    powers = np.cumprod(np.full(LONGEST, BASE))
    for length in np.unique(lengths[lengths > 0]).tolist():
        rows = np.flatnonzero(lengths == length)
        letters = words[rows].astype(f"U{length}").view(np.uint32).reshape(-1, length)
        for dropped in range(length + 1):
            left = np.delete(letters, slice(dropped, dropped + 1), axis=1)
            hashes.append(left @ powers[: left.shape[1]])
            owners.append(rows)
    keys, rows = np.concatenate(hashes), np.concatenate(owners)
    a, b = (rows[side] for side in pairs_within(keys))
    pairs = np.unique((np.minimum(a, b) * len(words) + np.maximum(a, b))[a != b])
    return np.divmod(pairs, max(len(words), 1))
