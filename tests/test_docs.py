"""Every example in the docs runs, and everything generated is fresh."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

import clang_dsl
from clang_dsl.apps.cli import status_of
from clang_dsl.apps.commands.help import reference
from tests.browser import chromium_page
from tests.embed.pages import build

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SCRIPT = r"^```(cdot|CDOT)[^\n]*\n(.*?)^```$"
PHONE = {"width": 390, "height": 800}
#: Code keeps its backslashes and dollars, so of code only an escaped bar in a table counts.
WIDTH_AND_PROSE = """() => {
  const width = document.documentElement.scrollWidth;
  for (const it of document.querySelectorAll("pre, code, svg, script, style"))
    if (!(it.closest("td") && it.textContent.includes("\\\\|"))) it.remove();
  return [width, document.body.textContent];
}"""
MARKUP = r"\\\S+|\$\S(?:[^$\n]*\S)?\$"  # LaTeX, an escaped bar, or a formula between dollars


def blocks(language):
    pattern = rf"^```{language}\n(.*?)^```$"
    found = ((page, re.findall(pattern, page.read_text("utf-8"), re.S | re.M)) for page in PAGES)
    return [
        pytest.param(it, id=f"{page.stem}-{at}") for page, all in found for at, it in enumerate(all)
    ]


def faults_on_a_phone(page, paths):
    faults = []
    page.on("request", lambda it: it.url.startswith("http") and faults.append((page.url, it.url)))
    page.on("requestfailed", lambda it: faults.append((page.url, f"misses {it.url}")))
    page.on("pageerror", lambda error: faults.append((page.url, str(error))))
    for path in paths:
        page.goto(path.as_uri())
        width, text = page.evaluate(WIDTH_AND_PROSE)
        if width > PHONE["width"]:
            faults.append((path.name, "scrolls sideways"))
        faults += [(path.name, f"shows {it}") for it in re.findall(MARKUP, text)]
    return faults


def assert_the_theme_works(page, site):
    page.goto((site / "methods/graphs.html").as_uri())
    fraction = page.locator("div.formula mfrac").first
    above, below = (it.bounding_box() for it in fraction.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]
    paper = page.locator("figure.cdot svg polygon").first
    page.locator(".primary-toggle").click()
    menu = page.get_by_role("dialog")
    for mode, colour in (("dark", "rgb(20, 24, 29)"), ("light", "rgb(255, 255, 255)")):
        menu.locator(".theme-switch-button").click()
        menu.locator(f".theme-change-button[data-mode={mode}]").click()
        assert paper.evaluate("it => getComputedStyle(it).fill") == colour
    menu.get_by_role("link", name="Customer segments").click()
    assert '"june.csv"' in page.locator("pre").first.inner_text()
    data = page.get_by_role("link", name="june.csv").get_attribute("href")
    assert (site / "jobs" / data).read_bytes() == (ROOT / "examples/data/june.csv").read_bytes()
    page.get_by_role("button", name="Search").click()
    page.keyboard.type("outgroup\n")
    page.locator("#search-results a[href^='trees.html']").first.wait_for()


def test_the_site_runs_every_cdot_block_and_works_offline_on_a_phone(tmp_path):
    """One test, since a build is slow and each parallel worker would make its own."""
    build("sphinx-build", "-q", "-W", ROOT / "docs", tmp_path)
    gallery = (tmp_path / "gallery.html").read_text("utf-8")
    assert gallery.count('class="cdot-picture') == len(list(ROOT.glob("examples/*.cdot"))) >= 12
    assert 'href="live-report.html"' in gallery
    names = [it.relative_to(ROOT / "docs").with_suffix(".html") for it in PAGES[1:]]
    paths = [tmp_path / it for it in (*names, "live-report.html")]
    with chromium_page(viewport=PHONE, offline=True, reduced_motion="reduce") as page:
        faults = faults_on_a_phone(page, paths)
        assert_the_theme_works(page, tmp_path)
        assert faults == []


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
