"""A failed write leaves the old file, and no write touches an input or leaves its folders."""

import os
import resource
import signal
import subprocess
import sys

import pytest

import clang_dsl
from tests.apps.command import cdot

TABLE = "x,y\n1,1\n2,1\n9,9\n"
CLUSTERED = 'data "x.csv"; cluster kmeans c=2'


@pytest.fixture
def project(folder, monkeypatch):
    home = folder / "project"
    home.mkdir()
    monkeypatch.chdir(home)
    (home / "x.csv").write_text(TABLE)
    (home / "old.svg").write_text("old")
    return home


@pytest.mark.parametrize(
    "table",
    [
        "",
        "name\n",
        "a,b\nx,y\nz,w\nq,r\n",
        "x,y\n1,inf\n2,3\n",
        ",a,b\na,0,-1\nb,-1,0\n",
        "x,y\n1,1\n1,1\n",
    ],
)
def test_bad_input_leaves_the_output(project, table):
    (project / "x.csv").write_text(table)
    assert b"error" in cdot("-e", CLUSTERED, "-o", "old.svg", status=1).stderr
    assert (project / "old.svg").read_text() == "old"
    assert sorted(os.listdir()) == ["old.svg", "x.csv"]


def test_a_full_disk_leaves_the_output(project):
    def small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = cdot("-e", CLUSTERED, "-o", "old.svg", status=1, preexec_fn=small_files, env=environment)
    assert b"cannot write old.svg" in done.stderr
    assert (project / "old.svg").read_text() == "old"


def test_a_kill_in_mid_write_leaves_the_output(project):
    code = (
        "import os, pathlib; from clang_dsl.host import Host\n"
        "with Host().writing(pathlib.Path('old.svg')) as file:\n"
        "    file.write(b'new'); file.flush(); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == -9
    assert (project / "old.svg").read_text() == "old"


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_an_input_is_never_overwritten(project, link):
    name = "alias.csv" if link else "./x.csv"
    if link:
        link("x.csv", name)
    assert b"is an input" in cdot("x.csv", "-o", name, status=1).stderr
    with pytest.raises(clang_dsl.CdotError, match="is an input"):
        clang_dsl.run(f'{CLUSTERED}; save "{name}"')
    with pytest.raises(clang_dsl.CdotError, match="is an input"):
        clang_dsl.run(CLUSTERED).save(name)
    assert (project / "x.csv").read_text() == TABLE


def test_an_input_that_is_read_later_is_not_overwritten_either(project):
    with pytest.raises(clang_dsl.CdotError, match="is an input"):
        clang_dsl.run('data iris; cluster kmeans c=2; save "x.csv"; data "x.csv"')
    assert (project / "x.csv").read_text() == TABLE


@pytest.mark.parametrize("path", ["../out.csv", "up/out.csv", "{folder}/out.csv", "escape.csv"])
def test_save_cannot_leave_its_folders(project, path):
    os.symlink("..", "up")
    os.symlink("../out.csv", "escape.csv")
    path = path.format(folder=project.parent)
    for statement in (f'save "{path}"', f'report scores to="{path}"'):
        with pytest.raises(clang_dsl.CdotError, match="outside"):
            clang_dsl.run(f"{CLUSTERED}; {statement}")
    assert os.listdir("..") == ["project"]
    clang_dsl.run(CLUSTERED).save(path)
    assert (project.parent / "out.csv").exists()


def test_a_job_that_cannot_fit_is_refused_under_a_memory_cap(project):
    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    (project / "x.csv").write_text(
        "x,y\n" + "".join(f"{i % 977},{i % 313}\n" for i in range(60_000))
    )
    done = cdot("x.csv", "-e", "cluster average c=2", status=1, preexec_fn=capped, timeout=60)
    assert b"GB of memory" in done.stderr and b"kmeans" in done.stderr


def test_constraints_that_are_read_later_are_not_overwritten(folder):
    (folder / "pairs.csv").write_text("a,b\n")
    script = 'a -- b -- c; cluster leiden; save "pairs.csv"; mustlink from="pairs.csv"'
    assert b"is an input of this run" in cdot("-e", script, status=1).stderr
    assert (folder / "pairs.csv").read_text() == "a,b\n"


def test_save_writes_no_file_without_an_ending(folder):
    (folder / "Makefile").write_text("old")
    assert b"has no ending" in cdot("-e", 'a; save "Makefile"', status=1).stderr
    assert (folder / "Makefile").read_text() == "old"


def test_a_read_only_file_is_left_alone(project):
    (project / "messy.cdot").write_text("a->b")
    for name in ("old.svg", "messy.cdot"):
        (project / name).chmod(0o444)
    for call in (["-e", "a", "-o", "old.svg"], ["-e", 'a; save "old.svg"'], ["fmt", "messy.cdot"]):
        assert b"is read-only" in cdot(*call, status=1).stderr
    assert [(project / it).read_text() for it in ("old.svg", "messy.cdot")] == ["old", "a->b"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@pytest.mark.parametrize("kind", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_the_memory_check_counts_what_is_in_use(kind):
    code = (
        "import mmap, resource; from clang_dsl.limits import require_memory\n"
        f"resource.setrlimit(resource.{kind}, (10**9, 10**9)); require_memory(5e8, 'one')\n"
        "held = mmap.mmap(-1, 6 * 10**8, mmap.MAP_PRIVATE); require_memory(5e8, 'two')"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert b"two would need 0.5 GB" in done.stderr
