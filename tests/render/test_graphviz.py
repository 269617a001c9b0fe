import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from clang_dsl.errors import CdotError
from clang_dsl.render.font import WIDTHS, font_environment
from clang_dsl.render.graphviz import bitmap_flags, describe, prepared, render

GRAPH = b"graph { a -- b }"


def quietly(dot, format="svg", **options):
    return render(dot, format, warn=pytest.fail, **options)


@pytest.fixture
def children(monkeypatch):
    started = []

    class Watched(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Watched)
    return started


@pytest.mark.parametrize(("format", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_formats(each_graphviz, format, start):
    assert quietly(GRAPH, format, flags=bitmap_flags(format)).startswith(start)


def test_only_bitmaps_get_a_resolution():
    assert bitmap_flags("png:cairo") and not bitmap_flags("svg") and not bitmap_flags("pdf")


def test_flags_reach_every_graph(each_graphviz):
    flags = ["-Kneato", "-Nshape=box", "-Ecolor=red", "-Glabel=Hello"]
    picture = quietly(GRAPH + b'digraph { c -> "} graph {" }', flags=flags)
    assert picture.count(b"<svg") == picture.count(b">Hello<") == 2
    assert b">} graph {<" in picture
    assert b"<ellipse" not in picture and b'stroke="red"' in picture


def test_given_positions_are_kept(each_graphviz):
    dot = b'graph { a [pos="0,0"]; b [pos="720,0"] }'
    lines = quietly(dot, "plain", flags=["-Kneato", "-n2"]).splitlines()
    assert float(lines[2].split()[2]) - float(lines[1].split()[2]) == pytest.approx(10)


def test_images_are_found_from_the_folder(each_graphviz, tmp_path):
    (tmp_path / "logo.png").write_bytes(quietly(GRAPH, "png"))
    (tmp_path / "ctypes.py").write_text("raise SystemExit(3)")  # must not be imported
    assert b"logo.png" in quietly(b'graph { a [image="logo.png"] }', folder=tmp_path)


@pytest.mark.parametrize(
    ("dot", "format", "flags", "message"),
    [
        (b"graph { a -- }", "svg", [], "syntax error in line 1"),
        (GRAPH + b"graph {", "svg", [], "syntax error"),
        (b"graph { a [label=<<b>x</i>>] }", "svg", [], "mismatched tag"),
        (b"graph { layout=nop2; a }", "svg", ["-q"], "has no position"),
        (b"", "svg", [], "drew nothing"),
        (GRAPH, "pgn", [], 'unknown format "pgn"; did you mean png'),
        (GRAPH, "svg", ["-Kneat"], 'unknown layout engine "neat"; did you mean neato'),
        (b"graph { layout=twopy; a }", "svg", [], "did you mean twopi"),
    ],
)
def test_failures_are_errors(each_graphviz, dot, format, flags, message):
    with pytest.raises(CdotError, match=message):
        quietly(dot, format, flags=flags)


def test_warnings_are_passed_on_unless_quiet(each_graphviz):
    dot, warnings = b"graph { a [color=rouge] }", []
    render(dot, "svg", warn=warnings.append)
    assert warnings == ["Graphviz: rouge is not a known color."]
    assert quietly(dot, flags=["-q"])


def test_sfdp_works_without_its_optional_library(each_graphviz):
    assert b"<svg" in quietly(b"graph { a -- b -- c -- a }", flags=["-Ksfdp"])


def test_an_interruption_ends_the_child(each_graphviz, children):
    with pytest.raises(KeyboardInterrupt), prepared("svg"):
        raise KeyboardInterrupt
    assert children[0].returncode not in (None, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_crash_is_an_error(children):
    with prepared("svg") as finish:
        children[0].kill()
        with pytest.raises(CdotError, match="crashed"):
            finish(GRAPH, pytest.fail)


def test_the_bundled_graphviz_stands_in_when_there_is_no_dot(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert describe().endswith("(bundled)")
    assert b"<svg" in quietly(GRAPH)


def test_describe_gives_the_version_that_draws(each_graphviz):
    assert describe().split()[1].encode() in quietly(GRAPH)


def widths(texts, size):
    nodes = ";".join(f'"{text}"' for text in texts)
    dot = f"graph {{ node [shape=plain, fontname=Arial, fontsize={size}]; {nodes} }}"
    return [
        it["_ldraw_"][-1]["width"] for it in json.loads(quietly(dot.encode(), "json"))["objects"]
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="needs fontconfig")
@pytest.mark.parametrize("size", [6.5, 11])
def test_a_machine_with_no_fonts_measures_as_we_do(each_graphviz, tmp_path, monkeypatch, size):
    (tmp_path / "none.conf").write_text("<fontconfig/>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "none.conf"))
    texts = ["Little illicit items 1234", "Москва Widmung", "東京都渋谷区"]
    expected = [size * sum(WIDTHS[char] for char in text) for text in texts]
    assert widths(texts, size) == pytest.approx(expected, rel=0.06)
    assert b'font-family="Arial"' in quietly(b"graph { a [fontname=Arial] }")


@pytest.mark.skipif(not shutil.which("fc-match"), reason="needs fontconfig's programs")
@pytest.mark.parametrize("wanted", ["Arial", "Arial:bold:lang=ja", "Times:italic:lang=ko"])
def test_the_stand_in_never_hides_a_real_font(wanted):
    with font_environment() as variables:
        command = ["fc-match", "--all", "--format=%{family}|%{scalable}|%{variable}\n", wanted]
        ranked = subprocess.check_output(command, env=os.environ | variables, text=True)
    usable = [it for it in ranked.splitlines() if it.endswith("|True|False")]
    assert usable[-1].startswith("cdot stand-in|")


def test_dpi_sets_the_pixels_of_a_bitmap_and_not_the_size_of_a_page(each_graphviz):
    dot = b'graph { size="3.5,5"; dpi=600; a [width=9] }'
    points = re.search(rb'<svg width="(\d+)pt', quietly(dot))[1]
    assert int(points) == 252
    assert re.search(rb"BoundingBox: [-\d]+ [-\d]+ 2\d\d ", quietly(dot, "eps:cairo"))
    assert int.from_bytes(quietly(dot, "png")[16:20]) == pytest.approx(2100, abs=2)


def test_a_map_has_the_resolution_of_its_bitmap():
    assert bitmap_flags("cmapx") == bitmap_flags("png")
