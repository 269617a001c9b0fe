"""`view … as`, and `view panels`."""

import pytest

import clang_dsl
from clang_dsl.catalog.views import VIEWS
from clang_dsl.errors import CdotError
from tests.apps.test_repl_session import script as pruned
from tests.views.placed import Figure, extent, overlapping
from tests.views.test_sizes import MM, example

IRIS = "data iris; cluster ward c=3; view scatter as a; view dendrogram as b; view heatmap as c; "


def letters(figure):
    """Where each panel's letter stands."""
    boxes = zip(figure.texts, figure.text_boxes(), figure.text_sizes, strict=True)
    return {text: box for text, box, size in boxes if size > 11}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_every_view_can_be_a_panel(view):
    statements = example(view).split(";")
    named = [f"{it} as z" if it.split()[0] == "view" else it for it in statements]
    figure = Figure(f'{IRIS}{";".join(named)}; view panels [a, z]; width="183mm"')
    a, b = letters(figure).values()
    assert a.top == b.top and b.left - a.left == pytest.approx(figure.paper.width / 2, abs=8)
    assert figure.viewport[0] == pytest.approx(183 * MM, abs=0.01)
    assert not overlapping(figure.text_boxes())


def test_panels_of_one_clustering_share_one_legend():
    figure = Figure(IRIS + 'view panels [a, b, c] across=2; width="183mm"')
    assert figure.texts.count("Cluster 1") == 1
    a, b, c = letters(figure).values()
    assert a.top == b.top > c.top and a.left == pytest.approx(c.left, abs=0.5)


def test_each_panel_keeps_its_clustering():
    figure = Figure(IRIS + "cluster kmeans c=5; view scatter as d; view panels [a, d]")
    assert (figure.texts.count("Cluster 3"), figure.texts.count("Cluster 5")) == (2, 1)
    assert figure.result.labels.max() == 5


def test_a_named_view_asks_nothing_of_the_next_clustering():
    result = clang_dsl.run("data iris; cluster ward c=3; view dendrogram as a; cluster kmeans c=2")
    assert result.dot == clang_dsl.run("data iris; cluster kmeans c=2").dot


def test_a_repeated_name_spans_its_cells():
    figure = Figure(IRIS + "view panels [b, a, b, c] across=2")
    tall, upper, lower = letters(figure).values()
    assert tall.top == upper.top > lower.top and upper.left == pytest.approx(lower.left, abs=0.5)


def test_plots_in_a_column_share_their_edges():
    views = "view scatter x=petal_length y=petal_width as a; derive big=(1000 * petal_width)"
    script = f"data iris; cluster ward c=2; {views}; cluster by (species)"
    script += '; view scatter x=petal_length y=big as b; view panels [a, b]; width="89mm"'
    figure = Figure(script)
    boxes = zip(figure.texts, figure.text_boxes(), strict=True)
    first, second = (box for text, box in boxes if text == "petal_length")
    assert first.left == pytest.approx(second.left, abs=1.6)


def test_a_later_style_reaches_every_panel_of_its_data():
    script = "data names; cluster average c=3; view clusters as a; view scatter as b"
    figure = Figure(f"{script}; style nodes where (cluster == 3) [class=odd]; view panels [a, b]")
    styled = [extent(it) for it in figure.nodes.values() if it.get("class") == "odd"]
    assert len(styled) == 4 and not any("no nodes" in it for it in figure.result.messages)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("view panels [a, d]", "unknown view name"),
        ("view panels [a, b, b, a] across=2", "rectangle"),
        ("view panels [a, b] as both", "cannot be a panel"),
        ("view panels where (cluster == 1) [a, b]", "no `where`"),
        ('view panels [a, b, c] across=3; width="60mm"', "too small for panel"),
        ("cluster kmeans c=2; view dendrogram as d; cluster ward c=2", "needs"),
        ("data names; view scatter as d", "nothing is clustered"),
    ],
)
def test_mistakes_are_named(rest, cause):
    with pytest.raises(CdotError, match=cause):
        _ = clang_dsl.run(IRIS + rest).dot


def test_the_repls_script_keeps_what_each_panel_needs():
    needed = ["data iris", "cluster ward c=3", "view scores as a", "data names"]
    needed += ["cluster average c=2", "view scores as b", "cluster average c=3"]
    needed += ["view scores as c", "view panels [a, b, c]"]
    typed = [needed[0], "cluster kmeans c=2", *needed[1:3], "view clusters as unused", *needed[3:]]
    assert pruned(*typed) == needed
