"""The lines of earlier sessions."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from prompt_toolkit.history import FileHistory


class History(FileHistory):
    """If the history file cannot be read or written, history is kept only in memory."""

    def __init__(self) -> None:
        super().__init__(user_state_path("cdot", appauthor=False) / "history")

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return ()

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            path = Path(str(self.filename))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # lines may hold pasted data
            super().store_string(string)
