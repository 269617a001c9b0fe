"""Times every method and distance on odd shapes, at two sizes a factor of ten apart.

Each timing is a forked process, without start-up. A case is judged against its peer, and against
the growth that its method needs. Words choose the cases whose titles hold them all.
"""

import argparse
import multiprocessing
import resource
import sys
import time
import warnings
from collections.abc import Callable
from typing import NamedTuple

import fastcluster
import kmedoids
import numpy as np
import skbio
import skfuzzy
from inputs import blobs, counts, dot
from rapidfuzz import distance, process
from scipy import sparse
from scipy.spatial.distance import squareform
from sklearn import cluster, metrics, mixture

from clang_dsl import run
from clang_dsl.core.threads import parallel_map

WARM_UP = 200  # objects: enough to load the modules, and for the largest c
NOISE = 0.05  # seconds; a shorter time counts as this


def _rng():
    return np.random.default_rng(1)


def _gaps(x):
    return np.where(_rng().random(x.shape) < 0.05, np.nan, x)


def _topics(n, groups):
    matrix = counts(n, 4800, 50 * n, groups)[0]  # a square one could be a graph
    return matrix[:, np.unique(matrix.indices)]  # scikit-learn fails on an empty column


def _strings(n):
    return ["".join(word) for word in _rng().choice(list("acgt"), (n, 20))]


SHAPES = {
    "blobs": lambda n: blobs(n, 16, spread=2)[0],
    "1-D": lambda n: blobs(n, 1, spread=5)[0],
    "2-D": lambda n: blobs(n, 2, spread=5)[0],
    "64-D": lambda n: blobs(n, 64)[0],
    "wide": lambda n: blobs(n, 1000, spread=0.3)[0],
    "noise": lambda n: _rng().random((n, 8)),
    "duplicates": lambda n: _rng().integers(4, size=(n, 3)).astype(float),
    "gaps": lambda n: _gaps(blobs(n, 16)[0]),
    "sparse": lambda n: _topics(n, 8),
    "sparse noise": lambda n: _topics(n, 1),
    "20 topics": lambda n: _topics(n, 20),
    "strings": _strings,
    "DOT": lambda n: dot(4 * n),
}
DENSE = ["blobs", "1-D", "2-D", "wide", "noise", "duplicates"]


class Case(NamedTuple):
    script: str
    shape: str
    n: int  # the larger size, at a scale of 1
    order: float  # the time needs to grow as n ** order
    peer: Callable | None = None

    @property
    def title(self):
        return f"{self.script} on {self.shape}"

    def cdot(self, x):
        if isinstance(x, str):
            return run(x.replace("}", self.script + "}"))
        return run(f"data $x; {self.script}", x=x)


def _matrix(x, metric):
    """The quickest library's distances."""
    if isinstance(x, list):
        scorer = distance.Hamming if metric == "hamming" else distance.Levenshtein
        return process.cdist(x, x, scorer=scorer.distance, dtype=float, workers=-1)
    if not sparse.issparse(x) and np.isnan(x).any():
        metric = "nan_euclidean"
    return metrics.pairwise_distances(x, metric=metric, n_jobs=-1)


def _linkage(method, metric="euclidean"):
    def peer(x):
        if isinstance(x, np.ndarray) and x.shape[1] < 100 and not np.isnan(x).any():
            return fastcluster.linkage(x, method, metric)
        return fastcluster.linkage(squareform(_matrix(x, metric), checks=False), method)

    return peer


def _kmeans(c):
    return cluster.KMeans(c, n_init=10, random_state=0).fit


def _spectral(c):
    return cluster.SpectralClustering(c, affinity="nearest_neighbors", eigen_solver="lobpcg").fit


def _means():
    def fcm(m):
        """The tolerance is ours, but on the root mean square change and not on the largest."""
        return lambda x: skfuzzy.cmeans(x.T, 5, m, 1e-6 * np.sqrt(5 * len(x)), 1000, seed=0)

    def pam(c):
        return lambda x: kmedoids.fasterpam(_matrix(x, "euclidean"), c, random_state=0)

    for shape in DENSE:
        n = 10_000 if shape == "wide" else 100_000
        yield Case("cluster kmeans c=5", shape, n, 1, _kmeans(5))
        yield Case("cluster fcm c=5", shape, n // 5, 1, fcm(2))
        yield Case("cluster kmedoids c=5", shape, 4000, 2, pam(5))
    # By default we lower m until the clusters stay apart, where the peer returns them collapsed.
    for shape, n, lowered in ("wide", 2000, 1.1), ("noise", 20_000, 1.2):
        for m in (2, lowered):
            yield Case(f"cluster fcm c=5 m={m}", shape, n, 1, fcm(m))
    yield Case("cluster kmeans c=5", "sparse", 20_000, 1, _kmeans(5))
    yield Case("cluster kmeans c=200", "blobs", 20_000, 1, _kmeans(200))
    yield Case("cluster kmedoids c=200", "blobs", 4000, 2, pam(200))
    for shape in ("blobs", "noise", "gaps"):
        for method in ("kmeans", "isodata c=5", "genetic c=5"):
            yield Case(f"cluster {method}", shape, 50_000, 1)
    for method in ("rhcm", "rfcm", "nerhcm", "nerfcm"):
        metric = "manhattan" if method.startswith("ner") else "sqeuclidean"
        yield Case(f"distance {metric}; cluster {method} c=5", "blobs", 4000, 2)


def _trees():
    def nj(x):
        return skbio.tree.nj(skbio.DistanceMatrix(_matrix(x, "euclidean"), validate=False))

    for method in ("single", "average", "ward", "centroid"):
        for shape in DENSE:
            yield Case(f"cluster {method} c=5", shape, 5000, 2, _linkage(method))
    for method in ("complete", "weighted", "median"):
        yield Case(f"cluster {method} c=200", "blobs", 5000, 2, _linkage(method))
    for shape in DENSE:
        n = 3000 if shape == "wide" else 15_000
        yield Case("cluster hdbscan", shape, n, 2, cluster.HDBSCAN(copy=True).fit)
        yield Case("cluster nj c=5", shape, 2000, 3, nj)
    yield Case("cluster nj c=200", "blobs", 2000, 3, nj)


def _distances():
    named = {"manhattan": "cityblock", "pearson": "correlation", "edit": "edit"}
    named |= {name: name for name in "euclidean chebyshev cosine jaccard hamming".split()}
    with_peers = {
        "64-D": "sqeuclidean manhattan chebyshev pearson spearman cosine jaccard hamming gower",
        "sparse": "euclidean manhattan cosine",
        "strings": "edit fuzzy hamming",
    }
    for shape, names in with_peers.items():
        for name in names.split():
            peer = _linkage("average", named[name]) if name in named else None
            yield Case(f"distance {name}; cluster average c=5", shape, 4000, 2, peer)
    yield Case("cluster average c=5", "gaps", 4000, 2, _linkage("average"))
    for name in ("manhattan", "pearson", "spearman", "cosine", "gower"):
        yield Case(f"distance {name}; cluster average c=5", "gaps", 4000, 2)
    for shape in ("2-D", "blobs", "duplicates", "sparse"):
        yield Case("cluster kmeans c=5; expect (silhouette > -1)", shape, 20_000, 2)


def _graphs():
    for shape in ("1-D", "2-D", "64-D", "noise", "duplicates", "sparse"):
        yield Case("cluster spectral c=5", shape, 10_000, 2, _spectral(5))
        yield Case("cluster leiden", shape, 10_000, 2)
    yield Case("cluster spectral c=200", "2-D", 4000, 2, _spectral(200))
    for method in ("leiden", "spectral c=10", "spectral", "cosc c=2", "cosc c=10"):
        yield Case(f"cluster {method}", "DOT", 10_000, 1)
    for shape in ("2-D", "noise"):
        yield Case("cluster cosc c=5", shape, 10_000, 1)


def _counts():
    for shape, c in ("sparse", 8), ("sparse noise", 8), ("20 topics", 20), ("20 topics", 200):
        n = 20_000 if c < 100 else 3000
        peer = cluster.SpectralCoclustering(c, random_state=0).fit
        yield Case(f"cluster gpcc c={c}", shape, n, 1, peer)
        yield Case(f"cluster itcc c={c}", shape, n, 1)
    yield Case("cluster gpcc", "sparse", 20_000, 1)


def _mixtures():
    """The peer has as many starts as cdot."""
    for covariance in ("full", "diagonal"):
        kind = covariance.replace("diagonal", "diag")
        peer = mixture.GaussianMixture(5, covariance_type=kind, n_init=10, random_state=0).fit
        shapes = ["blobs", "1-D", "2-D", "64-D", "noise", "duplicates"]
        for shape in shapes if covariance == "full" else ["blobs", "noise", "wide"]:
            n = 4000 if shape == "wide" else 20_000
            yield Case(f"cluster gmm c=5 covariance={covariance}", shape, n, 1, peer)


PARTS = {
    "means": _means,
    "trees": _trees,
    "distances": _distances,
    "graphs": _graphs,
    "counts": _counts,
    "mixtures": _mixtures,
}


def _child(work, shape, n, results):
    warnings.simplefilter("ignore")
    work(SHAPES[shape](WARM_UP))
    parallel_map(abs, range(2))  # loads the modules for threads, which a small job does not use
    x = SHAPES[shape](n)
    before, start = _peak_megabytes(), time.perf_counter()
    work(x)
    results.put((time.perf_counter() - start, _peak_megabytes() - before))


def _peak_megabytes():
    unit = 1 << (20 if sys.platform == "darwin" else 10)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


def timed(work, shape, n, patience):
    """Seconds and added megabytes. A run that fails or takes too long counts as endless."""
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    child = context.Process(target=_child, args=(work, shape, n, results))
    child.start()
    child.join(patience)
    child.kill()
    return (np.inf, np.nan) if results.empty() else results.get()


def judged(case, scale, patience):
    """The case's time over its peer's or over what its growth needs, its row of the table, and
    how many times faster it is than a peer that finished."""
    n = max(int(case.n * scale), 10 * WARM_UP)
    small = timed(case.cdot, case.shape, n // 10, patience)[0]
    seconds, megabytes = timed(case.cdot, case.shape, n, patience)
    excess = seconds / (min(max(small, NOISE), patience) * 10**case.order)
    peer = timed(case.peer, case.shape, n, patience)[0] if case.peer else np.inf
    excess = max(excess, seconds / min(max(peer, NOISE), patience) if case.peer else 0)
    against = f"{peer:.2f}" if case.peer else ""
    cells = f"{n:,} | {small:.2f} | {seconds:.2f} | {megabytes:.0f} | {against} | {excess:.2f}"
    return excess, f"| {case.title} | {cells} |", peer / seconds if peer < np.inf else np.nan


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD", help=f"such as {', '.join(PARTS)}")
    parser.add_argument("--scale", type=float, default=0.5, help="multiplies the sizes")
    parser.add_argument("--patience", type=float, default=15, help="seconds for each run")
    found = parser.parse_args()
    head = "| Case | n | Seconds at n/10 | Seconds | Added MB | Peer | Excess |\n| --- |"
    head += " ---: |" * 6
    print(head, flush=True)
    results, leads = [], {}
    for part, cases in PARTS.items():
        for case in cases():
            if all(word in f"{part} {case.title}" for word in found.words):
                results.append(judged(case, found.scale, found.patience))
                print(results[-1][1], flush=True)
                group = "Mixtures" if part == "mixtures" else "Other methods"
                leads.setdefault(group, []).append(results[-1][2])
    if len(results) > 10:
        print("\nThe ten worst:\n\n" + head)
        print(*(row for _, row, _ in sorted(results, reverse=True)[:10]), sep="\n")
    for group, each in leads.items():
        lead = np.array(each)
        print(
            f"\n{group}: of {np.sum(lead >= 0)} cases that a peer finishes,"
            f" cdot is at least 2x faster in {np.sum(lead >= 2)} and slower in {np.sum(lead < 1)}."
        )


if __name__ == "__main__":
    main()
