"""Whether texts have topics at all. Their vectors look grouped even when the words are random."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from clang_dsl.core.cmeans.hard import inner_kmeans
from clang_dsl.core.cmeans.prepare import TooFewObjects
from clang_dsl.core.distances.blocks import evenly_spaced
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.validity.topics import likeness, modularity
from clang_dsl.data.embedding.fitted import unit
from clang_dsl.data.embedding.latent import LatentWords
from clang_dsl.data.prose import Prose

FEWEST_TEXTS, MOST_TEXTS = 30, 1500
CLUSTERS, RESTARTS = 6, 3
MARGIN = 1.1
NO_TOPICS = "no clear structure: with their words shuffled, the texts cluster about as well"


def lacks_topics(prose: Prose) -> bool:
    """Whether the words that the texts have in common are no more grouped than by chance."""
    if len(prose.texts) < FEWEST_TEXTS:
        return False
    rng, some = np.random.default_rng(0), prose.take(evenly_spaced(len(prose.texts), MOST_TEXTS))
    shuffled = some.counts.tocoo(copy=True)
    shuffled.row = rng.permutation(shuffled.row)
    try:
        chance = _grouping(replace(some, counts=shuffled.tocsr()), rng)
        return _grouping(some, rng) < MARGIN * chance
    except TooFewObjects:
        return False  # copies of a few texts


def _grouping(prose: Prose, rng: np.random.Generator) -> float:
    vectors = unit(LatentWords.of(prose, ()).apply(prose))
    labels = inner_kmeans(PointSpace(vectors), CLUSTERS, rng, RESTARTS).labels
    return modularity(likeness(vectors), labels)
