import numpy as np
import pytest
from sklearn.metrics import silhouette_samples

import clang_dsl
from tests.views.placed import Figure, blobs, extent


def test_the_silhouette_plot_agrees_with_scikit_learn():
    table = blobs(20, 3, names=["p"])
    figure = Figure("data $x truth=g; cluster kmeans c=4; view scores", x=table)
    labels = figure.result.labels
    expected = silhouette_samples(table[["v0", "v1", "v2"]], labels)
    assert f"overall {expected.mean():.2f}" in figure.texts
    assert {f"{expected[labels == k].mean():.2f}" for k in (1, 2, 3, 4)} <= set(figure.texts)
    downwards = np.argsort(-figure.positions()[:, 1])
    assert downwards.tolist() == np.lexsort((-expected, labels)).tolist()


def test_a_chosen_c_is_the_peak_of_its_curve():
    figure = Figure("data $x truth=g; cluster kmeans c=2..7; view scores", x=blobs(200, 4))
    dots = [node for node in figure.nodes.values() if node["shape"] == "point"][:6]
    assert max(dots, key=lambda dot: extent(dot).top)["tooltip"].startswith("c = 4:")
    assert "chosen: c = 4" in figure.texts


def test_one_cluster_has_no_silhouettes():
    with pytest.raises(clang_dsl.CdotError, match="fewer than two"):
        clang_dsl.run("data iris; cluster kmeans c=1; view scores").render("dot")
