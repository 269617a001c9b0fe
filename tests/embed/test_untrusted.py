"""What a block from a stranger can and cannot do."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import clang_dsl
from clang_dsl.embed import cache
from clang_dsl.embed.figures import draw
from clang_dsl.embed.html import figure_html
from clang_dsl.embed.options import Options
from clang_dsl.errors import CdotError, Source
from clang_dsl.render.reads import require_self_contained

TABLE = "name,x,y,picture\na,1,1,../secret.png\nb,2,1,../secret.png\nc,9,9,../secret.png\n"


@pytest.fixture
def root(folder):
    root = folder / "project"
    root.mkdir()
    png = clang_dsl.run("a").render("png")
    for place in (folder, root):
        (place / "x.csv").write_text(TABLE)
        (place / "secret.png").write_bytes(png)
    (folder / "secret.cdot").write_text("secret")
    (folder / "secret.txt").write_text("secret words")
    os.symlink("../x.csv", root / "link.csv")
    os.symlink("..", root / "up")
    return root


def figure(root, text):
    return draw(Source("page.md", text, root), root)


@pytest.mark.parametrize(
    "text",
    [
        'data "../x.csv"',
        'data "link.csv"',
        'data "{outside}/x.csv"',
        'data "../*.txt"',
        'data "*/*.txt"',
        'include "up/secret.cdot"',
        'data "x.csv"; join "../x.csv"',
        'data "x.csv"; mustlink from="../x.csv"',
        'data "x.csv" text=picture stopwords="../secret.txt"',
        'a [image="../secret.png"]',
        'a ["ima" + "ge"="up/secret.png"]',
        'a -> {{ node [shapefile="../secret.png"]; b }}',
        "a [label=<<TABLE><TR><TD><img scale='true' SRC='../secret.png'/></TD></TR></TABLE>>]",
        'data "x.csv"; cluster kmeans c=2; style nodes [image=(picture)]',
    ],
)
def test_reads_stay_inside_the_root(root, text):
    with pytest.raises(CdotError, match="outside the project"):
        figure(root, text.format(outside=root.parent))


@pytest.mark.parametrize(
    "text",
    [
        'imagepath=".."; a [image="secret.png"]',
        '_background="I 0 0 9 9 13 -../secret.png"; a',
        'a [label=<<TABLE><TR><TD><IMG SRC="&#46;./secret.png"/></TD></TR></TABLE>>]',
        'a [URL="javascript:alert(1)"]',
        'a [URL=" JaVa&#115;cript:alert(1)"]',
        'a [label=<<TABLE HREF="data:text/html,x"><TR><TD>x</TD></TR></TABLE>>]',
    ],
)
def test_what_cannot_be_checked_is_refused(root, text):
    with pytest.raises(CdotError, match=r"not allowed|plain SRC"):
        figure(root, text)


def test_an_image_inside_the_root_is_embedded_and_is_a_dependency(root):
    drawn = figure(root, 'a [image="secret.png"]')
    assert b"data:image/png;base64," in drawn.picture
    assert drawn.inputs == [root / "secret.png"]


def test_nothing_is_written(root):
    before = sorted(os.listdir(root))
    figure(root, 'data "x.csv"; cluster kmeans c=2; save "a.csv"; report scores to="b.csv"')
    assert sorted(os.listdir(root)) == before


@pytest.mark.parametrize(
    "text",
    [
        r'a [fontname="x\" onload=\"alert(1)"]',
        r'a [fontname="x\"><script>alert(1)</script><g a=\""]',
        'stylesheet="evil.css"; a [label="<script>alert(1)</script>"]',
        'data ["<script>alert(1)</script>", "<img src=x onerror=alert(1)>"]; cluster single c=1\n'
        "report members; style nodes [tooltip=(id), fontname=(id), class=(id), URL=(id)]",
    ],
)
def test_no_script_reaches_the_page(root, text):
    try:
        html = figure_html(figure(root, text), Options(caption="<script>", alt='"><script>'), 1)
    except CdotError as error:
        assert re.search("broken SVG|not allowed", error.message)
        return
    page = ElementTree.fromstring(f"<p>{html}</p>")
    assert not [
        found for tag in ("script", "img", "style") for found in page.findall(f".//{{*}}{tag}")
    ]
    assert not [name for element in page.iter() for name in element.attrib if name.startswith("on")]
    assert "evil.css" not in html


def test_figures_on_one_page_share_no_id(root):
    drawn = figure(root, 'a [style=filled, fillcolor="red:blue"]')
    first, second = (figure_html(drawn, Options(), place) for place in (1, 2))
    ids = [set(re.findall(r' id="(.*?)"', html)) for html in (first, second)]
    assert ids[0] and not ids[0] & ids[1]
    assert re.search(r"url\(#(.*?)\)", first)[1] in ids[0]


def test_the_cache_follows_files_and_globs(root, monkeypatch):
    drawn = []
    monkeypatch.setattr(cache, "draw", lambda *given: drawn.append(1) or draw(*given))
    (root / "a.txt").write_text("cats purr cats")
    source = Source(
        "page.md", 'data "*.txt" min_count=1; cluster kmeans c=1; report clusters', root
    )
    first = cache.cached(source, root)
    again = cache.cached(source, root)
    assert (again.picture, str(again.tables[0])) == (first.picture, str(first.tables[0]))
    assert len(drawn) == 1
    for name in ("a.txt", "b.txt"):
        Path(root, name).write_text("dogs bark dogs")
        cache.cached(source, root)
    assert len(drawn) == 3


def test_only_a_figure_that_is_drawn_dark_gets_a_dark_backdrop(root):
    assert b"background:#fff" in figure(root, "a -> b; theme=dark; bgcolor=transparent").picture
    assert b"background:#000" in figure(root, "a -> b; theme=dark; cluster leiden").picture


def test_cells_are_padded_and_tooltips_are_not_underlined(root):
    drawn = figure(root, "data names; cluster average c=3; report clusters")
    page = ElementTree.fromstring(f"<p>{figure_html(drawn, Options(), 1)}</p>")
    assert {"padding" in cell.get("style") for cell in page.iter("td")} == {True}
    assert {link.get("style") for link in page.findall(".//{*}a")} == {"text-decoration:none"}


@pytest.mark.parametrize(
    "text",
    [
        'data ".env"',
        'data ".git/config"',
        'data "sub/../.git/config"',
        'data ".git/*"',
        'data ".e*"',
        'data "open/*"',
        'data "innocent.csv"',
        'include ".git/config"',
        'data "x.csv"; join ".env"',
        'data "x.csv" text=picture stopwords=".env"',
        'a [image=".git/logo.png"]',
        'a [label=<<TABLE><TR><TD><IMG SRC="open/logo.png"/></TD></TR></TABLE>>]',
    ],
)
def test_hidden_files_are_not_read(root, text):
    for name in (".git", "sub"):
        (root / name).mkdir()
    for name in (".env", ".git/config", ".git/logo.png"):
        (root / name).write_text("token")
    os.symlink(".git", root / "open")
    os.symlink(".env", root / "innocent.csv")
    with pytest.raises(CdotError, match="is hidden"):
        figure(root, text)


def test_a_hidden_name_is_not_suggested_and_the_root_itself_may_be_hidden(folder):
    root = folder / ".builds"
    root.mkdir()
    for name in ("x.csv", ".secrets.csv"):
        (root / name).write_text(TABLE)
    assert figure(root, 'data "x.csv"; cluster kmeans c=2').inputs == [root / "x.csv"]
    with pytest.raises(CdotError, match="no such file") as caught:
        figure(root, 'data "secrets.csv"')
    assert ".secrets" not in caught.value.message


@pytest.mark.parametrize("kept", [0, 70, -40])
def test_a_damaged_cache_entry_is_drawn_again(root, monkeypatch, kept):
    monkeypatch.setattr(cache.user_cache, "folder", lambda: root.parent / "cache")
    source = Source("page.md", "a -> b", root)
    whole = cache.cached(source, root).picture
    (entry,) = (root.parent / "cache/figures").iterdir()
    entry.write_bytes(entry.read_bytes()[:kept])
    assert cache.cached(source, root).picture == whole


@pytest.mark.parametrize(
    "inside",
    [
        '<text><i:include xmlns:i="http://www.w3.org/2001/XInclude" href=".env"/></text>',
        '<image href=".git/logo.png"/>',
        '<rect fill="url(.a.svg#b)"/>',
        "<style>@import '.a.css';</style>",
    ],
)
def test_a_picture_cannot_bring_in_another_file(inside):
    svg = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'.format
    require_self_contained("a.svg", svg('<a href="b.html"><rect fill="url(#c)"/></a>').encode())
    for picture in (svg(inside), "%!PS-Adobe-3.0"):
        with pytest.raises(CdotError, match="not allowed"):
            require_self_contained("a.png", picture.encode())


def test_pictures_are_checked_before_graphviz_sees_them(root):
    (root / "a.svg").write_text('<svg><image href=".git/logo.png"/></svg>')
    with pytest.raises(CdotError, match=r"a\.svg is not allowed"):
        draw(Source("page.md", 'a [image="a.svg"]', root), root, "pdf")
