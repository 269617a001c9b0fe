"""What a report holds, read without a browser."""

import re
from itertools import accumulate, pairwise
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import pairwise_distances, silhouette_samples

import clang_dsl
from clang_dsl.catalog.views import VIEWS
from clang_dsl.errors import CdotError
from clang_dsl.interpreter.viewer import article, objects
from clang_dsl.views.drawing.whereabouts import Shown
from clang_dsl.views.scatter import maps
from clang_dsl.views.scatter import view as scatter
from tests.apps.command import cdot
from tests.report.reports import HOSTILE, blobs, columns_of, contents, spots_of

METHODS = {"dendrogram": "ward c=3", "tree": "ward c=3", "bipartite": "kmeans c=3 l=2"}
SERVICES = "digraph { a -> b -> c -> a; d -> e -> f -> d; c -> d; cluster leiden; %s }"


def report(script, **parameters):
    return clang_dsl.run(script, **parameters).render("html").decode()


def shapes(html, tag):
    svg = ElementTree.fromstring(re.search("(?s)<svg.*</svg>", html)[0])
    return svg.iterfind(f".//{{*}}{tag}")


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_has_a_place_for_every_object(view):
    method = METHODS.get(view, "kmeans c=3")
    if view == "bipartite":
        rng = np.random.default_rng(0)
        x, method = rng.poisson(1 + 5 * np.kron(np.eye(3), np.ones((200, 4)))), "itcc c=3 l=3"
    else:
        x = blobs(600)
    (data,) = contents(report(f"data $x; cluster {method}; view {view}", x=x))
    traced = {row for it in data.get("traces", ()) for row in accumulate(it["rows"])}
    assert {*spots_of(data), *traced} == set(range(600))


@pytest.mark.parametrize(
    "look",
    [
        "view clusters",
        'view clusters; label="A title"',
        'view clusters; width="89mm"',
        "layout=neato",
        'node [id="n\\N"]',
        "view clusters as a; view heatmap as b; view panels [b, a]",
    ],
)
def test_a_node_is_where_graphviz_drew_its_name(look):
    html = report(SERVICES % look)
    (data,) = contents(html)
    texts = [(it.text, float(it.get("x")), -float(it.get("y"))) for it in shapes(html, "text")]
    for row, name in enumerate(columns_of(data)["id"]):
        assert any(
            text == name and abs(left - x) < width / 2 < 40 and abs(base - y) < height / 2
            for text, left, base in texts
            for _, x, y, width, height in spots_of(data)[row]
        )


@pytest.mark.parametrize("look", ["view summary", "view summary; layout=dot", "view heatmap"])
def test_every_cluster_of_a_graph_has_its_region(look):
    (data,) = contents(report(SERVICES % look))
    assert {it["cluster"] for it in data["regions"]} == {1, 2}
    assert len(spots_of(data)) == 6


def test_an_object_that_is_sampled_out_lies_on_the_scales_of_those_drawn(monkeypatch):
    monkeypatch.setattr(scatter, "MOST_POINTS", 200)
    x = blobs(600)
    html = report('data $x; cluster kmeans c=3; view scatter x=ab y=cd; label="Title"', x=x)
    spots = np.array([it[0] for _, it in sorted(spots_of(contents(html)[0]).items())])
    drawn = spots[:, 0] == Shown.ITSELF
    assert drawn.sum() == 200 and (spots[~drawn, 0] == Shown.SAMPLED_OUT).all()
    dots = [(float(it.get("cx")), -float(it.get("cy"))) for it in shapes(html, "ellipse")]
    assert pairwise_distances(spots[drawn, 1:3], dots).min(axis=1).max() < 0.1
    for values, places in ((x["ab"], spots[:, 1]), (x["cd"], spots[:, 2])):
        line = np.polyfit(values[drawn], places[drawn], 1)
        inside = (values > values[drawn].min()) & (values < values[drawn].max())
        assert np.polyval(line, values[inside]) == pytest.approx(places[inside], abs=0.1)


def test_a_map_of_a_sample_puts_the_others_on_their_nearest_member(monkeypatch):
    monkeypatch.setattr(maps, "MOST_MAPPED", 120)
    x = blobs(300)
    (data,) = contents(report("data $x; cluster kmeans c=3; view scatter map=tsne", x=x))
    spots = np.array([it[0] for _, it in sorted(spots_of(data).items())])
    drawn, values = spots[:, 0] == Shown.ITSELF, np.c_[x["ab"], x["cd"], x["ef"], x["gh"]]
    nearest = pairwise_distances(values[~drawn], values[drawn]).argmin(axis=1)
    assert (spots[~drawn, 0] == Shown.BY_NEIGHBOUR).all()
    assert spots[~drawn, 1:3] == pytest.approx(spots[drawn][nearest, 1:3], abs=0.1)


def test_a_view_of_some_objects_places_those_and_lists_all():
    x = blobs(30)
    (data,) = contents(report("data $x; cluster kmeans c=3; view clusters where (ab > 0)", x=x))
    assert columns_of(data)["name"] == x["name"]
    assert sorted(spots_of(data)) == np.flatnonzero(x["ab"] > 0).tolist()


def test_panels_of_other_data_get_a_table_of_their_own():
    first, second = contents(
        report(
            "data iris; cluster kmeans c=3; view scatter as a; view heatmap as b;"
            "data names; cluster average c=2; view dendrogram as c; view panels [a, b, c]"
        )
    )
    assert (first["letters"], first["total"], len(spots_of(first))) == (["a", "b"], 150, 150)
    assert second["letters"] == ["c"] and "Peter" in next(iter(columns_of(second).values()))


def test_texts_from_files_can_be_searched_by_their_starts(folder):
    for name, text in {"a": "cats purr cats", "b": "dogs\nbark dogs", "c": "cats nap"}.items():
        (folder / f"{name}.txt").write_text(text)
    result = clang_dsl.run('data "*.txt" min_count=1; cluster kmeans c=2')
    assert columns_of(contents(result.render("html"))[0])["text_start"][1] == "dogs bark dogs"
    result.save("r.html", columns=["id"])
    assert "text_start" not in columns_of(contents((folder / "r.html").read_text())[0])


def test_a_given_tree_needs_no_clustering(folder):
    (folder / "t.nwk").write_text("((a:1,b:2):1,(c:1,d:1):2);")
    (data,) = contents(report('data "t.nwk"; view tree'))
    assert len(spots_of(data)) == 4 and all(it["own"] for it in data["spots"])


def test_silhouettes_and_runners_up_are_those_of_scikit_learn():
    x = blobs(90, clusters=4)
    table = columns_of(contents(report("data $x; cluster kmeans c=4", x=x))[0])
    values, labels = np.c_[x["ab"], x["cd"], x["ef"], x["gh"]], np.array(table["cluster"])
    assert table["silhouette"] == pytest.approx(silhouette_samples(values, labels), abs=6e-4)
    means = np.array([pairwise_distances(values, values[labels == k]).mean(1) for k in range(1, 5)])
    means[labels - 1, np.arange(90)] = np.inf
    assert table["runner_up"] == (means.argmin(axis=0) + 1).tolist()
    assert table["ab"] == x["ab"].tolist()


@pytest.mark.parametrize("view", ["heatmap", "scatter x=ab y=pay", "summary"])
def test_columns_limits_what_goes_in(folder, view, monkeypatch):
    monkeypatch.setattr(scatter, "MOST_POINTS", 20)
    rows = "\n".join(f"o{n},{n % 3 * 10 + n / 50},{777000 + n},secret{n}" for n in range(40))
    script = f'data """\nname,ab,pay,note\n{rows}\n"""\ncluster kmeans c=3; view {view}\n'
    result = clang_dsl.run(script + 'save "r.html" columns=[ab]')
    html = (folder / "r.html").read_text()
    (data,) = contents(html)
    assert list(columns_of(data)) == ["name", "cluster", "silhouette", "runner_up", "ab"]
    assert "secret" not in html + str(data) and "777013" not in html + str(data)
    assert all(it["shown"] != Shown.SAMPLED_OUT for it in data["spots"])
    assert any("40 objects" in it and "1 column (ab)" in it for it in result.messages)
    assert "secret13" in str(contents(result.render("html")))


@pytest.mark.parametrize(
    "data",
    [
        'data """[{"a": 1, "c": "secret"}, {"a": 2, "c": "x"}, {"a": 9, "c": "x"}]""" id=none',
        'let t = """[{"a": 1, "c": "secret"}, {"a": 2, "c": "x"}, {"a": 9, "c": "x"}]"""; data $t',
        'data "g.dot"; p [c=secret]',
    ],
)
def test_columns_keeps_written_data_out_of_the_script(folder, data):
    (folder / "g.dot").write_text("graph { node [a=1]; p -- q; r -- s }")
    clang_dsl.run(f'{data}; cluster average c=2; view scores; save "r.html" columns=[a]')
    assert "secret" not in (folder / "r.html").read_text()


def test_columns_keeps_out_the_labels_that_are_not_drawn(folder):
    graph = nx.circulant_graph(240, [3, 6])
    edges = "".join(f"{a} -- {b} [label=secret];" for a, b in graph.edges)
    (folder / "g.dot").write_text(f"graph {{ node [a=1]; {edges} }}")
    result = clang_dsl.run('data "g.dot"; cluster leiden; save "r.html" columns=[a]')
    assert b"secret" in result.render("html") and "secret" not in (folder / "r.html").read_text()


def test_a_wrong_column_or_axis_is_an_error(folder):
    with pytest.raises(CdotError, match="did you mean species"):
        clang_dsl.run('data iris; cluster kmeans c=3; save "r.html" columns=[specis]')
    with pytest.raises(CdotError, match="remove axis="):
        clang_dsl.run("data iris; cluster kmeans c=3").save("r.html", axis="columns")
    assert not (folder / "r.html").exists()


def test_a_sample_keeps_what_is_drawn_and_says_so(monkeypatch):
    monkeypatch.setattr(objects, "MOST_ROWS", 200)
    html = report("data $x; cluster kmeans c=3; view heatmap", x=blobs(2000))
    (data,) = contents(html)
    held = columns_of(data)["name"]
    assert len(held) == 200 and "a sample of 200 of the 2,000 objects" in html
    named = {it.text for it in shapes(html, "text") if re.fullmatch(r"o\d+", it.text)}
    assert named and named <= set(held)
    assert sum(it["size"] for it in data["clusters"].values()) == 2000
    assert all(held[int(row)] == name for row, name in re.findall(r'data-row="(\d+)">(\w+)', html))


def test_digits_go_before_columns_and_both_are_told(monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3000, 8))
    result = clang_dsl.run("data $x; cluster kmeans c=2; view summary", x=x)
    exact = len(result.render("html"))
    monkeypatch.setattr(article, "LARGEST_FILE", exact - 100_000)
    cells = list(columns_of(contents(result.render("html"))[0]).values())[4:]
    assert np.transpose(cells) == pytest.approx(x, rel=1e-4) and cells[0] != x[:, 0].tolist()
    assert "rounded to 5 digits" in result.messages[-1] and "no room" not in result.messages[-1]
    monkeypatch.setattr(article, "LARGEST_FILE", 90_000)
    assert 0 < len(contents(result.render("html"))[0]["columns"][4:]) < 8
    assert "There is no room for" in result.messages[-1]


def test_hostile_names_find_their_nodes_in_a_graph_that_graphviz_lays_out():
    graph = nx.DiGraph(pairwise(HOSTILE[:10]))
    (data,) = contents(report("data $g; cluster leiden; layout=dot", g=graph))
    spots = spots_of(data)
    assert len({it[0] for it in spots.values()}) == 10
    assert {it[0][0] for it in spots.values()} == {Shown.ITSELF}


def test_a_link_that_could_run_code_is_left_out_and_told():
    result = clang_dsl.run('graph { a [URL="javascript:alert(1)"]; b [URL="b.html"] }')
    svg = re.search("(?s)<svg.*</svg>", result.render("html").decode())[0]
    assert "javascript" not in svg and "b.html" in svg
    assert "javascript:alert(1)" in result.messages[0]


def test_the_ending_gives_a_report_and_an_explicit_format_wins(folder):
    (folder / "x.csv").write_text("name,x,y\nann,1,1\nbob,2,1\ncy,9,9\ndee,9,8\n")
    (folder / "g.dot").write_text('digraph g { a [URL="a.html"]; a -> b }')
    said = cdot("x.csv", "-e", "cluster kmeans c=2", "-o", "r.html").stderr.decode()
    assert "the report holds the data of 4 objects: their ids (from name)," in said
    assert columns_of(contents((folder / "r.html").read_text())[0])["x"] == [1, 2, 9, 9]
    cdot("g.dot", "-o", "g.html", "-o", "g.svg")
    assert columns_of(contents((folder / "g.html").read_text())[0])["id"] == ["a", "b"]
    cdot("g.dot", "-Tcmapx", "-o", "g.html")
    assert (folder / "g.html").read_text().startswith("<map")
