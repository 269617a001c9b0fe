"""Messages, errors and the progress bar on standard error."""

from __future__ import annotations

import os
import sys
import time
from contextlib import AbstractContextManager

from clang_dsl.errors import CdotError, harmless
from clang_dsl.messages import Event, Message
from clang_dsl.progress import listening

PATIENCE = 1.0  # seconds before a bar appears
REDRAW = 0.1
BAR_WIDTH = 24
CLEAR_LINE = "\r\x1b[K"
COLOURED_LABELS = {"error:": "\x1b[1;31merror:\x1b[0m", "hint:": "\x1b[36mhint:\x1b[0m"}


def is_terminal() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def has_colour() -> bool:
    return is_terminal() and not os.environ.get("NO_COLOR")


def show(message: Message) -> None:
    print(CLEAR_LINE * is_terminal() + harmless(str(message)), file=sys.stderr)


def show_essential(event: Event) -> None:
    """The listener for -q, which prints only reports and cautions."""
    if event.is_essential:
        show(event)


def show_error(error: CdotError) -> None:
    labels = COLOURED_LABELS if has_colour() else {}
    lines = (
        harmless(place) + labels.get(label, label) + harmless(text)
        for place, label, text in error.lines()
    )
    print(CLEAR_LINE * is_terminal() + "\n".join(lines), file=sys.stderr)


def progress_bar(wanted: bool = True) -> AbstractContextManager[None]:
    """On a terminal, work that outlasts a second shows how far it is."""
    return listening(_Bar() if wanted and is_terminal() else None)


class _Bar:
    """Shows the outermost task, which is the one that says how long the wait will be."""

    def __init__(self) -> None:
        self._shares: dict[str, float] = {}
        self._due = time.monotonic() + PATIENCE
        self._is_drawn = False

    def __call__(self, task: str, share: float | None) -> None:
        if share is not None:
            self._shares[task] = share
        else:
            self._shares.pop(task, None)
        if self._shares and time.monotonic() >= self._due:
            task, share = next(iter(self._shares.items()))
            bar = ("█" * round(share * BAR_WIDTH)).ljust(BAR_WIDTH, "░")
            self._write(f"{task} {bar} {share:.0%}")
            self._due = time.monotonic() + REDRAW
        elif not self._shares and self._is_drawn:
            self._write("")

    def _write(self, text: str) -> None:
        print(CLEAR_LINE + text, end="", file=sys.stderr, flush=True)
        self._is_drawn = bool(text)
