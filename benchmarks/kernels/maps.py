"""Maps of many columns in the plane."""

import numpy as np


def _tsne(who, rows):
    """scikit-learn's 1,797 digits, with noisy copies to make up the number."""
    from sklearn.datasets import load_digits
    from sklearn.neighbors import kneighbors_graph

    rng, digits = np.random.default_rng(0), load_digits().data
    x = digits[np.arange(rows) % len(digits)] + rng.normal(0, 3, (rows, 64))

    def work():
        if who == "cdot":
            from clang_dsl.core.distances.vectors import euclidean
            from clang_dsl.core.tsne import tsne

            return tsne(euclidean(x))
        from openTSNE import TSNE

        return np.array(TSNE(n_jobs=-1, random_state=0).fit(x))

    def kept(places):
        return kneighbors_graph(x, 10).multiply(kneighbors_graph(places, 10)).sum() / (10 * rows)

    return work, kept


def tsne_2000(who, size):
    return _tsne(who, max(int(2_000 * size), 100))


def tsne_5000(who, size):
    return _tsne(who, int(5_000 * size))
