import re
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from clang_dsl.apps.cli import status_of
from tests.embed.pages import BLOCK, write_iris


def doc(*arguments):
    return status_of(["doc", *arguments, "README.md"])


def files():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(("ending", "mark"), [("\n", ""), ("\r\n", "\ufeff")])
def test_the_rest_stays_and_a_second_run_changes_nothing(folder, ending, mark):
    write_iris(folder)
    quoted = "".join(f"> {line}\n" for line in ["```cdot width=50%", "a -> b", "```"])
    ignored = "````text\n```cdot\nnot ] run\n```\n````\n"
    page = f"{mark}# Tïtle  \n\n{BLOCK}\n{ignored}\n{quoted}\nEnd".replace("\n", ending).encode()
    Path("README.md").write_bytes(page)
    assert doc("--check") == 1
    assert Path("README.md").read_bytes() == page
    assert doc() == 0
    first = files()
    written = first[Path("README.md")]
    added = rb">?\r?\n(> )?<!-- cdot figure.*?end of cdot figure -->\r?\n"
    assert re.sub(added, b"", written, flags=re.S) == page
    html = MarkdownIt().enable("table").render(written.decode())
    assert '<img src="README-figure-1.svg" alt="' in html and "<td>ari</td>" in html
    assert re.search(r'<blockquote>.*README-figure-2.svg.*width="50%".*</blockquote>', html, re.S)
    assert (doc(), doc("--check")) == (0, 0)
    assert files() == first


def test_data_makes_a_figure_stale_and_graphviz_does_not(folder, monkeypatch, capsys):
    write_iris(folder)
    Path("README.md").write_text(f"Intro\n\n{BLOCK}")
    doc()
    monkeypatch.setenv("CDOT_GRAPHVIZ", "bundled")
    Path("iris.csv").write_bytes(Path("iris.csv").read_bytes().replace(b"\n", b"\r\n"))
    assert doc("--check") == 0
    write_iris(folder, rows=149)
    assert (doc("--check"), doc(), doc("--check")) == (1, 0, 0)
    Path("README-figure-1.svg").unlink()
    assert doc("--check") == 1
    write_iris(folder, scrambled=True)
    capsys.readouterr()
    assert doc("--check") == 1
    assert capsys.readouterr().err.startswith("README.md:6:8: error: expected ari > 0.7")


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ('```cdot file="mine.svg"\na\n```\n', "left alone"),
        ('```cdot file="../up.svg"\na\n```\n', "inside the project"),
        ('```cdot file=".git/hooks/a.svg"\na\n```\n', "is hidden"),
        ("```cdot align=middle\na\n```\n", "unknown alignment"),
        ("```cdot captoin=x\na\n```\n", "did you mean caption?"),
        ("```cdot\na\n", "never closed"),
        ("```cdot\na\n```\n\n<!-- cdot figure 0 -->\n\nMy text\n", "lost its last line"),
    ],
)
def test_bad_pages_lose_nothing(folder, capsys, page, message):
    Path("mine.svg").write_text("<svg/>")
    Path("README.md").write_text(page)
    before = files()
    assert doc() == 1
    assert message in capsys.readouterr().err
    assert files() == before


def test_the_first_broken_block_is_the_one_reported(folder, capsys):
    (folder / "README.md").write_text("```cdot\ndata irsi\n```\n\n```cdot\ndata karat\n```\n")
    assert doc() == 1
    assert "README.md:2:6" in capsys.readouterr().err


def test_a_page_in_a_hidden_folder_keeps_its_named_figure_beside_it(folder):
    Path(".github").mkdir()
    Path(".github/a.md").write_text("```{#fig-a .cdot align=right}\na\n```\n")
    assert status_of(["doc", ".github/a.md"]) == 0
    page = Path(".github/a.md").read_text()
    assert '<a id="fig-a">' in page and '<p align="right"><img src="a-figure-1.svg"' in page


def test_the_hook_notices_a_change_to_the_data_alone(folder):
    hook = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    assert "always_run: true" in hook and ".[excel,rdf]" in hook
    arguments = re.search("entry: cdot (.*)", hook)[1].split()
    write_iris(folder)
    Path("README.md").write_text(BLOCK)
    Path("site.md").write_text(BLOCK)  # left to a site builder
    doc()
    for command in ("init", "add ."):
        subprocess.run(["git", *command.split()], check=True, capture_output=True)
    assert status_of(arguments) == 0
    write_iris(folder, rows=149)
    assert status_of(arguments) == 1
