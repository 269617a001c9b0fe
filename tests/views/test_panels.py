"""Panels as typed items, and several of them on one page."""

import json

import numpy as np
import pytest

import clang_dsl
from clang_dsl.interpreter.commands.figure import figure_of
from clang_dsl.render.emit import emit
from clang_dsl.render.geometry import Box
from clang_dsl.render.graphviz import render
from clang_dsl.render.items import Marker, Translated
from clang_dsl.views.drawing.canvas import Canvas
from clang_dsl.views.page import page
from tests.views.placed import Figure, extent, lines_of

NAMES = "data names; cluster average c=3; view "
CHAIN = "; ".join(f"n{k} -> n{k + 1}; n{k} -> n{k + 1}" for k in range(12))
SCRIPTS = [
    NAMES + "scatter",
    NAMES + "dendrogram",
    NAMES + "tree",
    NAMES + "heatmap",
    NAMES + "clusters",
    f"{CHAIN}; cluster leiden; view scatter",
    f"{CHAIN}; cluster leiden".replace("->", "--"),
    "data karate; cluster leiden; view summary",
]


def object_boxes(items):
    """The row and the place of each object that has a marker."""
    for item in items:
        if isinstance(item, Translated):
            yield from ((row, box.moved(*item.offset)) for row, box in object_boxes(item.items))
        elif isinstance(item, Marker) and item.row is not None:
            yield item.row, Box.around(*item.centre, *item.size)


def paged(*placed):
    """One page of these figures' panels, each at its offset: the panel, and Graphviz's drawing."""
    first = placed[0][0]
    canvas = Canvas(first.shown, first.look)
    for figure, offset in placed:
        canvas.include(figure.panel, offset)
    panel = canvas.panel("Panels.")
    dot = emit(page(panel, first.shown, first.look, pytest.fail))
    return panel, json.loads(render(dot.encode(), "json", warn=pytest.fail), strict=False)


def figure(script):
    return figure_of(clang_dsl.run(script).state)


def drawn(graph):
    """All that Graphviz paints: each operation's kind, text and first point."""
    found = []
    for part in [graph, *graph["objects"], *graph.get("edges", [])]:
        for key in ("_draw_", "_ldraw_", "_hdraw_"):
            for it in part.get(key, []):
                if point := it.get("pt") or it.get("rect") or it.get("points", [None])[0]:
                    found.append((it["op"], it.get("text", ""), *point[:2]))
    return found


def background(graph):
    """The first point of each shape behind the nodes."""
    words = graph.get("_background", "").split()
    starts = [at + 1 + (word in "PpL") for at, word in enumerate(words) if word in set("PpLEe")]
    return [("shape", "", float(words[at]), float(words[at + 1])) for at in starts]


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_second_copy_of_a_panel_is_the_first_one_moved(script):
    one = figure(script)
    offset = np.array([3000, -40])
    _, graph = paged((one, (0, 0)), (one, tuple(offset)))
    marks = drawn({**graph, "_draw_": []}) + background(graph)
    left, right = ([it for it in marks if (it[2] > 2000) == far] for far in (False, True))
    assert left and [it[:2] for it in left] == [it[:2] for it in right]
    moves = np.array([it[2:] for it in right]) - [it[2:] for it in left]
    assert np.abs(moves - offset).max() < 0.3


def test_a_renamed_node_keeps_its_label_and_link():
    one = figure(NAMES + 'clusters; node [label="<\\N>", URL="wiki/\\N"]')
    _, graph = paged((one, (0, 0)), (one, (0, -900)))
    peters = [it for it in graph["objects"] if [t["text"] for t in lines_of(it)] == ["<Peter>"]]
    assert [it["URL"] for it in peters] == ["wiki/Peter"] * 2
    assert peters[0]["name"] == "Peter" != peters[1]["name"]


def test_each_panel_keeps_its_own_arrows():
    arrows, tree = figure(f"{CHAIN}; cluster leiden; view scatter"), figure(NAMES + "tree")
    _, graph = paged((arrows, (0, 0)), (tree, (0, -900)))
    assert sum("_hdraw_" in edge for edge in graph["edges"]) == 24 < len(graph["edges"])


@pytest.mark.parametrize("script", SCRIPTS[:5])
def test_each_object_is_found_where_graphviz_draws_it(script):
    one, shown = figure(script), Figure(script)
    panel, _ = paged((one, (100, 50)))
    places = {row: box.centre for row, box in object_boxes(panel.items)}
    for row, name in enumerate(shown.result.ids):
        assert np.subtract(places[row], (100, 50)) == pytest.approx(
            extent(shown.nodes[name]).centre, abs=0.02
        )
