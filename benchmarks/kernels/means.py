"""Methods with centres, and their scores."""

import numpy as np
from inputs import blobs, real
from kernels import ari, distances

from clang_dsl import run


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


def silhouette(who, size):
    x = blobs(int(20_000 * size), 16)[0]
    result = run("data $x; cluster kmeans c=5", x=x)
    if who == "cdot":
        return lambda: result.scores["silhouette"], float
    from sklearn.metrics import silhouette_score

    return lambda: silhouette_score(x, result.labels), float


def _medoid_work(who, matrix, statement):
    if who == "cdot":
        return lambda: run(f"data $d; {statement}", d=matrix).labels
    from kmedoids import fasterpam

    return lambda: fasterpam(matrix, 10, random_state=0).labels


def kmedoids(who, size):
    matrix = distances(int(5_000 * size), 10)[0]

    def loss(labels):
        groups = (np.flatnonzero(labels == k) for k in np.unique(labels))
        return sum(matrix[np.ix_(rows, rows)].sum(axis=0).min() for rows in groups)

    return _medoid_work(who, matrix, "cluster kmedoids c=10"), loss


def nerhcm(who, size):
    matrix, truth = distances(int(5_000 * size), 10)
    return _medoid_work(who, matrix, "cluster nerhcm c=10 restarts=1"), ari(truth)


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

    return work, ari(truth)


def _kmeans(who, x, c):
    def work():
        if who == "cdot":
            return run(f"data $x; cluster kmeans c={c}", x=x).labels
        from sklearn.cluster import KMeans

        return KMeans(c, random_state=0).fit_predict(x)

    def objective(labels):
        return sum(x[labels == k].var(axis=0).sum() * (labels == k).sum() for k in set(labels))

    return work, objective


def kmeans_diamonds(who, size):
    return _kmeans(who, real("diamonds", size), 200)


def kmeans_flights(who, size):
    return _kmeans(who, real("flights", size), 12)


def kmeans_wide(who, size):
    return _kmeans(who, blobs(int(50_000 * size), 384, groups=50, spread=0.25)[0], 50)
