import numpy as np
import pandas as pd
import pytest

from clang_dsl.views.scatter.steps import abridged
from tests.views.placed import Figure, extent

# From a and b, c and d start with b; then b's centre moves off, and b and c change sides.
LINE = pd.DataFrame({"name": list("abcde"), "u": [0, 1, 2, 10, 12], "v": [0, 0.5, 0, 0.5, 0]})


@pytest.mark.parametrize("method", ["kmeans", "nerhcm"])
def test_panels_show_the_centres_and_the_reassigned(method):
    figure = Figure(f"data $x; cluster {method} init=[a, b] refine=false; view steps", x=LINE)
    assert {"Start", "Round 1", "2 reassigned", "Round 2", "none reassigned"} <= set(figure.texts)
    ringed = {name for name, node in figure.nodes.items() if node.get("penwidth") == "1"}
    assert ringed == {"step 1 row 2", "step 1 row 3"}
    stars = [extent(node).centre for node in figure.nodes.values() if node["shape"] == "star"]
    assert stars[:2] == [extent(figure.nodes[f"step 0 row {row}"]).centre for row in (1, 2)]
    last = figure.positions()
    assert np.allclose(stars[4:6], [last[:3].mean(axis=0), last[3:].mean(axis=0)], atol=0.1)
    assert figure.edges and ("β = 0" in figure.text) == (method == "nerhcm")


def test_a_long_run_is_abridged_and_says_so():
    for count in range(1, 200):
        shown = abridged(count)
        assert shown == sorted(set(shown)) and len(shown) == min(count, 12)
        assert (shown[0], shown[-1]) == (0, count - 1)
    figure = Figure("data names; cluster nerfcm c=3; view steps")
    assert " steps are shown" in figure.text
