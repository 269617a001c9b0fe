import numpy as np
import pandas as pd
import pytest

from tests.render.svg import each_graphviz  # noqa: F401
from tests.views.placed import Figure, corners, lines_of, overlapping

TOPICS = {
    "sea": "whale harbour sailor anchor tide",
    "sky": "comet planet orbit telescope nebula",
    "кухня": "борщ пирог сковорода тесто укроп",
}


def counts(c, each=4):
    """Blocks of counts on the diagonal, over a faint background."""
    rng = np.random.default_rng(0)
    values = rng.poisson(np.kron(np.eye(c), np.full((each, each), 30)) + 1 / c)
    table = pd.DataFrame(values).add_prefix("word")
    table.insert(0, "name", [f"text{row}" for row in range(len(table))])
    return table


def labels_in(figure, box):
    return [figure.nodes[name]["label"] for name in figure.members(box)]


@pytest.mark.usefixtures("each_graphviz")
def test_a_folder_of_texts_becomes_topics_titled_by_their_words(folder):
    rng = np.random.default_rng(0)
    for topic, words in TOPICS.items():
        for number in range(5):
            text = " ".join(rng.choice(words.split(), 30))
            (folder / f"{topic}{number}.txt").write_text(text, encoding="utf-8")
    figure = Figure('data "*.txt"; cluster gpcc c=3')
    for number in (1, 2, 3):
        words = next(set(TOPICS[t].split()) for t in TOPICS if t in figure.members(number)[0])
        assert set(lines_of(figure.boxes[f"cluster_{number}"])[0]["text"].split(", ")) <= words
        assert set(labels_in(figure, f"columns_{number}")) == words
    assert sorted(figure.edges) == [(f"rows_{k}", f"columns_{k}") for k in (1, 2, 3)]


def test_links_are_as_wide_as_their_blocks_are_heavy():
    table = counts(3)
    figure = Figure("data $x kind=counts; cluster itcc c=2 l=3", x=table)
    values, result = table.iloc[:, 1:].to_numpy(), figure.result
    rows, columns = np.array(result.labels), np.array(result.column_labels)
    blocks = [values[rows == int(a[-1])][:, columns == int(b[-1])].sum() for a, b in figure.edges]
    widths = np.array([float(edge["penwidth"]) for edge in figure.graph["edges"]])
    assert np.allclose(widths, np.maximum(widths.max() * np.divide(blocks, max(blocks)), 0.5), 0.03)


@pytest.mark.parametrize(("c", "columns"), [(1, 1), (2, 7), (20, 3), (40, 40)])
def test_boxes_and_text_fit_a_page(c, columns):
    script = f"theme=dark; data $x kind=counts; cluster itcc c={c} l={columns}"
    figure = Figure(script, x=counts(max(c, columns)))
    assert figure.page.width <= 1600
    assert figure.page.height <= 2000
    assert not overlapping([corners(box) for box in figure.boxes.values()])
    assert not overlapping(figure.text_boxes())
    assert ("16 more clusters" in figure.text) == (c == 40)


def test_empty_rows_are_counted_and_a_selection_keeps_its_columns():
    table = counts(3)
    table.iloc[0, 1:] = 0
    script = "data $x kind=counts; cluster gpcc c=3; view bipartite"
    assert Figure(script, x=table).text.endswith("with no values is not shown.")
    figure = Figure(f"{script} where (cluster == 2)", x=table)
    assert ("rows_2", "columns_2") in figure.edges
    assert "7 other objects are not shown" in figure.text


def test_links_and_types_have_their_iris_as_tooltips(folder):
    kind = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
    pairs = [("wrote", "Book"), ("read", "Book"), ("bornIn", "City"), ("livesIn", "City")]
    (folder / "a.nt").write_text(
        "".join(
            f"<http://e.org/s> <http://e.org/{link}> <http://e.org/a{to}> .\n"
            f"<http://e.org/a{to}> {kind} <http://e.org/{to}> .\n"
            for link, to in pairs
        )
    )
    figure = Figure('data "a.nt"; cluster linktype c=2')
    tooltips = {node.get("label"): node.get("tooltip") for node in figure.nodes.values()}
    assert (tooltips["wrote"], tooltips["City"]) == ("http://e.org/wrote", "http://e.org/City")


def test_classic3_is_readable(reference):
    data = reference / "data"
    figure = Figure(
        f'data "{data}/classic3.mtx.gz" column_names="{data}/classic3.terms.txt"\n'
        "cluster itcc c=3 l=20"
    )
    assert len(figure.boxes) == 23
    assert {"library", "boundary", "patients"} <= set(figure.texts)
    assert not overlapping(figure.text_boxes())


def test_a_box_of_two_nameless_rows_shows_the_one_that_is_labelled():
    table = 'data """\na,b,c,d\n5,3,0,0\n4,6,0,1\n0,0,2,5\n0,1,6,4\n""" kind=counts\n'
    figure = Figure(table + 'cluster gpcc c=2; style nodes where (id == "1") [label=first]')
    assert {"first", "and 1 more"} <= set(figure.texts)
