import os
import re
import signal
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from PIL import Image

from clang_dsl.apps.preview.server import Preview
from clang_dsl.apps.preview.watched import Watched
from clang_dsl.errors import CdotError
from tests.apps.command import CDOT
from tests.browser import chromium_page

SCRIPT = 'data "x.csv"\ncluster kmeans c=2\nview clusters\ninclude "look.cdot"\n'


def write_project(folder):
    (folder / "x.csv").write_text("name,x,y\nann,1,1\nbob,2,1\ncy,9,9\n")
    (folder / "look.cdot").write_text('label="First"')
    (folder / "x.cdot").write_text(SCRIPT)


@contextmanager
def watching():
    command = [*CDOT, "watch", "x.cdot", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as watch:
        try:
            yield re.search(r"http://127\.0\.0\.1\S+", watch.stderr.readline().decode())[0]
        finally:
            watch.send_signal(signal.SIGINT)
    assert watch.returncode == 0


@pytest.fixture(scope="module")
def page():
    with chromium_page() as page:
        errors = []
        page.on("pageerror", errors.append)
        yield page
        assert errors == []


def test_the_tab_follows_the_script_its_include_and_its_data(folder, page):
    write_project(folder)
    with watching() as url:
        page.goto(url)
        page.wait_for_selector(".stage text:text('First')")
        page.fill(".search input", "bob")
        (folder / "look.cdot").write_text('label="Second"; report clusters')
        page.wait_for_selector(".stage text:text('Second')")
        page.wait_for_selector(".why h2:has-text('bob')")
        page.wait_for_selector(".log:has-text('2 clusters') caption:text-is('clusters')")
        assert page.title() == "x.cdot – cdot"
        (folder / "x.csv").write_text("name,x,y\nann,1,1\nbob,2,1\ndee,9,9\n")
        page.wait_for_selector(".stage text:text-is('dee')")

        halves = {
            "": "is empty",
            "dat": "no braces",
            "node [shape=box]": "no data or nodes",
            SCRIPT[:26]: "did you mean kmeans",
        }
        for half, error in halves.items():
            (folder / "x.cdot").write_text(half)
            page.wait_for_selector(f"#error:has-text('{error}')")
            assert page.is_visible(".stage text:text('Second')")
        (folder / "x.cdot").write_text(SCRIPT)
        page.wait_for_selector("#error", state="hidden")
    page.wait_for_selector("#error:has-text('cdot has stopped')")
    (folder / "look.cdot").write_text('label="Third"')
    with watching() as again:
        page.wait_for_selector(".stage text:text('Third')")
        assert page.is_hidden("#error") and page.url == again != url


def test_an_edit_ends_a_run_that_would_take_for_ever(folder, page):
    write_project(folder)
    os.mkfifo(folder / "slow.csv")  # nothing is ever written to it
    (folder / "x.cdot").write_text(SCRIPT.replace("x.csv", "slow.csv"))
    with watching() as url:
        page.goto(url)
        page.wait_for_selector("#task:has-text('slow.csv')")
        (folder / "look.cdot").write_text("view scater")
        page.wait_for_selector("#error:has-text('did you mean scatter')")
        (folder / "look.cdot").write_text("")
        (folder / "x.cdot").write_text(SCRIPT)
        page.wait_for_selector(".stage text:text-is('ann')")
        page.wait_for_selector("#task", state="hidden")


def test_only_an_edit_above_makes_the_work_under_way_obsolete(folder):
    write_project(folder)
    verdicts = []

    def edit_while_clustering(task):
        for text in ('label="Other"', SCRIPT.replace("c=2", "c=3")) * task.startswith("cluster"):
            (folder / ("look.cdot" if "label" in text else "x.cdot")).write_text(text)
            verdicts.append(watched.is_obsolete())

    watched = Watched(Path("x.cdot"), {}, edit_while_clustering)
    watched.draw()
    assert verdicts == [False, True] and watched.has_changed()


def test_images_are_embedded_and_two_graphs_keep_their_own_gradients(folder):
    Image.new("RGB", (9, 9)).save("logo.png")
    graph = 'graph {{ a [style=filled, fillcolor="{}"]; b [image="logo.png"] }}\n'
    (folder / "x.cdot").write_text(graph.format("red:blue") + graph.format("green:gold"))
    watched = Watched(Path("x.cdot"), {})
    html = "".join(it.figure_only() for it in watched.draw()[0])
    assert html.count('href="data:image/png') == 2
    used = re.findall(r"url\(#([\w-]+)\)", html)
    assert [html.count(f'id="{it}"') for it in used] == [1, 1]
    Image.new("RGB", (20, 9)).save("logo.png")
    assert watched.has_changed()


def test_a_file_that_the_script_no_longer_reads_may_be_saved(folder):
    write_project(folder)
    (folder / "r.csv").write_text((folder / "x.csv").read_text())
    watched = Watched(Path("x.cdot"), {})
    (folder / "x.cdot").write_text('data "r.csv"\ncluster kmeans c=2\n')
    watched.draw()
    (folder / "x.cdot").write_text('data "r.csv"\ncluster kmeans c=2\nsave "r.csv"')
    with pytest.raises(CdotError, match="is an input"):
        watched.draw()
    (folder / "x.cdot").write_text('data "x.csv"\ncluster kmeans c=2\nsave "r.csv"')
    watched.draw()
    assert "cluster" in (folder / "r.csv").read_text() and not watched.has_changed()


def test_cautions_stand_above_the_figure(folder):
    rows = "".join(f"{n % 20},{n // 20}\n" for n in range(400))
    (folder / "x.csv").write_text(f"x,y\n{rows}")
    (folder / "x.cdot").write_text('data "x.csv" columns=[x, y]; cluster auto; cautions=false')
    (article,), _ = Watched(Path("x.cdot"), {}).draw()
    assert '<p class="caution">' in article.figure_only()


def test_a_style_edit_does_not_cluster_again(folder, capsys):
    write_project(folder)
    watched = Watched(Path("x.cdot"), {})
    assert "First" in watched.draw()[0][0].figure_only()
    assert "2 clusters" in capsys.readouterr().err
    assert not watched.has_changed()
    (folder / "look.cdot").write_text('label="Second"')
    assert watched.has_changed()
    assert "Second" in watched.draw()[0][0].figure_only()
    assert capsys.readouterr().err == ""


def test_a_new_file_in_a_glob_is_a_change(folder):
    for name, text in {"a": "cats purr cats", "b": "dogs bark dogs"}.items():
        (folder / f"{name}.txt").write_text(text)
    (folder / "x.cdot").write_text('data "*.txt" min_count=1; cluster kmeans c=2')
    watched = Watched(Path("x.cdot"), {})
    watched.draw()
    (folder / "c.txt").write_text("cats nap")
    assert watched.has_changed()


def test_only_the_figure_is_served(folder):
    write_project(folder)
    with closing(Preview("x", "x")) as preview:
        address = urlsplit(preview.url)

        def status(path):
            with closing(HTTPConnection(address.netloc)) as connection:
                connection.request("GET", path)
                return connection.getresponse().status

        assert status(address.path) == 200
        others = ["/", "/events", "/x.csv", f"{address.path}x.csv", f"{address.path}../x.csv"]
        assert {status(path) for path in others} == {404}
