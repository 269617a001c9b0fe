"""Every example in the docs runs, and everything generated is fresh."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import clang_dsl
from clang_dsl.apps.cli import status_of
from clang_dsl.apps.commands.help import reference
from tests.browser import chromium_page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SCRIPT = r"^```(cdot|CDOT)[^\n]*\n(.*?)^```$"
PHONE = {"width": 390, "height": 800}


def blocks(language):
    pattern = rf"^```{language}\n(.*?)^```$"
    found = ((page, re.findall(pattern, page.read_text("utf-8"), re.S | re.M)) for page in PAGES)
    return [
        pytest.param(it, id=f"{page.stem}-{at}") for page, all in found for at, it in enumerate(all)
    ]


@contextmanager
def served(folder):
    """The folder's address on loopback. Search runs in a worker, which needs one."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def faults_on_a_phone(page, home, paths):
    faults = []

    def refuse(route):
        faults.append((page.url, f"asks for {route.request.url}"))
        route.abort()

    page.context.route(lambda url: not url.startswith(home), refuse)
    page.on("pageerror", lambda error: faults.append((page.url, str(error))))
    page.on("response", lambda it: it.ok or faults.append((page.url, f"misses {it.url}")))
    for path in paths:
        page.goto(home + path)
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            faults.append((path, "scrolls sideways"))
        for text in page.locator("article table").all_inner_texts():
            faults += [(path, "shows an escaped bar")] * text.count("\\|")
        for text in page.locator("math").all_text_contents():
            faults += [(path, f"shows LaTeX: {text}")] * text.count("\\")
        faults += [(path, "has a formula that is not typeset")] * page.locator(
            ".arithmatex"
        ).count()
    return faults


def assert_the_theme_works(page, home):
    page.goto(home + "methods/graphs/")
    fraction = page.locator("div.formula mfrac").first
    above, below = (it.bounding_box() for it in fraction.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]
    paper = page.locator("figure.cdot svg polygon").first
    for mode, colour in (("dark", "rgb(20, 24, 29)"), ("light", "rgb(255, 255, 255)")):
        page.get_by_title(f"Switch to {mode} mode").click()
        assert paper.evaluate("it => getComputedStyle(it).fill") == colour
    page.goto(home + "?q=outgroup")
    page.locator(".md-search-result__link[href*='trees/']").first.wait_for()


def test_the_site_runs_every_cdot_block_and_works_offline_on_a_phone(tmp_path):
    """One test, since a build is slow and each parallel worker would make its own."""
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-d", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    gallery = (tmp_path / "gallery/index.html").read_text("utf-8")
    assert gallery.count('<figure class="cdot">') == len(list(ROOT.glob("examples/*.cdot"))) >= 12
    assert 'href="report.html"' in gallery
    job = (tmp_path / "jobs/segments/index.html").read_text("utf-8")
    assert '"june.csv"' in unescape(job) and (tmp_path / "examples/data/june.csv").exists()
    paths = sorted(it.relative_to(tmp_path).as_posix() for it in tmp_path.rglob("index.html"))
    assert len(paths) == len(PAGES) - 1  # all but the README
    with served(tmp_path) as home, chromium_page(viewport=PHONE) as page:
        assert faults_on_a_phone(page, home, [*paths, "gallery/report.html"]) == []
        assert_the_theme_works(page, home)


@pytest.mark.parametrize(
    "page", [it for it in PAGES if "```CDOT" in it.read_text("utf-8")], ids=os.path.basename
)
def test_scripts_that_save_run(page, folder):
    """The site only shows a `CDOT` block. One with no `data` ends the script above it."""
    shutil.copytree(ROOT / "examples/data", folder, dirs_exist_ok=True)
    script = ""
    for language, text in re.findall(SCRIPT, page.read_text("utf-8"), re.S | re.M):
        text = text.replace("../../examples/data/", "")
        script = text if re.search("^data ", text, re.M) else script + text
        if language == "CDOT":
            Path("job.cdot").write_text(script, "utf-8")
            breaks_a_rule = "expect edges" in text  # as the architecture page shows
            assert status_of(["-q", "job.cdot"]) == breaks_a_rule, script
            assert all(Path(it).stat().st_size for it in re.findall(r'^save "(.+?)"', text, re.M))


def test_the_example_model_is_that_of_its_script(monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    stored = clang_dsl.run('data "data/july.csv"; cluster like "data/segments.model"').table
    fresh = clang_dsl.run_file("19-steering.cdot").assign("data/july.csv").table
    for column in ("cluster_name", "unusual"):
        assert list(stored[column]) == list(fresh[column])


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, folder):
    exec(code, {})


def test_the_shell_examples_run(folder):
    """Those that start with `cdot`, on stand-ins for the reader's own files."""
    table = (ROOT / "examples/data/customers.csv").read_text()
    script = "data iris; cluster kmeans c=3"
    commands = {
        line
        for block in blocks("sh")
        for line in block.values[0].splitlines()
        if re.match(r"cdot (?!watch|repl|lsp)[^ #]", line)
    }
    assert len(commands) > 5
    for command in sorted(commands):
        arguments = shlex.split(command.partition(" | ")[0], comments=True)[1:]
        path = next((Path(it) for it in arguments if re.fullmatch(r"\w+\.\w+", it)), Path("none"))
        if path.suffix == ".xlsx":
            import pandas

            pandas.read_csv(ROOT / "examples/data/customers.csv").to_excel(path, index=False)
        else:
            kinds = {".csv": table, ".dot": "digraph { a -> b; c -> d }", ".md": "# Page\n"}
            path.write_text(kinds.get(path.suffix, script))
        assert status_of(arguments) == 0, command


def test_the_readmes_picture_is_fresh(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert status_of(["doc", "--check", "README.md"]) == 0


def test_the_reference_is_fresh():
    assert (ROOT / "docs/reference.md").read_text("utf-8") == reference() + "\n"


def test_the_readmes_links_lead_somewhere():
    links = re.findall(r"\]\((?!https)([^)#]+)", PAGES[0].read_text("utf-8"))
    assert links and [link for link in links if not (ROOT / link).exists()] == []


@pytest.mark.parametrize("graphviz", ["", "bundled"])
@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.cdot")), ids=os.path.basename)
def test_examples_draw_without_warnings(path, graphviz, monkeypatch):
    monkeypatch.setenv("CDOT_GRAPHVIZ", graphviz)
    result = clang_dsl.run_file(path)
    assert b"</svg>" in result.render("svg")
    assert [message for message in result.messages if message.startswith("Graphviz")] == []
