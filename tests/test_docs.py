"""Every example in the docs runs, and everything generated is fresh."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import clang_dsl
from clang_dsl.apps.cli import status_of
from clang_dsl.apps.commands.help import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(language):
    pattern = rf"^```{language}\n(.*?)^```$"
    found = ((page, re.findall(pattern, page.read_text("utf-8"), re.S | re.M)) for page in PAGES)
    return [
        pytest.param(it, id=f"{page.stem}-{at}") for page, all in found for at, it in enumerate(all)
    ]


def test_the_site_builds_which_runs_every_cdot_block(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--quiet", "-d", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    gallery = (tmp_path / "gallery/index.html").read_text("utf-8")
    assert gallery.count('<figure class="cdot">') == len(list(ROOT.glob("examples/*.cdot"))) >= 12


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
