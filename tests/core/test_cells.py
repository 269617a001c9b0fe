import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from clang_dsl.core.distances import vectors
from clang_dsl.core.distances.nearest import nearest
from clang_dsl.core.graphs import cells, neighbours

rng = np.random.default_rng(4)
TABLES = {
    "groups": 3 * rng.normal(size=(7, 20))[rng.integers(7, size=5000)]
    + rng.normal(size=(5000, 20)),
    "skewed": rng.lognormal(size=(5000, 6)) + 1e6,
    "copies": rng.integers(3, size=(5000, 6)).astype(float),
    "two rows": np.tile(np.eye(2, 8), (2500, 1)),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_recall_is_at_least_95_percent(name, monkeypatch):
    monkeypatch.setattr(cells, "CELL", 40)
    x = TABLES[name]
    objects, distances = nearest(vectors.euclidean(x), 11, search=cells.by_cells)
    np.testing.assert_allclose(distances, np.linalg.norm(x[objects] - x[:, None], axis=2))
    assert (np.diff(objects) > 0).all()
    last = NearestNeighbors(n_neighbors=10).fit(x - x[0]).kneighbors()[0][:, -1:]
    assert ((distances <= last + 1e-6).sum(axis=1) - 1).mean() >= 9.5


def test_only_a_large_table_gets_an_approximate_graph(monkeypatch):
    def edges():
        graph = neighbours.neighbour_graph(vectors.euclidean(TABLES["skewed"]), 10)
        return set(zip(graph.low.tolist(), graph.high.tolist(), strict=True))

    exact = edges()
    monkeypatch.setattr(neighbours, "EXACT_OBJECTS", 1000)
    assert 0.95 < len(exact & edges()) / len(exact) < 1


@pytest.mark.parametrize("columns", [3, 40])
def test_the_cores_do_not_change_the_neighbours(columns, monkeypatch):
    monkeypatch.setattr(cells, "CELL", 20)
    x = np.random.default_rng(columns).normal(size=(4000, columns))
    found = []
    for count in (1, 7):
        monkeypatch.setattr(cells, "cores", lambda count=count: count)
        found.append(nearest(vectors.euclidean(x), 6, search=cells.by_cells).objects)
    np.testing.assert_array_equal(*found)
    true = NearestNeighbors(n_neighbors=6).fit(x).kneighbors(x)[1]
    assert (found[0][:, :, None] == true[:, None]).any(axis=1).mean() > 0.95
