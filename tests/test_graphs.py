"""What users of graphs need, from script to figure."""

import pytest

import clang_dsl
from tests.views.graphs import BY_GROUP, all_text, planted
from tests.views.placed import Figure

SERVICES = """
digraph services {
  web -> auth; web -> cart; cart -> stock; cart -> pay; pay -> ledger; auth -> users
  cannotlink cart, pay
  cluster cosc c=2 names=[pay="Billing", web="Shop"]
  style clusters [label=f"{name} ({size} services)"]
}
"""
MODULES = planted(8, 33, across=2, name="package{group}.a_module_with_a_long_name{member}")


def test_services_are_split_where_the_user_said():
    figure = Figure(SERVICES)
    assert sorted(figure.members(2)) == ["ledger", "pay"]
    assert {"Shop (5 services)", "Billing (2 services)"} <= set(figure.texts)
    assert "cannot link: holds" in all_text(figure)


def test_impossible_constraints_show_the_chain():
    script = "a -- b -- c -- d\nmustlink a, b\nmustlink b, c\ncannotlink a, c\ncluster cosc c=2"
    with pytest.raises(clang_dsl.CdotError) as caught:
        clang_dsl.run(script)
    assert all(f"line {line}" in str(caught.value) for line in (2, 3, 4))


def test_modules_are_grouped_by_package():
    figure = Figure(f'"a.x" -> "b.y"; "a.z" -> "b.y"; {BY_GROUP} view summary')
    (link,) = figure.graph["edges"]
    assert (figure.graph["directed"], link["label"]) == (True, "2")
    assert [figure.nodes[end]["tooltip"][:2] for end in figure.edges[0]] == ["a:", "b:"]


def test_a_large_graph_fits_a_page_and_one_cluster_can_be_opened():
    whole = Figure(MODULES + "cluster leiden")
    assert len(whole.objects) == 264
    assert whole.page.width <= 1600
    assert whole.page.height <= 1.4 * whole.page.width
    opened = Figure(MODULES + "cluster leiden; view clusters where (cluster == 2)")
    assert list(opened.boxes) == ["cluster_2"]
    assert sorted(opened.objects) == sorted(whole.members(2))
    assert f"{264 - len(opened.objects)} other objects are not shown" in all_text(opened)


def test_a_graph_too_large_for_a_page_is_summarised():
    figure = Figure(planted(4, 300) + BY_GROUP)
    assert not figure.objects
    assert figure.texts.count("  n = 300 (25%)") == 4


def test_isolated_nodes_loops_and_parallel_edges_are_all_drawn():
    figure = Figure("a -- b; a -- b; b -- b; c -- d; e; cluster leiden")
    assert sorted(figure.edges) == [("a", "b"), ("a", "b"), ("b", "b"), ("c", "d")]
    assert len(figure.boxes) == 3


def test_hubs_can_be_dropped():
    figure = Figure("data karate; keep where (degree < 16); cluster leiden")
    assert set(map(str, range(34))) - set(figure.objects) == {"0", "33"}


def test_an_edge_list_is_drawn_with_its_weights():
    rows = "source,target,weight\na,b,9\nb,c,1\nc,a,1\nc,x,1\nx,y,9"
    figure = Figure(f'data """\n{rows}\n"""\ncluster leiden')
    widths = {
        frozenset(ends): float(it["penwidth"])
        for ends, it in zip(figure.edges, figure.graph["edges"], strict=True)
    }
    assert widths[frozenset("ab")] > 2 * widths[frozenset("bc")]
