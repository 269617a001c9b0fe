"""`width=`, `height=` and `textsize=`, judged by what Graphviz draws."""

import io
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from PIL import Image

import clang_dsl
from clang_dsl.api import run_plan
from clang_dsl.catalog.views import VIEWS
from clang_dsl.errors import CdotError, Source
from clang_dsl.host import Host
from clang_dsl.interpreter.check import check as check_script
from tests.views.placed import Figure, blobs, overlapping

MM = 72 / 25.4
IRIS = "data iris; cluster kmeans c=3; view scores; "
NOTES = [f"{words} {k}" for words in ("oven flour yeast", "wheel chain gear") for k in "abcd"]
CROWD = blobs(400, 8, features=30, names=["a rather long name"])
CROWDED = {
    "steps": "data $x truth=g; cluster kmeans c=8 restarts=1",
    "bipartite": "data $counts; cluster itcc c=8 l=8 restarts=1",
}


def example(view):
    documents = ", ".join(f'"{note}"' for note in NOTES)
    return view.example or f"data [{documents}] kind=documents; cluster itcc c=2; view {view.name}"


def check(figure, width, height, textsize):
    """The page has this size, and all text has this size, lies on it and covers no other."""
    left, bottom, right, top = figure.paper
    scale = figure.viewport[2]
    assert scale * (right - left) == pytest.approx(width * MM, abs=0.01)
    if height:
        assert scale * (top - bottom) == pytest.approx(height * MM, abs=0.01)
    assert scale * (top - bottom) < 247 * MM + 0.01
    assert {round(scale * size, 2) for size in figure.text_sizes} == {textsize}
    boxes = figure.text_boxes()
    assert not overlapping(boxes)
    for box in boxes + figure.node_boxes():
        assert left <= box.left and box.right <= right and bottom <= box.bottom and box.top <= top


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_every_view_fits_one_column_and_two(view):
    check(Figure(f'{example(view)}\nwidth="89mm"'), 89, None, 7)
    check(Figure(f'{example(view)}\nwidth="18.3cm"; height="90mm"; textsize=8'), 183, 90, 8)


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_of_crowded_data_fits_one_column(view):
    script = CROWDED.get(view, "data $x truth=g; cluster ward c=8")
    data = {"counts": CROWD.drop(columns="g").set_index("name").abs().round().reset_index()}
    data = data if "$counts" in script else {"x": CROWD}
    check(Figure(f'{script}; view {view}\nwidth="89mm"; height="120mm"', **data), 89, 120, 7)


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_size_too_small_is_an_error_whose_hint_works(view):
    with pytest.raises(CdotError, match="too small for the") as caught:
        _ = clang_dsl.run(f'{example(view)}\nwidth="12mm"').dot
    assert caught.value.span.text == 'width="12mm"'
    larger = re.findall(r'\w+="\d+mm"', caught.value.hints[0])
    assert larger and clang_dsl.run("\n".join([example(view), 'width="12mm"', *larger])).dot


def test_svg_and_png_have_the_size_whatever_the_dpi():
    result = clang_dsl.run(IRIS + 'width="3.5in"; height="200pt"; dpi=600')
    svg = ElementTree.fromstring(result.render("svg"))
    assert (svg.get("width"), svg.get("height")) == ("252pt", "200pt")
    png = Image.open(io.BytesIO(result.render("png")))
    png.load()
    assert png.size == (2100, 1667) and png.info["dpi"] == pytest.approx((600, 600), abs=0.1)


@pytest.mark.skipif(not shutil.which("pdffonts"), reason="needs Poppler")
def test_a_pdf_has_the_size_and_embeds_its_fonts():
    pdf = clang_dsl.run(IRIS + 'size="3.5,5"; dpi=600').render("pdf")

    def said(program):
        return subprocess.run([program, "-"], input=pdf, capture_output=True).stdout.decode()

    assert re.search(r"Page size: +252 x", said("pdfinfo"))
    fonts = said("pdffonts").splitlines()[2:]
    assert fonts and all(line.split()[-5] == "yes" for line in fonts)


@pytest.mark.parametrize(("size", "width"), [("3.5,5", 88.9), ("89mm,120mm", 89)])
def test_size_lays_out_where_it_would_shrink_the_text(size, width):
    check(Figure(f'{IRIS}size="{size}"'), width, None, 7)


def test_a_roomy_size_is_left_to_graphviz():
    dot = clang_dsl.run(IRIS + 'size="7,7"').dot
    assert 'size="7,7"' in dot and "viewport" not in dot


def test_a_font_size_of_the_users_is_in_true_points():
    figure = Figure('data names; cluster nerhcm c=3; width="89mm"; Peter [fontsize=12]')
    assert figure.viewport[2] * float(figure.nodes["Peter"]["fontsize"]) == pytest.approx(12, 1e-3)


def test_a_long_title_wraps_within_the_page():
    figure = Figure(f'{IRIS}width="89mm"; label="{"A title of many words. " * 6}"')
    assert figure.text.count("A title of many words.") == 6
    assert all(figure.paper.left < box.left for box in figure.text_boxes())


@pytest.mark.parametrize(
    "setting",
    ["width=89", 'width="0mm"', 'height="3 feet"', "textsize=1", 'width="999in"', "cautions=some"],
)
def test_a_bad_setting_is_an_error_at_its_place(setting):
    with pytest.raises(CdotError) as caught:
        _ = clang_dsl.run(IRIS + setting).dot
    assert caught.value.span.text == setting


def test_settings_that_would_change_the_size_are_named():
    result = clang_dsl.run(IRIS + 'width="89mm"; size="9,9"; margin=1')
    assert "margin=1" not in result.dot and "without size, margin" in " ".join(result.messages)


def test_graphviz_measures_no_file_that_an_untrusted_script_may_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr("clang_dsl.render.graphviz.render", pytest.fail)
    (tmp_path / "root").mkdir()
    host = Host(root=tmp_path / "root")
    Image.new("RGB", (9, 9)).save(tmp_path / "outside.png")
    script = f'a -- b; c -- d; cluster leiden; width="89mm"; a [image="{tmp_path}/outside.png"]'
    with pytest.raises(CdotError, match="outside"):
        _ = run_plan(check_script(Source("<script>", script), host), host).dot
