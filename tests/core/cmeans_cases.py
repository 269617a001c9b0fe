"""Data and shortcuts that the tests of the c-means family share."""

import numpy as np
from scipy.spatial.distance import cdist

from clang_dsl.catalog.entries import load
from clang_dsl.catalog.methods import METHODS
from clang_dsl.core.distances.points import PointSpace
from clang_dsl.core.distances.space import MatrixSpace, Space


def run(name, data, seed=0, **options):
    """A method with its catalog defaults, on a space or on points."""
    method = METHODS[name]
    defaults = {key: method.defaults()[key] for key in method.fit_options}
    space = data if isinstance(data, Space) else PointSpace(data)
    return load(method.run)(space, rng=np.random.default_rng(seed), **defaults | options)


def blobs(n, c, features=2, gap=10.0, seed=0):
    """Unit-variance groups of equal size whose centres are at least `gap` apart."""
    rng = np.random.default_rng(seed)
    centres = np.empty((0, features))
    while len(centres) < c:
        centre = rng.uniform(-1, 1, (1, features)) * gap * c ** (1 / features)
        if (cdist(centre, centres) >= gap).all():
            centres = np.concatenate([centres, centre])
    truth = np.arange(n) % c
    return centres[truth] + rng.normal(size=(n, features)), truth


def squared(points):
    return MatrixSpace(cdist(points, points, "sqeuclidean"))


def three_objects(r13):
    return MatrixSpace(np.array([[0, 1, r13], [1, 0, 4], [r13, 4, 0]], float))


def random_relation(n, seed):
    upper = np.triu(np.random.default_rng(seed).random((n, n)) ** 3, 1)
    return upper + upper.T


def relational_objective(matrix, labels):
    groups = [labels == label for label in np.unique(labels)]
    return sum(matrix[np.ix_(group, group)].sum() / (2 * group.sum()) for group in groups)


def same_partition(a, b):
    return len(set(zip(a.tolist(), b.tolist(), strict=True))) == len(set(a)) == len(set(b))


def read_matrix(reference, name):
    import pandas as pd

    return MatrixSpace(pd.read_csv(reference / "data" / name, index_col=0).to_numpy(float))
