import random
import re

import pytest

from clang_dsl.errors import CdotError
from clang_dsl.render import escape
from clang_dsl.render.emit import emit
from clang_dsl.render.scene import Edge, Group, Node, Scene
from clang_dsl.syntax.text import DotText, Html
from tests.render.svg import SVG, drawn, groups, laid_out, link_of, text_of

AWKWARD = [
    *['a"b', "c\\", "<b>", "&amp;", "&foo;", "&#60;", "chr1:100", "\\N", "\\l", "\\\\n", "007"],
    *["%3", "%", "node", "a|b", "{x}", "a  b", "--", "]]>", "é", "東京", "😀", "two\nlines", "'"],
]
PIECES = [*"\\\"'&<>{}|%;#:-/[]Nnl x", "&amp;", "\\\\", "é", "東"]
MARKUP = '"><script>alert(1)</script><a onload="alert(1)'


def some_texts():
    rng = random.Random(0)
    made = ("".join(rng.choices(PIECES, k=rng.randint(1, 8))).strip() for _ in range(300))
    return list(dict.fromkeys([*AWKWARD, *filter(None, made)]))


@pytest.mark.parametrize("shape", ["box", "record"])
def test_any_name_reads_as_typed(each_graphviz, shape):
    texts = some_texts()
    root = drawn(Scene({}, [Node(text, {"shape": shape}) for text in texts]))
    assert [text_of(node) for node in groups(root, "node")] == texts


@pytest.mark.parametrize("spell", [str, escape.html])
def test_any_label_and_tooltip_reads_as_typed(each_graphviz, spell):
    texts = some_texts()
    nodes = [Node(str(i), {"label": spell(text), "tooltip": text}) for i, text in enumerate(texts)]
    found = groups(drawn(Scene({}, nodes)), "node")
    assert [text_of(node) for node in found] == texts
    assert [link_of(node, "title").replace("\xa0", " ") for node in found] == texts


def test_distinct_names_stay_distinct(each_graphviz):
    names = ["a\0", "a\1", "a␁", "a&#9217;", "a\n", "a\\n", "a\r", "a\ud800", "a\\ud800", "a\uffff"]
    names += ["", " ", "%a", "&#37;a", "x" * 40_000, "x" * 40_001]
    point = {"shape": "point"}
    edges = [Edge(name, names[0]) for name in names]
    root = drawn(Scene({}, [Node(name, point) for name in names], edges))
    assert len(groups(root, "node")) == len(groups(root, "edge")) == len(names)


ATTRIBUTES = """label xlabel headlabel taillabel tooltip labeltooltip edgetooltip URL href edgeURL
headhref labelURL target edgetarget id class comment fontname labelfontname color fillcolor
fontcolor bgcolor colorscheme style stylesheet image layer shape""".split()


def test_no_attribute_lets_text_become_markup(each_graphviz):
    for value in (MARKUP, "-->" + MARKUP, "&bad;"):
        for chosen in (ATTRIBUTES, ["URL", "label", "fontname", "color", "id", "target"]):
            # In a colour, a semicolon starts a share, and a bad one is an error.
            attributes = {key: value.rstrip(";") if "color" in key else value for key in chosen}
            box = Group("cluster" + value, [value], attributes)
            edge = Edge(value, value, attributes)
            scene = Scene(attributes, [Node(value, attributes)], [edge], [box], name=value)
            root = drawn(scene._replace(description="\n" + value), warn=lambda _: None)
            assert groups(root, "node")
            assert not list(root.iter(SVG + "script"))
            assert not any("onload" in element.attrib for element in root.iter())


@pytest.mark.parametrize("link", ["javascript:alert(1)", " JavaScript:x", "data:text/html,x"])
def test_links_that_run_script_are_refused(link):
    with pytest.raises(CdotError, match="cannot be a link"):
        emit(Scene({}, [Node("a", {"URL": link})]))


def test_links_keep_their_meaning(each_graphviz):
    link = "https://example.org/a%20b?x=1&y=é#top"
    nodes = [
        Node("a", {"URL": link}),
        Node('javascript:"x', {"URL": DotText("\\N")}),
        Node("b", {"href": DotText("wiki/\\L"), "label": "<b c>"}),
    ]
    links = [link_of(node, "href") for node in groups(drawn(Scene({}, nodes)), "node")]
    assert links == [link.replace("é", "%C3%A9"), "javascript%3A%22x", "wiki/%3Cb%20c%3E"]


def test_dot_text_and_html_pass_as_written():
    nodes = [Node("a", {"label": DotText("\\N &amp; b")}), Node("b", {"label": Html("<i>x</i>")})]
    assert [text_of(node) for node in groups(drawn(Scene({}, nodes)), "node")] == ["a & b", "x"]


def test_shared_attributes_are_written_once_and_reach_no_other_node():
    red = [Node(str(i), {"color": "red", "width": i + 1}) for i in range(5)]
    scene = Scene({}, [*red, Node("plain")])
    assert emit(scene).count("red") == 1
    nodes = [node for node in laid_out(scene)["objects"] if "pos" in node]
    assert [node.get("color") for node in nodes] == ["red"] * 5 + [None]
    assert [float(node["width"]) for node in nodes[:5]] == [1, 2, 3, 4, 5]


def test_boxes_do_not_inherit_the_title():
    scene = Scene({"label": "Title"}, [Node("a")], groups=[Group("cluster_1", ["a"])])
    assert text_of(drawn(scene)).count("Title") == 1


def test_a_long_background_is_drawn_whole(each_graphviz):
    line = "L 5000 " + " ".join(f"{x} {x % 7}" for x in range(5000))
    scene = Scene({"layout": "nop2"}, [Node("a", {"pos": "0,0"})], background=[line, line])
    lines = list(drawn(scene).iter(SVG + "polyline"))
    assert [len(re.findall(",", line.get("points"))) for line in lines] == [5000, 5000]


def test_output_is_utf8_whatever_the_input_was():
    assert text_of(drawn(Scene({"charset": "latin1"}, [Node("é")]))) == "é"
