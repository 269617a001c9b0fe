"""`distance words` and `distance semantic`. Each gives the texts vectors, for the cosine."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.embedding.fitted import Embedding
from clang_dsl.data.embedding.latent import LatentWords
from clang_dsl.data.embedding.prose import Prose
from clang_dsl.data.payloads import Strings
from clang_dsl.data.readers.request import Request
from clang_dsl.data.readers.texts.documents import from_strings
from clang_dsl.data.readers.texts.stopwords import listed
from clang_dsl.errors import CdotError
from clang_dsl.host import Host

if TYPE_CHECKING:
    from clang_dsl.data.embedding.cache import TextModel

#: An English vocabulary has nearly all of English's stop words, and under 0.56 of any other's.
LEAST_KNOWN = 0.6
WORDS_TRIED = 200


def words(dataset: Dataset, host: Host, folder: Path) -> Dataset:
    dataset, prose = _texts_of(dataset, "words", host, folder)
    return _embedded(dataset, prose, Embedding(_latent(dataset, prose)), None)


def semantic(
    dataset: Dataset,
    host: Host,
    folder: Path,
    *,
    model: str,
    words: float | None,
    neighbors: int | None,
) -> Dataset:
    dataset, prose = _texts_of(dataset, "semantic", host, folder)
    reader = _text_model(model, host, folder)
    sentences = _sentences(reader, prose)
    latent = _latent(dataset, prose) if words else None
    embedding = Embedding(latent, model, reader.digest, words, neighbors)
    embedding = embedding._replace(doubt=_doubt(reader, prose)).fitted(prose, sentences)
    return _embedded(dataset, prose, embedding, sentences)


def as_fitted(embedding: Embedding, dataset: Dataset, request: Request) -> Dataset:
    """New texts, with the vectors that a saved model gives them."""
    if dataset.prose is None:
        hints = ["name their column with text="]
        raise CdotError(f"the model compares texts, and {dataset.name} has none", hints=hints)
    sentences = None
    if embedding.model:
        reader = _text_model(embedding.model, request.host, request.folder)
        if reader.digest != embedding.digest:
            raise CdotError(
                f"the text model {embedding.model} is not the one that these clusters were made by",
                hints=["its files differ; use those that were used then, or fit and save again"],
            )
        sentences = _sentences(reader, dataset.prose)
    return _embedded(dataset, dataset.prose, embedding, sentences)


def _embedded(dataset: Dataset, prose: Prose, how: Embedding, sentences: Floats | None) -> Dataset:
    vectors = how.vectors(prose, sentences)
    return replace(dataset, prose=replace(prose, embedding=how, vectors=vectors))


def _texts_of(dataset: Dataset, name: str, host: Host, folder: Path) -> tuple[Dataset, Prose]:
    if dataset.holds(Strings):
        dataset = from_strings(dataset, host, folder)
    if dataset.prose is None or not dataset.prose.words:
        raise CdotError(
            f"the distance {name} compares texts, and {dataset.name} ({dataset.kind}) has none",
            hints=["name their column in `data` with text=", "for counts, use `distance cosine`"],
        )
    if dataset.scalings:
        raise CdotError(
            f"the distance {name} reads the texts, so `scale {dataset.scalings[0]}` does nothing",
            hints=["remove `scale`, or use `distance cosine`"],
        )
    return dataset, dataset.prose


def _latent(dataset: Dataset, prose: Prose) -> LatentWords:
    dropped = set(prose.common).difference(dataset.features)  # by `keep … axis=columns`
    return LatentWords.of(prose, {*prose.ignored, *dropped})


def _text_model(name: str, host: Host, folder: Path) -> TextModel:
    from clang_dsl.data.embedding.cache import TextModel
    from clang_dsl.data.embedding.store import find

    return TextModel(find(name, host, folder), host.say)


def _sentences(reader: TextModel, prose: Prose) -> Floats:
    is_filled = np.array([bool(text.strip()) for text in prose.texts])
    found = reader.vectors(prose.texts[is_filled].tolist() or [""])
    vectors = np.zeros((len(is_filled), found.shape[1]))
    vectors[is_filled] = found
    return vectors


def _doubt(reader: TextModel, prose: Prose) -> str:
    """A model that knows a language has whole tokens for its commonest words."""
    unknown = [it for it in prose.languages if reader.share_known(listed(it)) < LEAST_KNOWN]
    if not prose.languages:
        uses = prose.counts.sum(axis=0)
        commonest = [prose.words[at] for at in np.argsort(-uses, kind="stable")[:WORDS_TRIED]]
        is_foreign = 4 * sum(not word.isascii() for word in commonest) > len(commonest)
        if is_foreign and reader.share_known(commonest) < LEAST_KNOWN / 2:
            return _not_known(reader, "the language of these texts")
    return _not_known(reader, " or ".join(map(str.capitalize, unknown))) if unknown else ""


def _not_known(reader: TextModel, language: str) -> str:
    return (
        f"the text model {reader.files.name} does not know {language};"
        " use `distance words`, or a multilingual model="
    )
