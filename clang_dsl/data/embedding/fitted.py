"""What `distance words` and `distance semantic` learn, so that new texts are measured alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints
from clang_dsl.core.distances.blocks import evenly_spaced
from clang_dsl.core.threads import slices
from clang_dsl.data.embedding.latent import DECIMALS, CountedWords, LatentWords
from clang_dsl.data.transforms.fitted import Projection

COMPONENTS = 64  # in which neighbours are sought
MOST_ANCHORS = 5000  # texts that can be neighbours, so that time grows with n alone
ROUNDS = 2
SAME = 0.999  # the cosine of a text with itself or a copy, after rounding
CENTRING = 0.999
ROWS_AT_ONCE = 500


class Smoothing(NamedTuple):
    """Moves each vector towards its nearest among the fitted ones, and so towards its topic."""

    projection: Projection
    anchors: Floats
    neighbors: int

    @staticmethod
    def of(vectors: Floats, neighbors: int) -> Smoothing:
        some = vectors[evenly_spaced(len(vectors), MOST_ANCHORS)]
        axes = np.linalg.eigh(some.T @ some)[1][:, ::-1][:, : min(COMPONENTS, len(some))]
        projection = Projection(np.zeros(some.shape[1]), axes.round(DECIMALS))
        return Smoothing(projection, unit(projection.apply(some)).round(DECIMALS), neighbors)

    def apply(self, vectors: Floats) -> Floats:
        vectors, anchors = unit(self.projection.apply(vectors)), self.anchors
        links, own_links = self._nearest(vectors), self._nearest(anchors)
        for _ in range(ROUNDS):
            vectors = _moved(vectors, anchors, *links)
            anchors = _moved(anchors, anchors, *own_links)
        return vectors

    def _nearest(self, vectors: Floats) -> tuple[Ints, Floats]:
        """For each vector its nearest other anchors, and its cosine with each."""
        count, parts = min(self.neighbors, len(self.anchors)), []
        for rows in slices(len(vectors), ROWS_AT_ONCE):
            cosines = vectors[rows] @ self.anchors.T
            cosines[cosines > SAME] = 0
            nearest = np.argpartition(cosines, -count, axis=1)[:, -count:].copy()
            parts.append((nearest, np.take_along_axis(cosines, nearest, 1).clip(0)))
        nearest, cosines = map(np.vstack, zip(*parts, strict=True))
        return nearest, cosines


class Embedding(NamedTuple):
    latent: LatentWords | None
    model: str = ""  # the text model, as the user named it
    digest: str = ""  # of its files
    #: The options of `distance semantic`; None where they were not given.
    words: float | None = None
    neighbors: int | None = None
    means: Sequence[Floats] = ()  # of the model's vectors and of the words'
    smoothing: Smoothing | None = None
    doubt: str = ""  # why the model may not understand the texts

    def fitted(self, texts: CountedWords, sentences: Floats) -> Embedding:
        """With the means and the smoothing that the options ask for."""
        if not (self.words or self.neighbors):
            return self
        filled = sentences.any(axis=1)
        means = [part[filled].mean(axis=0) for part in self._parts(texts, sentences)]
        centred = self._replace(means=means)
        if not self.neighbors:
            return centred
        vectors = centred.vectors(texts, sentences)[filled]
        return centred._replace(smoothing=Smoothing.of(vectors, self.neighbors))

    def vectors(self, texts: CountedWords, sentences: Floats | None) -> Floats:
        """`sentences` are the model's vectors. A text that tells nothing gets zeros."""
        parts = self._parts(texts, sentences)
        if self.means:
            # What all the texts have in common would drown what tells them apart.
            # A trace of it stays, or texts that are all alike would have no direction.
            shares = 1 - (self.words or 0), self.words or 0
            parts = [
                unit(part - mean * part.any(axis=1, keepdims=True) * CENTRING) * np.sqrt(share)
                for part, mean, share in zip(parts, self.means, shares, strict=False)
            ]
        vectors = unit(np.hstack(parts))
        return self.smoothing.apply(vectors) if self.smoothing else vectors

    def _parts(self, texts: CountedWords, sentences: Floats | None) -> list[Floats]:
        words = [unit(self.latent.apply(texts))] if self.latent else []
        return words if sentences is None else [sentences, *words]


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def _moved(vectors: Floats, anchors: Floats, nearest: Ints, cosines: Floats) -> Floats:
    pulls = (cosines[:, [at]] * anchors[nearest[:, at]] for at in range(nearest.shape[1]))
    return unit(sum(pulls, vectors))
