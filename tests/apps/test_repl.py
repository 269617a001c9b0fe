"""The prompt, through a real pseudo-terminal."""

import base64
import io
import json
import re
import stat
from urllib.request import ProxyHandler, build_opener

import pytest
from PIL import Image

from tests.apps.command import cdot
from tests.apps.terminal import Terminal

IRIS = "data iris; cluster kmeans c=3"
PEOPLE = "name,age,income,plan\n" + "".join(
    f"P{n},{20 + 40 * (n % 2) + n % 5},{'' if n == 3 else 30 + 60 * (n % 2) + n},{'ab'[n % 2]}\n"
    for n in range(20)
)


@pytest.fixture
def start(folder):
    terminals = []

    def start(*arguments, **more):
        terminals.append(Terminal(folder, *arguments, **more))
        return terminals[-1]

    (folder / "people.csv").write_text(PEOPLE)
    yield start
    for terminal in terminals:
        assert b"Traceback" not in terminal.raw and b"a fault in cdot" not in terminal.raw
        assert b"^[[?" not in terminal.raw
        terminal.child.close(force=True)


def test_a_newcomer_gets_from_a_file_to_a_script(start, folder):
    terminal = start()
    assert f"try: {IRIS}" in terminal.text
    assert terminal.toolbar == "no data"
    terminal.press('data "peo')
    terminal.see("A data file.")
    terminal.press("\t")
    terminal.until(lambda: terminal.line == 'cdot> data "people.csv"')
    terminal.press("\r")
    terminal.until(terminal.is_waiting)
    assert re.search(r"income +number +feature +1 +30 +91 +32", terminal.text)
    assert "next: cluster auto" in terminal.text

    terminal.enter("scale zscore; cluster ward c=3")
    answer = terminal.enter("cluster kmeans c=2")
    assert re.search(r"1 ■+ 10 .*low age", answer)
    assert re.search(r"silhouette 0\.\d\d, \d objects? moved", answer)
    assert "└──" in answer
    assert terminal.toolbar == "people.csv 20×2 | zscore | kmeans c=2"
    assert "P0 is in Cluster 1; the runner-up is Cluster 2" in terminal.enter(".why P0")
    assert "did you mean nerhcm?" in terminal.enter("cluster nerhmc")
    assert "write it on the line of `cluster`" in terminal.enter("c=4")
    assert 'unknown command "ls"' in terminal.enter("ls")
    assert 'no such file "peple.csv"' in terminal.enter("peple.csv")
    terminal.enter("view heatmap")
    assert "undid: view heatmap" in terminal.enter(".undo")
    terminal.enter('save "seen.dot"')
    assert "wrote out/people.cdot" in terminal.enter('.script "out/people.cdot"')

    script = folder / "out/people.cdot"
    assert script.read_text() == 'data "../people.csv"\nscale zscore\ncluster kmeans c=2\n'
    assert cdot(script).stdout == (folder / "seen.dot").read_bytes()
    script.write_text("// mine")
    for reply, is_kept in [("", True), ("y", False)]:
        terminal.enter("")
        terminal.press(".script out/people.cdot\r")
        terminal.see("replace out/people.cdot? [y/N]")
        terminal.press(f"{reply}\r")
        terminal.until(terminal.is_waiting)
        assert (script.read_text() == "// mine") == is_kept
    terminal.press("\x04")
    assert terminal.status() == 0


def test_editing(start):
    terminal = start()
    terminal.press("cluster kmeans res")
    terminal.see("Starts to try")
    cells = terminal.screen.buffer[terminal.screen.cursor.y]
    assert cells[6].fg == "blue" and cells[14].fg == "default"
    terminal.press("\t\r")
    terminal.press("4")
    terminal.until(lambda: terminal.line == "cdot> cluster kmeans restarts=4")
    terminal.press("\x03")
    terminal.until(terminal.is_waiting)

    answer = terminal.enter('data """\rid\tx\ra\t1\rb\t2\r"""')
    assert "  ... " in answer and terminal.toolbar.endswith("2×1")
    terminal.enter("graph G\r<\r\tdata names\rcluster average c=3\r>")
    assert terminal.toolbar == "names 11 | average c=3"
    terminal.enter("\x1b[200~digraph {\n  a -> b\n}\n.help undo\nb -> c\x1b[201~")
    assert terminal.toolbar == "3 nodes, 2 edges"
    assert "cluster nerhcm:" in terminal.enter("nerhcm?")
    assert ".script [FILE]" in terminal.enter("help")
    assert "did you mean .undo?" in terminal.enter("undo")
    assert "did you mean `cluster kmeans c=3`?" in terminal.enter("kmeans c=3")
    assert "heatmap" in terminal.enter("view")
    assert terminal.toolbar == "3 nodes, 2 edges"
    terminal.press("exit\r")
    assert terminal.status() == 0


def test_history_lasts_and_is_private(start, folder):
    start().enter("let depth = 3")
    (history,) = folder.rglob("history")
    assert stat.S_IMODE(history.stat().st_mode) == 0o600
    terminal = start()
    terminal.enter("")
    terminal.press("\x12dep")
    terminal.see("cdot> let depth = 3")


def test_a_home_that_cannot_be_written_and_a_mute_terminal_do_no_harm(start, folder):
    terminal = start(device=None, XDG_STATE_HOME=str(folder / "people.csv"))
    assert "PC1" in terminal.enter(IRIS)


def test_a_dumb_terminal_gets_no_escape_codes(start):
    terminal = start(TERM="dumb")
    terminal.press(f"{IRIS}\r")
    terminal.see("next: view")
    assert "PC1" in terminal.text and b"\x1b" not in terminal.raw


def test_ctrl_c_stops_long_work_and_keeps_the_state(start):
    terminal = start()
    terminal.enter(IRIS)
    terminal.press("scale zscore; cluster kmeans c=9 restarts=1000000\r")
    terminal.see("░")
    terminal.press("\x03")
    terminal.see("interrupted")
    terminal.until(terminal.is_waiting)
    assert "░" not in terminal.text
    assert terminal.toolbar == "iris 150×4 | kmeans c=3"


def test_no_color_and_data_that_would_steer_the_terminal(start, folder):
    name = "\x1b]0;owned\x07"
    (folder / "odd.csv").write_text(f"id,x{name},y\na{name},1,2\nb\x9b2J,2,1\nc,9,9\nd,8,9\n")
    terminal = start("repl", "odd.csv", NO_COLOR="1")
    assert "odd.csv 4×2" in terminal.toolbar
    for line in ("cluster ward c=2", "view clusters", "view scatter", "view heatmap", ".why c"):
        assert "error" not in terminal.enter(line)
    terminal.press(".why \t")
    terminal.see("An object of odd.csv")
    assert b"\x1b]0" not in terminal.raw and "\x9b".encode() not in terminal.raw
    assert not re.search(rb"\x1b\[(\d+;)*(3\d|4\d|9\d)(;\d+)*m", terminal.raw)


@pytest.mark.parametrize(
    ("variables", "pattern"),
    [
        ({"TERM": "xterm-kitty"}, rb"\x1b_G[^;]*;([^\x1b]*)\x1b\\"),
        ({"TERM_PROGRAM": "iTerm.app"}, rb"\x1b]1337;File=inline=1[^:]*:([^\a]*)\a"),
    ],
)
def test_pictures(start, variables, pattern):
    terminal = start(rows=30, **variables)
    terminal.press(f"{IRIS}\r")
    terminal.until(lambda: b"next: view" in terminal.raw)
    picture = Image.open(io.BytesIO(base64.b64decode(b"".join(re.findall(pattern, terminal.raw)))))
    picture.load()
    assert 300 < picture.width <= 9 * 100 and 200 < picture.height <= 18 * 30


def test_a_terminal_that_says_it_has_sixels_gets_them(start, folder):
    (folder / "iris.cdot").write_text(IRIS)
    typed = start(device="\x1b[?62;4;22c")
    assert typed.enter("let k = 2").startswith("cdot> let k = 2\n$k = 2")
    typed.press(f"{IRIS}\r")
    for terminal in (typed, start("repl", "iris.cdot", device="\x1b[?64;1;4c")):
        terminal.until(lambda it=terminal: re.search(rb'\x1bP0;1q"1;1;[^\x1b]+\x1b\\', it.raw))


def test_the_preview_follows_each_statement(start):
    terminal = start()
    terminal.enter(IRIS)
    url = re.search(r"http://127\.0\.0\.1\S+", terminal.enter(".preview"))[0]
    with build_opener(ProxyHandler({})).open(f"{url}events", timeout=30) as stream:
        events = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
        assert any("Cluster 3" in it.get("articles", "") for it in events)
        terminal.enter('label="My flowers"')
        assert any("My flowers" in it.get("articles", "") for it in events)
        terminal.enter("scale zscore")
        assert any("cluster" in it.get("error", "") for it in events)


def test_piped_input_is_a_plain_script(folder):
    (folder / "people.csv").write_text(PEOPLE)
    assert cdot("repl", stdin=IRIS.encode()).stdout == cdot("-e", IRIS).stdout
    piped = cdot("repl", "people.csv", stdin=b"cluster ward c=2")
    assert piped.stdout == cdot("people.csv", "-e", "cluster ward c=2").stdout
    assert b"cdot>" not in piped.stderr
