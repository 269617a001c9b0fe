"""Draws scenes, and reads back what Graphviz made of them."""

import json
import shutil
from xml.etree import ElementTree

import pytest

from clang_dsl.render.emit import emit
from clang_dsl.render.graphviz import render

SVG = "{http://www.w3.org/2000/svg}"
XLINK = "{http://www.w3.org/1999/xlink}"


@pytest.fixture(params=["system", "bundled"])
def each_graphviz(request, monkeypatch):
    if request.param == "bundled":
        monkeypatch.setenv("CDOT_GRAPHVIZ", "bundled")
    elif shutil.which("dot"):
        monkeypatch.delenv("CDOT_GRAPHVIZ", raising=False)
    else:
        pytest.skip("no dot on PATH")


def drawn(scene, warn=pytest.fail):
    """The root of the SVG. Parsing it proves that it is well formed."""
    return ElementTree.fromstring(render(emit(scene).encode(), "svg", warn=warn))


def laid_out(scene):
    """Graphviz's own account of the layout."""
    return json.loads(render(emit(scene).encode(), "json", warn=pytest.fail), strict=False)


def groups(root, kind):
    return [g for g in root.iter(SVG + "g") if kind in g.get("class", "").split()]


def text_of(element):
    lines = [text.text or "" for text in element.iter(SVG + "text")]
    return "\n".join(lines).replace("\xa0", " ")


def link_of(element, attribute):
    return next(element.iter(SVG + "a")).get(XLINK + attribute)
