"""Where a preview is served, such that its tab can find it again after a restart.

The port and a secret are remembered, and the page knows the secret. The path is made from both and
from a public number that is new in each run. So whoever takes the port in the meantime, and is
asked by the waiting tab, learns nothing that opens a later run.
"""

from __future__ import annotations

import hashlib
import os
import secrets
from contextlib import suppress

from clang_dsl import user_cache


class Address:
    """`subject` tells this preview from others, such as by its script's path."""

    def __init__(self, subject: str) -> None:
        self._file = user_cache.folder() / "previews" / _digest(subject)
        self.run = secrets.token_hex(8)
        self.last_port, self.secret = 0, secrets.token_hex(16)
        with suppress(OSError, ValueError):
            port, secret = self._file.read_text("ascii").split()
            self.last_port, self.secret = int(port), secret

    def path(self, port: int) -> str:
        return f"/{_digest(f'{self.secret} {port} {self.run}')}/"

    def remember(self, port: int) -> None:
        with suppress(OSError):  # then the next run opens a new tab
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with open(self._file, "w", opener=lambda path, how: os.open(path, how, 0o600)) as file:
                file.write(f"{port} {self.secret}\n")


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:24]
