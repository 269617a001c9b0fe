"""The same block in the real Sphinx, MkDocs, Pandoc, Jupyter and Pygments."""

import re
import shutil
import socket
import subprocess
import textwrap
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from xml.etree import ElementTree

import pytest

from tests.browser import chromium_page
from tests.embed.pages import BLOCK, PROGRAMS, SCRIPT, build, write_iris


def assert_shown(path, rows=150):
    html = Path(path).read_text()
    assert re.search(r'<svg [^>]*aria-label="[^"]*\b' + f"{rows}", html)
    assert "Three species" in html and re.search(r"<td.*?>ari<", html)


@pytest.fixture
def site(folder):
    write_iris(folder / "docs/part")
    (folder / "docs/part/page.md").write_text(f"---\ntitle: T\n---\n# Page\n\n{BLOCK}")
    return folder / "docs"


def test_sphinx(site):
    (site / "conf.py").write_text(
        'extensions = ["myst_parser", "clang_dsl.embed.sphinx", "sphinx.ext.graphviz"]\n'
        'graphviz_dot = "cdot"\n'
    )
    (site / "part/small.cdot").write_text('a [URL="https://example.org"]')
    (site / "index.rst").write_text("Top\n===\n\n.. toctree::\n   :glob:\n\n   part/*\n")
    (site / "part/rest.rst").write_text(
        "Rest\n====\n\n.. cdot::\n   :caption: Three species\n   :source:\n   :width: 50%\n\n"
        + textwrap.indent(SCRIPT, "   ")
        + "\n.. cdot:: small.cdot\n\n.. graphviz::\n\n   graph { data iris; cluster hcm c=3 }\n"
    )
    for number in range(5):  # Sphinx reads in parallel only past five pages
        (site / f"part/more{number}.md").write_text(f"# More\n\n```{{cdot}}\na{number}\n```\n")
    html = ["sphinx-build", "-qW", "-j2", "docs", "out"]
    build(*html)
    assert_shown("out/part/page.html")
    assert_shown("out/part/rest.html")
    assert 'href="https://example.org"' in Path("out/part/rest.html").read_text()
    assert next(Path("out/_images").glob("graphviz*.png")).read_bytes().startswith(b"\x89PNG")

    build("sphinx-build", "-qW", "-b", "latex", "docs", "tex")
    tex = next(Path("tex").glob("*.tex")).read_text()
    name = re.search(r"sphinxincludegraphics\[width=0.5\\linewidth\]\{(.*?)\}", tex)[1]
    assert Path("tex", name).read_bytes().startswith(b"%PDF")

    write_iris(site / "part", rows=149)
    build(*html)
    assert_shown("out/part/page.html", 149)
    write_iris(site / "part", scrambled=True)
    for _ in range(2):
        said = build("sphinx-build", "-q", "-j2", "docs", "out", ok=False)
        assert "page.md:9:8: error: expected ari" in said and "rest.rst:11:8: error" in said


def test_what_cdot_doc_wrote_is_not_shown_twice(site):
    page = "docs/part/page.md"
    build("cdot", "doc", page)
    (site / "conf.py").write_text(
        'extensions = ["myst_parser", "clang_dsl.embed.sphinx"]\nroot_doc = "part/page"\n'
    )
    build("sphinx-build", "-q", "-b", "epub", "docs", "out")
    shown = [Path("out/part/page.xhtml").read_text()]
    assert ElementTree.fromstring(shown[0]).find(".//{http://www.w3.org/2000/svg}svg") is not None
    if shutil.which("pandoc"):
        shown.append(build("pandoc", "--lua-filter", build("cdot-pandoc", "--lua").strip(), page))
    for html in shown:
        assert (html.count("<svg"), html.count("<img"), html.count(">ari<")) == (1, 0, 1)


def test_mkdocs(site):
    Path("mkdocs.yml").write_text(
        "site_name: S\nplugins: [cdot]\nmarkdown_extensions: [admonition]\n"
    )
    note = '!!! note\n\n    ```cdot\n    a [URL="../part/page/", tooltip="Go"]\n    ```\n'
    (site / "linked.md").write_text(note)
    build("mkdocs", "build", "-q", "--strict")
    assert_shown("site/part/page/index.html")
    with chromium_page(color_scheme="dark") as page:
        page.goto(Path("site/linked/index.html").resolve().as_uri())
        link = page.locator(".admonition svg a")
        assert link.get_attribute("xlink:title") == "Go"
        backdrop = "getComputedStyle(document.querySelector('.cdot svg')).backgroundColor"
        assert page.evaluate(backdrop) == "rgb(255, 255, 255)"
        link.locator("text").click()
        page.wait_for_url("**/part/page/")
    write_iris(site / "part", scrambled=True)
    for _ in range(2):
        assert "page.md:9:8: error: expected ari" in build("mkdocs", "build", "-q", ok=False)


def test_mkdocs_serve_redraws_when_data_outside_the_docs_changes(site):
    write_iris(Path("data"))
    (site / "index.md").write_text(BLOCK.replace("iris.csv", "../data/iris.csv"))
    Path("mkdocs.yml").write_text("site_name: S\nplugins: [cdot]\n")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def wait_for(rows):
        for _ in range(300):
            with (
                suppress(OSError),
                build_opener(ProxyHandler({})).open(f"http://{address}") as page,
            ):
                if re.search(rf'aria-label="[^"]*\b{rows}', page.read().decode()):
                    return True
            time.sleep(0.2)
        return False

    command = [PROGRAMS / "mkdocs", "serve", "-q", "--livereload", "-a", address]
    with subprocess.Popen(command) as server:
        try:
            assert wait_for(150)
            write_iris(Path("data"), rows=149)
            assert wait_for(149)
        finally:
            server.kill()


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs Pandoc")
def test_pandoc(site):
    pandoc = ["pandoc", "-L", build("cdot-pandoc", "--lua").strip(), "docs/part/page.md"]
    for reader in ("markdown", "gfm"):
        build(*pandoc, "-f", reader, "-o", "page.html")
        assert_shown("page.html")
    tex = build(*pandoc, "-t", "latex")
    assert "caption{Three species}" in tex and "ari" in tex
    assert Path(re.search(r"\{(cdot-figures/.*?)\}", tex)[1]).read_bytes().startswith(b"%PDF")
    build(*pandoc, "-o", "page.docx")
    assert any(name.endswith(".png") for name in zipfile.ZipFile("page.docx").namelist())

    Path("braces.md").write_text('```{.cdot caption="Two"}\na -> b\n```\n')
    assert "<figcaption>Two" in build("pandoc", "--filter", "cdot-pandoc", "braces.md")
    write_iris(site / "part", scrambled=True)
    assert "page.md:9:8: error: expected ari" in build(*pandoc, ok=False)


def test_jupyter(folder):
    from jupyter_client.manager import run_kernel

    write_iris(folder)
    with run_kernel() as kernel:

        def cell(code):
            messages = []
            kernel.execute_interactive(code, output_hook=messages.append, timeout=120)
            return {message["msg_type"]: message["content"] for message in messages}

        cell("%load_ext clang_dsl\nframe = {'x': [1, 2, 9], 'y': [1, 1, 9]}; k = 9")
        shown = cell(f'%%cdot caption="Three species"\n{SCRIPT}')["display_data"]["data"]
        Path("cell.html").write_text(shown["text/html"])
        assert_shown("cell.html")
        shown = cell("%%cdot\nlet k = 2; data $frame; cluster kmeans c=$k; expect (n == 3)")
        assert "<svg" in shown["display_data"]["data"]["image/svg+xml"]
        failed = cell("%%cdot\ndata $fram")["error"]["traceback"]
        assert failed[0] == '<cell>:2:6: error: unknown parameter "fram"; did you mean frame?'


def test_pygments():
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Keyword, Name

    text = f'{SCRIPT}data -> model [label=f"x"] // é\n"unclosed\n'
    found = list(get_lexer_by_name("cdot").get_tokens(text))
    assert "".join(part for _, part in found) == text
    assert [kind for kind, part in found if part == "data"] == [Keyword, Name]
