"""The prompt: its keys, its toolbar, and the loop around it.

The language is imported only once the first prompt is on the screen, and numpy in the background.
"""

from __future__ import annotations

import os
import shutil
import sys
import threading
from contextlib import closing, suppress
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.application import create_app_session
from prompt_toolkit.enums import DEFAULT_BUFFER
from prompt_toolkit.filters import Condition, has_focus
from prompt_toolkit.input.typeahead import store_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output
from prompt_toolkit.output.plain_text import PlainTextOutput
from prompt_toolkit.styles import Style
from prompt_toolkit.utils import is_dumb_terminal

from clang_dsl import __version__
from clang_dsl.apps.repl import terminal
from clang_dsl.apps.repl.history import History
from clang_dsl.apps.repl.output import FAINT, put, say
from clang_dsl.catalog.commands.cluster import CLUSTER

if TYPE_CHECKING:
    from clang_dsl.apps.repl.shell import Shell

PROMPT, CONTINUATION = "cdot> ", "  ... "
LOOK = Style.from_dict({"prompt": "bold", "bottom-toolbar": "noreverse bg:#30363d #e8ecf1"})
#: Loaded while the user types the first line.
PRELOADED = (
    "interpreter.commands.loading",
    "data.results.preview",
    "interpreter.commands.clustering.cluster",
    "interpreter.commands.figure",
    "views.terminal.sketch",
    "views.scatter.view",
)


def converse(file: str | None) -> None:
    is_dumb = is_dumb_terminal()
    output = PlainTextOutput(sys.stderr) if is_dumb else create_output(always_prefer_tty=True)
    with create_app_session(output=output):
        prompt = _Prompt()
        with closing(prompt), suppress(EOFError):
            prompt.greet(file)
            while True:
                with suppress(KeyboardInterrupt):
                    prompt.take_line()


class _Prompt:
    def __init__(self) -> None:
        self._picture_mode = terminal.announced(os.environ)
        self._reply = ""  # the terminal's, while it is coming in
        self._warming = threading.Thread(target=_warm, daemon=True)
        self._editor: PromptSession[str] = PromptSession(
            [("class:prompt", PROMPT)],
            multiline=True,
            prompt_continuation=[(FAINT, CONTINUATION)],
            history=History(),
            key_bindings=self._keys(),
            bottom_toolbar=self._toolbar,
            reserve_space_for_menu=6,
            style=LOOK,
            include_default_pygments_style=False,
            enable_suspend=True,
        )
        self._editor.app.after_render += lambda _: self._get_ready()

    @cached_property
    def shell(self) -> Shell:
        from clang_dsl.apps.repl.shell import Shell

        return Shell(self._picture_mode, _confirm)

    def greet(self, file: str | None) -> None:
        say(f"cdot {__version__}: Graphviz that can cluster. .help explains, Ctrl-D leaves.")
        if file is None:
            put([[(FAINT, "try: "), ("", CLUSTER.example)]])
            return
        from clang_dsl.syntax.values import quoted

        # The first picture comes before the first prompt, which would have heard the reply.
        app = self._editor.app
        with suppress(KeyboardInterrupt), app.input.raw_mode():
            self._await_imports()
            keys = app.input.read_keys()
            store_typeahead(app.input, keys)
            self.shell.display.hear("".join(key.data for key in keys))
        self.shell.enter(f".load {quoted(file)}")

    def take_line(self) -> None:
        text = self._editor.prompt()
        self._await_imports()
        self.shell.enter(text)

    def close(self) -> None:
        self.shell.display.close()

    def _ask_terminal(self) -> None:
        """Nothing waits for the reply: it arrives as keys, which `_keys` takes out of the line."""
        if self._picture_mode is None:
            output = self._editor.app.output
            output.write_raw(terminal.QUESTION)
            output.flush()

    def _get_ready(self) -> None:
        """Runs once, while the terminal is in raw mode and so does not echo its own reply."""
        if self._warming.ident is None:
            self._ask_terminal()
            from clang_dsl.apps.repl.editing import Completions, Highlighter

            self._editor.lexer = Highlighter()
            self._editor.completer = Completions(self.shell.session)
            self._warming.start()

    def _await_imports(self) -> None:
        """Wait for the importing thread. Ctrl-C cannot reach it, so numpy is never half loaded."""
        self._get_ready()
        self._warming.join()

    def _toolbar(self) -> str:
        from clang_dsl.apps.repl.answers import next_step, status

        turn = self.shell.session.turns[-1]
        is_open = "\n" in self._editor.default_buffer.text and self._is_unfinished()
        left = f" {status(turn)}"
        right = "unfinished; Ctrl-C drops it" if is_open else next_step(turn)
        room = shutil.get_terminal_size().columns - len(left) - 1
        return left + right.rjust(room) if len(right) + 2 <= room else left

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()

        @keys.add("enter", filter=has_focus(DEFAULT_BUFFER))
        def _enter(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            chosen = buffer.complete_state and buffer.complete_state.current_completion
            if chosen and chosen.text[-1] in "=/([":
                buffer.complete_state = None
            elif self._is_unfinished():
                buffer.insert_text("\n", fire_event=False)
            else:
                buffer.validate_and_handle()

        @keys.add("tab", filter=Condition(self._is_literal_tab))
        def _tab(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text("\t")

        @keys.add("escape", "[", "?", eager=True)
        def _reply_starts(event: KeyPressEvent) -> None:
            self._reply = "\x1b[?"

        @keys.add("<any>", filter=Condition(lambda: bool(self._reply)), eager=True)
        def _reply_goes_on(event: KeyPressEvent) -> None:
            self._reply += event.data
            if event.data not in "0123456789;":
                self.shell.display.hear(self._reply)
                self._reply = ""

        return keys

    def _is_unfinished(self) -> bool:
        from clang_dsl.apps.repl.lines import is_unfinished

        return is_unfinished(self._editor.default_buffer.text)

    def _is_literal_tab(self) -> bool:
        """Tab indents a continued line, and separates the cells of a block."""
        document = self._editor.default_buffer.document
        is_indent = document.cursor_position_row and not document.current_line.strip()
        return bool(is_indent or document.text_before_cursor.count('"""') % 2)


def _warm() -> None:
    for name in PRELOADED:
        import_module(f"clang_dsl.{name}")


def _confirm(question: str) -> bool:
    try:
        return PromptSession[str]().prompt(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False
