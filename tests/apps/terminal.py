"""`cdot` in a pseudo-terminal, with a screen to read."""

import os
import re
import time

import pexpect
import pyte

from tests.apps.command import CDOT

PATIENCE = 60
TERMINAL_VARIABLES = ("TMUX", "TERM_PROGRAM", "LC_TERMINAL", "NO_COLOR", "COLUMNS", "LINES")


class Terminal:
    """`device` is its answer to the question of what it can do; None if it never answers."""

    def __init__(self, home, *arguments, device="\x1b[?62;22c", rows=150, **variables):
        environment = {k: v for k, v in os.environ.items() if k not in TERMINAL_VARIABLES}
        environment |= {"TERM": "xterm-256color", "PYTHONUTF8": "1", "BROWSER": "true"}
        environment |= {"HOME": str(home), "XDG_STATE_HOME": str(home / "state"), **variables}
        self.child = pexpect.spawn(
            CDOT[0], [*CDOT[1:], *arguments], env=environment, cwd=home, dimensions=(rows, 100)
        )
        self.child.delaybeforesend = None
        self.raw = b""
        self.screen = pyte.Screen(100, rows)
        self.screen.write_process_input = self.child.send
        self.screen.report_device_attributes = lambda *_, **__: device and self.child.send(device)
        self.stream = pyte.ByteStream(self.screen)
        self.until(lambda: "cdot>" in self.text)

    @property
    def text(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join(
            "".join(row[x].data for x in range(max(row, default=-1) + 1)).rstrip() for row in rows
        )

    @property
    def line(self):
        return self.text.split("\n")[self.screen.cursor.y]

    @property
    def toolbar(self):
        self.until(lambda: self.text.split("\n")[-1])
        return self.text.split("\n")[-1].strip().split("  ")[0]

    def until(self, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            assert time.monotonic() < deadline, self.text.rstrip()
            try:
                chunk = self.child.read_nonblocking(65536, 0.05)
            except pexpect.TIMEOUT:
                continue
            self.raw += chunk
            self.stream.feed(chunk)

    def see(self, text):
        self.until(lambda: text in self.text)

    def press(self, keys):
        self.child.send(keys)

    def enter(self, text, end="\r"):
        """Type on a cleared screen, and give all that it holds once the next prompt is there."""
        self.press("\x0c")
        self.until(lambda: self.text.startswith("cdot>") and self.screen.cursor.y == 0)
        self.press(text + end)
        self.until(self.is_waiting)
        return re.sub(r"(?s)\ncdot>\n.*", "", self.text)

    def is_waiting(self):
        return self.screen.cursor.y > 0 and self.line == "cdot>"

    def status(self):
        self.child.expect(pexpect.EOF, timeout=PATIENCE)
        self.child.close()
        return self.child.exitstatus
