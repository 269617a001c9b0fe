"""Jobs timed inside one process. Usage: KERNEL CONTENDER.

Each kernel takes the contender and a size, and gives the work to time and a judge of its result.
cdot runs through its public API, with its defaults.
"""

import json
import sys
import time

import numpy as np
from inputs import blobs, counts, dot

from clang_dsl import run

WARM_UP = 0.02  # of the full size: enough to load every module


def _ari(truth):
    from sklearn.metrics import adjusted_rand_score

    return lambda labels: adjusted_rand_score(truth, labels)


def _distances(rows, groups):
    from scipy.spatial.distance import cdist

    x, truth = blobs(rows, 16, groups)
    return cdist(x, x), truth


def linkage(who, size):
    x = blobs(int(10_000 * size), 100)[0]

    def work():
        if who == "cdot":
            return run("data $x; distance pearson; cluster average c=5", x=x).linkage
        if who == "fastcluster":
            from fastcluster import linkage
        else:
            from scipy.cluster.hierarchy import linkage
        return linkage(x, "average", "correlation")

    return work, lambda tree: tree[-1, 2]


def fcm(who, size):
    x = blobs(int(60_000 * size), 12, groups=6, spread=2)[0]

    def work():
        if who == "cdot":
            return run("data $x; cluster fcm c=6", x=x).memberships.T
        from skfuzzy import cmeans

        # Its test is on the norm of all changes; this is cdot's 1e-6 for each of them.
        return cmeans(x.T, 6, 2, 1e-6 * np.sqrt(6 * len(x)), 1000, seed=0)[1]

    def objective(memberships):
        weights = memberships**2
        centres = weights @ x / weights.sum(axis=1, keepdims=True)
        return sum(w @ ((x - v) ** 2).sum(axis=1) for w, v in zip(weights, centres, strict=True))

    return work, objective


def nj(who, size):
    matrix = _distances(int(2_500 * size), 5)[0]
    if who == "cdot":
        return (
            lambda: run("data $d; cluster nj c=5", d=matrix),
            lambda result: result.state.current.clustering.fit.phylogeny.lengths.sum(),
        )
    import skbio

    return (
        lambda: skbio.tree.nj(skbio.DistanceMatrix(matrix), neg_as_zero=False),
        lambda tree: sum(node.length or 0 for node in tree.traverse()),
    )


def bootstrap(who, size):
    """40 sequences of 1,000 sites that evolved along a random tree, resampled 100 times."""
    rng, count = np.random.default_rng(0), int(100 * size)
    codes = [rng.integers(4, size=1000)]
    while len(codes) < 40:
        parent = codes.pop(rng.integers(len(codes)))
        for rate in rng.exponential(0.015, 2):
            codes.append(np.where(rng.random(1000) < rate, rng.integers(4, size=1000), parent))
    strings = ["".join("ACGT"[code] for code in row) for row in codes]

    def work():
        if who == "cdot":
            result = run(f"data $x; cluster nj c=1 bootstrap={count}", x=strings)
            return [int(it) for it in result.state.current.clustering.support.labels if it]
        from Bio.Align import MultipleSeqAlignment
        from Bio.Phylo.Consensus import bootstrap_trees, get_support
        from Bio.Phylo.TreeConstruction import DistanceCalculator, DistanceTreeConstructor
        from Bio.Seq import Seq
        from Bio.SeqRecord import SeqRecord

        records = [SeqRecord(Seq(it), id=str(row)) for row, it in enumerate(strings)]
        aligned = MultipleSeqAlignment(records)
        builder = DistanceTreeConstructor(DistanceCalculator("identity"), "nj")

        def rooted(tree):  # Biopython counts clades, not splits
            tree.root_with_outgroup("0")
            return tree

        trees = list(map(rooted, bootstrap_trees(aligned, count, builder)))
        tree = get_support(rooted(builder.build_tree(aligned)), trees)
        return [it.confidence or 0 for it in tree.get_nonterminals() if it.count_terminals() < 39]

    return work, np.mean


def gpcc(who, size):
    matrix, truth = counts(int(20_000 * size), int(10_000 * size), int(1e6 * size))
    if who == "cdot":
        return lambda: run("data $x; cluster gpcc c=8", x=matrix).labels, _ari(truth)
    from sklearn.cluster import SpectralCoclustering

    return lambda: SpectralCoclustering(8, random_state=0).fit(matrix).row_labels_, _ari(truth)


def silhouette(who, size):
    x = blobs(int(20_000 * size), 16)[0]
    result = run("data $x; cluster kmeans c=5", x=x)
    if who == "cdot":
        return lambda: result.scores["silhouette"], float
    from sklearn.metrics import silhouette_score

    return lambda: silhouette_score(x, result.labels), float


def hdbscan(who, size):
    x, truth = blobs(int(20_000 * size), 16, spread=2)
    if who == "cdot":
        return lambda: run("data $x; cluster hdbscan", x=x).labels, _ari(truth)
    from sklearn.cluster import HDBSCAN

    return lambda: HDBSCAN(copy=True).fit_predict(x), _ari(truth)


def _medoid_work(who, matrix, statement):
    if who == "cdot":
        return lambda: run(f"data $d; {statement}", d=matrix).labels
    from kmedoids import fasterpam

    return lambda: fasterpam(matrix, 10, random_state=0).labels


def gmm(who, size):
    x = blobs(int(20_000 * size), 10, groups=6, spread=2)[0]

    def work():
        if who == "cdot":
            result = run("data $x; cluster gmm c=6 covariance=full", x=x)
            return result.scores["log_likelihood"] / len(x)
        from sklearn.mixture import GaussianMixture

        return GaussianMixture(6, n_init=10, random_state=0).fit(x).score(x)

    return work, float


def auto(who, size):
    x, truth = blobs(int(2_000 * size), 10, groups=5)

    def work():
        if who == "cdot":
            return run("data $x; cluster auto", x=x).labels
        from sklearn.cluster import KMeans
        from sklearn.metrics import silhouette_score

        found = [KMeans(c, random_state=0).fit_predict(x) for c in range(2, 11)]
        return max(found, key=lambda labels: silhouette_score(x, labels))

    return work, _ari(truth)


def kmedoids(who, size):
    matrix = _distances(int(5_000 * size), 10)[0]

    def loss(labels):
        groups = (np.flatnonzero(labels == k) for k in np.unique(labels))
        return sum(matrix[np.ix_(rows, rows)].sum(axis=0).min() for rows in groups)

    return _medoid_work(who, matrix, "cluster kmedoids c=10"), loss


def nerhcm(who, size):
    matrix, truth = _distances(int(5_000 * size), 10)
    return _medoid_work(who, matrix, "cluster nerhcm c=10 restarts=1"), _ari(truth)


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


def parse(who, size):
    text = dot(int(4_000 * size))
    if who == "cdot":
        return lambda: run(text), lambda result: len(result.state.written.edges)
    import pydot

    return lambda: pydot.graph_from_dot_data(text), lambda graphs: len(graphs[0].get_edges())


if __name__ == "__main__":
    kernel, contender = globals()[sys.argv[1]], sys.argv[2]
    kernel(contender, WARM_UP)[0]()
    work, judge = kernel(contender, 1)
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "quality": float(judge(result))}))
