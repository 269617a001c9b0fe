"""Jobs timed inside one process, by subject.

Each kernel takes the contender and a size, and gives the work to time and a judge of its result.
cdot runs through its public API, with its defaults.
"""

from inputs import blobs


def ari(truth):
    from sklearn.metrics import adjusted_rand_score

    return lambda labels: adjusted_rand_score(truth, labels)


def distances(rows, groups):
    from scipy.spatial.distance import cdist

    x, truth = blobs(rows, 16, groups)
    return cdist(x, x), truth
