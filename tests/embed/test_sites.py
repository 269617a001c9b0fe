"""Figures on built pages: dark mode, enlarging, names, cautions, and blocks in odd places."""

import json
import re
import shutil
from pathlib import Path

import pytest

from clang_dsl.embed.figures import draw
from clang_dsl.errors import Source
from tests.browser import chromium_page
from tests.embed.pages import build

CASES = Path(__file__).parents[1] / "cases"
COLUMNS = [f"a_column_with_a_long_name_{number}" for number in range(3)]
TABLE = f"name,{','.join(COLUMNS)}\n" + "".join(
    f"p{row},{row % 3 * 9000 + row},{row % 5},{row % 7}\n" for row in range(30)
)
PAGE = """# Top

See [it](#fig-a).

```{#fig-a .cdot caption="Groups"}
data "x.csv"; cluster kmeans c=3; view scatter; report clusters
```
"""
CAUTION = "index.md:6: caution: a_column"
needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="needs Pandoc")


@pytest.fixture
def docs(folder):
    Path("docs").mkdir()
    Path("docs/x.csv").write_text(TABLE)
    Path("docs/index.md").write_text(PAGE)
    return folder / "docs"


def assert_works_on_a_phone(path, switch):
    """`switch` is a script that sets the theme to its argument, `light` or `dark`."""
    with chromium_page(viewport={"width": 390, "height": 700}) as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.route(re.compile("^http"), lambda request: request.abort())
        page.goto(Path(path).resolve().as_uri())
        picture, enlarged = page.locator("#fig-a svg"), page.locator("dialog svg")
        for mode, paper in (("dark", "rgb(20, 24, 29)"), ("light", "rgb(255, 255, 255)")):
            page.evaluate(switch, mode)
            fill = picture.locator("polygon").first.evaluate("it => getComputedStyle(it).fill")
            assert fill == paper
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.locator(".cdot-scroll table").bounding_box()["width"] > 390
        for open_it in (picture.click, lambda: picture.press("Enter")):
            open_it()
            assert enlarged.locator("text").first.bounding_box()["height"] > 11
            page.keyboard.press("Escape")
            enlarged.wait_for(state="detached")
        assert not errors


def test_material(docs):
    shutil.copy(CASES / "grid.md", docs)
    Path("block.txt").write_text("```cdot\nx -> y\n```\n")
    Path("script.cdot").write_text("p -> q\n")
    (docs / "snippets.md").write_text(
        '--8<-- "block.txt"\n\n```cdot\n--8<-- "script.cdot"\n```\n\n<!--\n```cdot\n]\n```\n-->\n'
    )
    Path("mkdocs.yml").write_text(
        "site_name: S\ntheme: {name: material, font: false}\nvalidation: {anchors: warn}\n"
        "plugins: [search, cdot]\n"
        "markdown_extensions: [md_in_html, pymdownx.superfences, pymdownx.snippets]\n"
    )
    for _ in ("drawn", "from the cache"):
        assert CAUTION in build("mkdocs", "build", "--strict")
    for name in ("grid", "snippets"):
        assert Path("site", name, "index.html").read_text().count('class="cdot-picture') == 2
    index = json.loads(Path("site/search/search_index.json").read_text())
    text = " ".join(entry["text"] for entry in index["docs"])
    assert "Cluster 1" in text and not re.search(r"\b_\d|cdot", text)
    scheme = "mode => document.body.dataset.mdColorScheme = mode == 'dark' ? 'slate' : 'default'"
    assert_works_on_a_phone("site/index.html", scheme)


def test_furo(docs):
    (docs / "conf.py").write_text(
        'extensions = ["myst_parser", "clang_dsl.embed.sphinx"]\nhtml_theme = "furo"\nnumfig = True'
    )
    (docs / "rest.rst").write_text(
        ":orphan:\n\nSee :ref:`pair`.\n\n"
        ".. cdot::\n   :name: pair\n   :align: right\n   :caption: A pair\n\n   a -> b\n"
    )
    for _ in ("read", "unchanged"):
        assert CAUTION in build("sphinx-build", "-W", "docs", "out")
    html = Path("out/rest.html").read_text()
    assert re.search('<figure class="[^"]*align-right[^"]*" id="pair"', html)
    assert 'href="#pair"' in html and 'href="#fig-a"' in Path("out/index.html").read_text()
    assert_works_on_a_phone("out/index.html", "mode => document.body.dataset.theme = mode")


def test_cdot_doc_prints_cautions(docs):
    for flags in ([], ["--check"]):
        assert CAUTION in build("cdot", "doc", *flags, "docs/index.md")


@needs_pandoc
def test_pandoc_finds_names_and_tight_blocks(docs):
    pandoc = ["pandoc", "-L", build("cdot-pandoc", "--lua").strip()]
    assert CAUTION in build(*pandoc, "docs/index.md")
    assert '<figure class="cdot" id="fig-a"' in build(*pandoc, CASES / "figure-id.md")
    assert r"\label{fig-a}" in build(*pandoc, CASES / "figure-id.md", "-t", "latex")
    assert re.match(r"<p>Text:\s*</p>\s*<figure", build(*pandoc, CASES / "tight.md"))
    Path("gap.md").write_text('```cdot caption="x"\na\n\nb\n```\n')
    assert "did not read this as a block" in build(*pandoc, "gap.md", ok=False)


@needs_pandoc
def test_a_block_that_another_filter_drops_is_skipped(folder):
    """As Quarto drops what is meant for another format."""
    Path("drop.lua").write_text("function Div() return {} end")
    filters = ["-L", "drop.lua", "-L", build("cdot-pandoc", "--lua").strip()]
    assert "<svg" not in build("pandoc", "-f", "markdown", *filters, CASES / "conditional.qmd")


@needs_pandoc
def test_pandoc_writes_through_no_planted_link(folder):
    Path(".git").mkdir()
    Path("cdot-figures").symlink_to(".git")
    command = ["pandoc", "--filter", "cdot-pandoc", "-t", "latex", CASES / "figure-id.md"]
    assert "symbolic link" in build(*command, ok=False)
    assert not list(Path(".git").iterdir())


def picture(script):
    return draw(Source("page.md", script), Path.cwd()).picture.decode()


@pytest.mark.parametrize("view", ["scatter", "heatmap", "dendrogram", "clusters", "summary"])
def test_each_view_has_dark_colours_and_no_internal_name(view):
    svg = picture(f"data iris; keep top 20 by petal_length; cluster average c=2; view {view}")
    assert "light-dark(#ffffff,#14181d)" in svg and "<title" not in svg
    assert not re.search(r'xlink:title="(_|cdot|cluster_)', svg)


def test_the_users_own_names_stay_as_tooltips():
    assert set(re.findall('xlink:title="(.*?)"', picture("_5 -- b"))) == {"_5", "b", "_5--b"}


@pytest.mark.parametrize("choice", ["theme=light", "bgcolor=ivory", "node [fontcolor=navy]"])
def test_colours_that_would_not_suit_the_dark_keep_the_figure_light(choice):
    assert "light-dark" not in picture(f"{choice}; a -- b -- c; cluster leiden")


@pytest.mark.parametrize("view", ["clusters", "scatter"])
def test_no_black_line_is_lost_in_the_dark(view):
    svg = picture(f"a -- b -- c; style edges [color=black]; cluster leiden; view {view}")
    lines = re.findall('<path [^>]*stroke="black"[^>]*>', svg)
    assert lines and ("light-dark" not in svg or all("stroke:light-dark" in it for it in lines))
