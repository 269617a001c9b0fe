"""Cautions and notes under a figure, and names and labels that are too long for it."""

import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clang_dsl
from clang_dsl.interpreter.commands.figure import figure_of
from clang_dsl.views.drawing.panel import GraphPanel
from clang_dsl.views.layout.shortening import Siblings
from clang_dsl.views.layout.text import elide, text_width
from tests.views.placed import Figure, lines_of

NOISE = pd.DataFrame(np.random.default_rng(0).random((120, 4))).add_prefix("v")
DOUBTFUL = "data $x; cluster kmeans c=2..4; "
BAM = "/scratch/lab/projects/2025_rnaseq/data/mapped/{}Aligned.sortedByCoord.out.bam"
SAMPLES = ["ctl_1", "ctl_2", "trt_1", "trt_2"]


@pytest.mark.parametrize(
    "rest",
    [
        "view scatter",
        'view scores; width="89mm"',
        "view scatter as a; view scores as b; view panels [a, b]",
    ],
)
def test_a_caution_stands_once_in_the_caption_unless_it_is_turned_off(rest):
    figure = Figure(DOUBTFUL + rest, x=NOISE)
    cautions = figure.result.state.current.clustering.cautions
    assert cautions and all(figure.text.count(f"Caution: {it.sentence}") == 1 for it in cautions)
    assert "Caution" not in Figure(f"{DOUBTFUL}{rest}; cautions=false", x=NOISE).text


def test_a_caution_stands_under_a_graph_that_graphviz_lays_out():
    graph = "a -> b -> c -> a; d -> e -> f -> d; c -> d; mustlink a, f weight=0.001"
    figure = figure_of(clang_dsl.run(f"{graph}; cluster cosc c=2; view summary; layout=dot").state)
    assert isinstance(figure.panel, GraphPanel) and figure.shown.cautions
    assert "Caution: " in figure.dot


def test_notes_can_be_printed_for_a_manuscript_instead():
    figure = Figure("data iris; cluster kmeans c=3; view scores; caption=false")
    assert "Near 1" not in figure.text and "Near 1" in " ".join(figure.result.messages)


@pytest.mark.parametrize("view", ["heatmap", "scatter", "dendrogram", "tree", "scores", "summary"])
def test_long_ids_keep_what_differs(view):
    table = pd.DataFrame({"name": map(BAM.format, SAMPLES), "u": [1, 2, 8, 9], "v": [1, 3, 9, 7]})
    text = Figure(f"data $x; cluster average c=2; view {view}", x=table).text
    assert all(sample in text for sample in SAMPLES)


def test_long_column_names_keep_what_differs():
    case = Path(__file__).parents[1] / "cases" / "long-names.txt"
    state = clang_dsl.run(f'data "{case}"; cluster average c=2; view heatmap').state
    texts = [it.text for it in figure_of(state).panel.items if hasattr(it, "angle")]
    assert all(any(sample in text for text in texts) for sample in SAMPLES)


@pytest.mark.parametrize("seed", range(20))
def test_shortened_names_fit_and_stay_apart(seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("abcdefgh", k=rng.randint(3, 9))) for _ in range(14)]
    places = rng.sample(range(len(words)), 2)
    names = set()
    for _ in range(12):
        for place in places:
            words[place] = rng.choice(["wt", "ko", "day1", "day12", "rep2"])
        names.add(rng.choice("/_").join(words) if seed % 2 else "/".join(words))
    siblings = Siblings(names)
    short = {
        siblings.shortened(it, elide(it, 170), lambda it: text_width(it) <= 170) for it in names
    }
    assert len(short) == len(names) and all(text_width(it) <= 170 for it in short)


def test_a_long_computed_label_wraps_and_a_written_one_does_not():
    words = "a long label that goes on and on, well beyond the width of any box"
    script = f'data names; cluster average c=3; style nodes [label=f"{{id}} {words}"]'
    nodes = Figure(f'{script}; Peter [label="{words}"]').nodes
    lines = [line["text"] for line in lines_of(nodes["Piotr"])]
    assert len(lines) > 1 and " ".join(lines) == f"Piotr {words}"
    assert len(lines_of(nodes["Peter"])) == 1
