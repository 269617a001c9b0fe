"""Closed, full and broken streams, terminals and signals."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pexpect
import pytest

import clang_dsl
from tests.apps.command import CDOT, cdot

IRIS = "data iris; cluster kmeans c=3"
SPOILED = "\x1b]0;title\x07\x9b2J"
TABLE = f"name,x\na{SPOILED},1\nb,2\nc,9\n"


def in_shell(redirection, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *CDOT, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr
    return done


def unread(*arguments):
    """The status when nobody reads either stream."""
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        return subprocess.run([*CDOT, *arguments], stdout=pipe, stderr=pipe).returncode


def test_the_job_runs_to_its_end_when_nobody_reads(folder):
    assert unread("-e", f"{IRIS}; expect (ari > 0.99)", "-o", "z.svg") == 1
    assert unread("-e", IRIS, "-o", "z.svg") == 0 and b"<svg" in Path("z.svg").read_bytes()
    Path("a.cdot").write_text("a")
    Path("b.cdot").write_text("b [label=$missing]")
    assert unread("a.cdot", "b.cdot") == 1


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", ">&-", "<&- >&- 2>&-"])
def test_a_stream_that_is_not_needed_may_be_closed(folder, redirection):
    done = in_shell(redirection, "-e", 'a -> b; save "a.svg"')
    assert (done.returncode, done.stdout) == (0, "")
    assert Path("a.svg").read_text().rstrip().endswith("</svg>")


@pytest.mark.parametrize("redirection", [">&-", ">/dev/full"])
@pytest.mark.parametrize("arguments", [["help"], ["help", "--reference"], ["-h"], ["-e", "a -> b"]])
def test_lost_output_is_an_error(redirection, arguments):
    done = in_shell(redirection, *arguments)
    assert done.returncode == 1 and done.stderr.count("cannot write the output") == 1


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_help_prints_in_any_encoding(encoding):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    assert b"silhouette" in cdot("help", "--reference", env=environment).stdout


@pytest.mark.parametrize("flags", [["-Tcsv"], ["-Tnwk"], ["-Ttsv", "-o/dev/tty"]])
def test_a_terminal_gets_no_commands_from_the_data(folder, flags):
    Path("x.csv").write_text(TABLE)
    arguments = [*CDOT[1:], "x.csv", "-q", "-e", "cluster average c=2", *flags]
    shown = pexpect.spawn(CDOT[0], arguments, encoding="utf-8").read()
    assert "a\ufffd]0;title" in shown and not set(shown) & set("\x1b\x07\x9b")


def test_messages_are_harmless_and_files_keep_their_data(folder):
    Path("x.csv").write_text(TABLE)
    script = 'data "x.csv"; cluster average c=2; report members'
    result = clang_dsl.run(f'{script}; save "out.csv"')
    assert "title" in "".join(result.messages) and "\x1b" not in "".join(result.messages)
    assert SPOILED in Path("out.csv").read_text()
    assert SPOILED in cdot("-e", script, "-Tcsv").stdout.decode()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_graphviz_and_no_draft(folder, number):
    for name in ("bin", "out", "tmp"):
        Path(name).mkdir()
    slow = "import os, time; input(); print(os.getpid(), file=open('pid', 'w')); time.sleep(60)"
    Path("bin/dot").write_text(f"#!{sys.executable}\n{slow}\n")
    Path("bin/dot").chmod(0o755)
    Path("out/a.svg").write_text("old")
    environment = os.environ | {"PATH": str(folder / "bin"), "TMPDIR": str(folder / "tmp")}
    command = [*CDOT, "-e", "a -> b; style nodes [color=red]", "-o", "out/a.svg"]
    with subprocess.Popen(command, env=environment | {"CDOT_GRAPHVIZ": ""}) as process:
        while process.poll() is None and not (os.path.exists("pid") and os.path.getsize("pid")):
            time.sleep(0.02)
        assert len(os.listdir("out")) == 2
        process.send_signal(number)
        assert process.wait(20) == -number
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
    assert (os.listdir("out"), os.listdir("tmp")) == (["a.svg"], [])
    assert Path("out/a.svg").read_text() == "old"
