from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from clang_dsl.core.fit import Round
from clang_dsl.views.scatter.steps import abridged
from clang_dsl.views.style.theme import LIGHT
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


def rounds(moves):
    """Hard rounds of 1,000 objects, in each of which so many more change cluster."""
    done = np.cumsum(moves)
    return [
        Round("round", np.arange(1000) < it, 0, int(n)) for it, n in zip(done, moves, strict=True)
    ]


@pytest.mark.parametrize("seed", range(10))
def test_a_long_run_shows_its_ends_and_its_busiest_round_and_no_two_alike(seed):
    rng = np.random.default_rng(seed)
    moves = np.r_[0, rng.integers(0, 4, 40), np.zeros(20, int)]
    moves[busiest := rng.integers(8, 40)] = 300
    shown = abridged(rounds(moves))
    assert shown == sorted(set(shown)) and len(shown) <= 12
    assert {0, busiest - 1, busiest, 60} <= set(shown)
    assert (np.diff(np.cumsum(moves)[shown])[:-1] > 0).all()
    assert abridged(rounds(moves[:12])) == list(range(12))


def test_moves_are_counted_against_the_panel_before():
    figure = Figure("data iris; cluster fcm c=3 init=[1, 2, 3]; view steps")
    steps = figure.result.state.current.clustering.steps
    labels = [steps[index].labels for index in abridged(steps)]
    expected = [int((a != b).sum()) for a, b in pairwise(labels)]
    said = [text.split()[0].replace("none", "0") for text in figure.texts if " reassigned" in text]
    assert (
        list(map(int, said)) == expected and f"{len(labels)} of {len(steps)} steps" in figure.text
    )


def test_fuzzy_steps_show_the_memberships_of_their_round():
    figure = Figure("data iris; cluster fcm c=3 init=[1, 2, 3]; view steps")
    result = figure.result
    row = result.memberships.max(axis=1).argmin()
    early, last = figure.nodes[f"step 0 row {row + 1}"], figure.nodes[str(row + 1)]
    assert last["style"] == "wedged" and early["fillcolor"] != last["fillcolor"]
    colour, share = last["fillcolor"].split(":")[0].split(";")
    assert colour == LIGHT.colour(result.labels[row] - 1)
    assert float(share) == pytest.approx(result.memberships[row].max(), abs=0.02)
