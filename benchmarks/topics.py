"""How well `cluster auto` finds known topics, beside the usual recipes in scikit-learn.

    python -m benchmarks.topics FOLDER [--held-out] [--semantic]

FOLDER comes from `topics_sets.py`. A figure is the normalised mutual information with the labels,
as a mean over three seeds. `--semantic` takes the English corpora, and needs `cdot model get`.
"""

from __future__ import annotations

import argparse
import csv
from collections.abc import Callable
from pathlib import Path

import numpy as np
import stop_words
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

import clang_dsl
from clang_dsl.catalog.text_distances import USUAL_MODEL
from clang_dsl.data.embedding.cache import TextModel
from clang_dsl.data.embedding.store import find
from clang_dsl.host import Host

TUNED = ("lines", "quotations", "docstrings", "german quotations", "german descriptions")
HELD_OUT = (
    "other lines",
    "descriptions",
    "other docstrings",
    "french descriptions",
    "spanish quotations",
    "russian quotations",
)
SEEDS = range(3)

Way = Callable[[list[str], str, int, int], np.ndarray]  # texts, language, c and seed to labels


def lsa(texts: list[str], language: str, c: int, seed: int) -> np.ndarray:
    ignored = "english" if language == "english" else stop_words.get_stop_words(language)
    weights = TfidfVectorizer(stop_words=ignored, sublinear_tf=True, max_df=0.5, min_df=2)
    rows = TruncatedSVD(100, random_state=seed).fit_transform(weights.fit_transform(texts))
    return KMeans(c, n_init=10, random_state=seed).fit_predict(normalize(rows))


def minilm(texts: list[str], language: str, c: int, seed: int) -> np.ndarray:
    """On cdot's vectors, which are of whole texts."""
    rows = TextModel(find(USUAL_MODEL, Host(), Path()), print).vectors(texts)
    return KMeans(c, n_init=10, random_state=seed).fit_predict(rows)


def cdot(statements: str) -> Way:
    def labels(texts: list[str], language: str, c: int, seed: int) -> np.ndarray:
        script = f"data $x text=text; {statements.format(c=c)} seed={seed}"
        return clang_dsl.run(script, x={"text": texts}).labels

    return labels


BY_WORDS = {
    "tf-idf, SVD, k-means": lsa,
    "itcc": cdot("cluster itcc c={c}"),
    "auto": cdot("cluster auto c={c}"),
    "auto, c unknown": cdot("cluster auto"),
}
BY_MEANING = {
    "MiniLM, k-means": minilm,
    "auto": cdot("distance semantic; cluster auto c={c}"),
    "auto, c unknown": cdot("distance semantic; cluster auto"),
}


def language_of(corpus: str) -> str:
    first = corpus.split()[0]
    return first if first in stop_words.AVAILABLE_LANGUAGES else "english"


def score(path: Path, way: Way) -> float:
    with path.open(newline="") as file:
        texts, truth = map(list, zip(*list(csv.reader(file))[1:], strict=True))
    found = (way(texts, language_of(path.stem), len(set(truth)), seed) for seed in SEEDS)
    return float(np.mean([normalized_mutual_info_score(truth, labels) for labels in found]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--semantic", action="store_true")
    asked = parser.parse_args()
    ways, table = BY_MEANING if asked.semantic else BY_WORDS, []
    print("", *ways, sep=" | ")
    for corpus in HELD_OUT if asked.held_out else TUNED:
        if language_of(corpus) == "english" or not asked.semantic:
            table.append([score(asked.folder / f"{corpus}.csv", way) for way in ways.values()])
            print(corpus, *(f"{it:.2f}" for it in table[-1]), sep=" | ", flush=True)
    print("mean", *(f"{it:.3f}" for it in np.mean(table, axis=0)), sep=" | ")


if __name__ == "__main__":
    main()
