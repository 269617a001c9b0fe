"""Shows a figure: in the terminal, as pixels or as text, and in the browser if asked to."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from clang_dsl.apps.repl import terminal
from clang_dsl.apps.repl.output import FAINT, clipped, put, say
from clang_dsl.apps.repl.session import Turn
from clang_dsl.interpreter import outputs
from clang_dsl.interpreter.state import State

if TYPE_CHECKING:
    from clang_dsl.apps.preview.server import Preview

DOTS_PER_CELL_HEIGHT = 5.4  # the dpi at which a figure's text is about as large as the terminal's
SPARE_ROWS = 11  # for the answer above the picture, and the prompt below it
PNG_WIDTH = slice(16, 20)


class Display:
    def __init__(self, mode: str | None) -> None:
        self.mode = mode  # None until the terminal has answered
        self.preview: Preview | None = None

    def hear(self, reply: str) -> None:
        """Take in the terminal's answer to `terminal.QUESTION`."""
        if self.mode is None and terminal.HAS_SIXELS.search(reply):
            self.mode = "sixel"

    def show(self, turn: Turn, only_restyled: bool = False) -> None:
        state = turn.state
        if turn.has_figure and self.mode in terminal.PROTOCOLS:
            _show_pixels(state, self.mode)
        elif turn.has_figure and state.is_clustered:
            if only_restyled or self.mode == terminal.OFF:
                say("redrawn" if self.preview else "done; .preview shows how it looks", FAINT)
            else:
                _show_text(state)
        self.follow(turn)

    def follow(self, turn: Turn) -> None:
        """Bring the browser up to date."""
        if self.preview and turn.has_figure:
            from clang_dsl.interpreter.viewer.article import Article

            said = [event for record in turn.records for event in record.events]
            self.preview.show([Article(turn.state, adapts=False)], [*said, *turn.notes])
        elif self.preview:
            self.preview.fail(str(turn.problem or "there is no figure until `cluster` has run"))

    @contextmanager
    def working(self, text: str) -> Iterator[None]:
        """Tell the browser that this line is under way."""
        if self.preview:
            self.preview.work(text.strip().partition("\n")[0])
        try:
            yield
        finally:
            if self.preview:
                self.preview.work("")

    def open_preview(self, turn: Turn) -> str:
        from clang_dsl.apps.preview.server import Preview

        self.preview = self.preview or Preview("REPL", f"REPL in {Path.cwd()}")
        self.follow(turn)
        self.preview.open_browser()
        return self.preview.url

    def close(self) -> None:
        if self.preview:
            self.preview.close()


def _rendered(state: State, format: str, *flags: str) -> bytes:
    buffer = io.BytesIO()
    outputs.write(state, format, buffer, flags)
    return buffer.getvalue()


def _show_pixels(state: State, protocol: str) -> None:
    columns, rows, cell_width, cell_height = terminal.window()
    dpi = round(DOTS_PER_CELL_HEIGHT * cell_height)
    width, height = (columns - 1) * cell_width, max(rows - SPARE_ROWS, rows * 0.8) * cell_height
    png = _rendered(state, "png", f"-Gdpi={dpi}", f"-Gsize={width / dpi:.2f},{height / dpi:.2f}")
    wide = math.ceil(int.from_bytes(png[PNG_WIDTH]) / cell_width)
    terminal.send(terminal.PROTOCOLS[protocol](png, min(wide, columns - 1)))


def _show_text(state: State) -> None:
    from clang_dsl.interpreter.commands.figure import figure_of
    from clang_dsl.views.terminal.sketch import Room, sketch

    columns, rows, _, _ = terminal.window()
    room = Room(max(min(columns - 2, 86), 30), max(min(rows - SPARE_ROWS, 22), 8))
    for letter, figure in figure_of(state).panels.items():
        lines = sketch(figure.view.name, figure.shown, figure.options, room)
        put([[], *[[("bold", letter)]] * bool(letter), *map(clipped, lines)])
