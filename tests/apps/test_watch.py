import re
import signal
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from clang_dsl.apps.preview.server import Preview
from clang_dsl.apps.preview.watched import Watched
from tests.apps.command import CDOT
from tests.browser import chromium_page

SCRIPT = 'data "x.csv"\ncluster kmeans c=2\nview clusters\ninclude "look.cdot"\n'


def write_project(folder):
    (folder / "x.csv").write_text("name,x,y\nann,1,1\nbob,2,1\ncy,9,9\n")
    (folder / "look.cdot").write_text('label="First"')
    (folder / "x.cdot").write_text(SCRIPT)


def test_the_tab_follows_the_script_its_include_and_its_data(folder):
    write_project(folder)
    command = [*CDOT, "watch", "x.cdot", "--no-browser"]
    with chromium_page() as page, subprocess.Popen(command, stderr=subprocess.PIPE) as watch:
        try:
            page.goto(re.search(r"http://127\.0\.0\.1\S+", watch.stderr.readline().decode())[0])
            page.wait_for_selector(".stage text:text('First')")
            (folder / "look.cdot").write_text('label="Second"')
            page.wait_for_selector(".stage text:text('Second')")
            (folder / "x.csv").write_text("name,x,y\nann,1,1\nbob,2,1\ndee,9,9\n")
            page.wait_for_selector(".stage text:text-is('dee')")

            (folder / "x.cdot").write_text(SCRIPT.replace("kmeans", "kmaens"))
            page.wait_for_selector("#error:has-text('did you mean kmeans?')")
            assert page.is_visible(".stage text:text('Second')")
            (folder / "x.cdot").write_text(SCRIPT)
            page.wait_for_selector("#error", state="hidden")

            fitted = page.locator(".stage svg").bounding_box()
            page.mouse.move(400, 400)
            page.mouse.down()
            page.mouse.move(450, 420)
            page.mouse.up()
            assert round(page.locator(".stage svg").bounding_box()["x"] - fitted["x"]) == 50
            page.mouse.wheel(0, -300)
            page.wait_for_timeout(200)
            assert page.locator(".stage svg").bounding_box()["width"] > 1.5 * fitted["width"]
        finally:
            watch.send_signal(signal.SIGINT)
    assert watch.returncode == 0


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
