"""Advice for documents and other counts."""

from __future__ import annotations

import numpy as np

from clang_dsl.catalog.text_distances import USUAL_MODEL
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.geometry import Geometry
from clang_dsl.data.payloads import LinkTypes
from clang_dsl.data.readers.texts.long_texts import FEWEST_DIMENSIONS
from clang_dsl.data.transforms.components import projecting
from clang_dsl.interpreter.commands.clustering.auto.advice import Advice
from clang_dsl.syntax.values import quoted

WORDS_SHARE = 0.2
NEIGHBOURS = 10
TEXTS_PER_NEIGHBOUR = 20  # among few texts, the tenth nearest is of another topic


def for_texts(geometry: Geometry) -> list[Advice]:
    """The distance for data that has texts."""
    dataset, prose = geometry.dataset, geometry.dataset.prose
    if prose is None or dataset.scalings or geometry.categorical:
        return []
    if geometry.distance is None and dataset.kind == "documents":
        return [
            Advice("distance words", "texts, by their words; `distance semantic` goes by meaning")
        ]
    if geometry.distance is None and _is_embedding(dataset):
        return [Advice("distance cosine", "the columns look like embeddings of the texts")]
    asked = prose.embedding
    if not (asked and asked.model) or None not in (asked.words, asked.neighbors):
        return []
    neighbors = min(NEIGHBOURS, dataset.n // TEXTS_PER_NEIGHBOUR)
    options = [
        *([] if asked.model == USUAL_MODEL else [f"model={quoted(asked.model)}"]),
        f"words={WORDS_SHARE if asked.words is None else asked.words:g}",
        f"neighbors={neighbors if asked.neighbors is None else asked.neighbors}",
    ]
    reason = "with the texts' own words, and their neighbours, topics stand out more"
    return [Advice(" ".join(["distance semantic", *options]), reason)]


def for_counts(dataset: Dataset) -> Advice:
    if projecting(dataset):
        return Advice("cluster kmeans", "compact groups, by their components")
    if dataset.holds(LinkTypes) and not dataset.scalings:
        return Advice("cluster linktype", "RDF links, with the types that they reach")
    if dataset.values.min() < 0:
        return Advice("cluster kmeans", "sparse, signed features, by their cosine")
    if dataset.prose and not dataset.scalings:
        return Advice("cluster kmeans", "topics: groups of like texts")
    return Advice("cluster itcc", "counts: rows and columns are grouped together")


def _is_embedding(dataset: Dataset) -> bool:
    if len(dataset.features) < FEWEST_DIMENSIONS or dataset.chosen_categories:
        return False
    values = dataset.values
    has_both_signs = (values < 0).any(axis=1) & (values > 0).any(axis=1)
    return bool((has_both_signs | np.isnan(values).all(axis=1)).all())
