"""Whether texts have topics at all. Their vectors look grouped even when the words are random."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.core.cmeans.hard import inner_kmeans
from clang_dsl.core.cmeans.prepare import TooFewObjects
from clang_dsl.core.distances.blocks import evenly_spaced
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.validity.structure import has_structure
from clang_dsl.core.validity.topics import likeness, modularity
from clang_dsl.data.embedding.fitted import unit
from clang_dsl.data.embedding.latent import LatentWords
from clang_dsl.data.embedding.prose import Prose

FEWEST_TEXTS, MOST_TEXTS = 30, 1500
COUNTS, RESTARTS = (6, 2), 3  # of clusters: few topics would hide among many
MARGIN = 1.1
NO_TOPICS = "no clear structure: with their words shuffled, the texts cluster about as well"


def lacks_topics(prose: Prose) -> bool:
    """Whether neither their words nor their meanings group the texts better than chance would."""
    if len(prose.texts) < FEWEST_TEXTS:
        return False
    some = prose.take(evenly_spaced(len(prose.texts), MOST_TEXTS))
    if _beats_shuffling(some):
        return False
    if not (some.embedding and some.embedding.model):
        return True
    smoothing = some.embedding.smoothing  # it draws even noise into groups, so look behind it
    return not has_structure(PointSpace(smoothing.anchors if smoothing else some.vectors))


def _beats_shuffling(prose: Prose) -> bool:
    rng, shuffled = np.random.default_rng(0), prose.counts.tocoo(copy=True)
    shuffled.row = rng.permutation(shuffled.row)
    copy = replace(prose, counts=shuffled.tocsr())
    real, random = (unit(LatentWords.of(it, ()).apply(it)) for it in (prose, copy))
    try:
        return any(_grouping(real, c, rng) > MARGIN * _grouping(random, c, rng) for c in COUNTS)
    except TooFewObjects:
        return True  # copies of a few texts


def _grouping(vectors: Floats, c: int, rng: np.random.Generator) -> float:
    labels = inner_kmeans(PointSpace(vectors), c, rng, RESTARTS).labels
    return modularity(likeness(vectors), labels)
