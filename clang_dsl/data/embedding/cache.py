"""Vectors, kept by text and model, so that each text is read only once."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from clang_dsl import user_cache
from clang_dsl.core.arrays import Floats
from clang_dsl.data.embedding.encoder import PIECE_TOKENS, Encoder
from clang_dsl.data.embedding.store import ModelFiles
from clang_dsl.errors import counted
from clang_dsl.progress import track

SAVED_EVERY = 16_000  # characters: about a second's work, which is all that an interruption loses


class TextModel:
    def __init__(self, files: ModelFiles, say: Callable[[str], None]) -> None:
        self.files = files
        self._encoder = Encoder(files)
        self._say = say

    @cached_property
    def digest(self) -> str:
        """Of the files' content, so it is the same under any name and on any machine."""
        parts = map(self._digest_of, (self.files.network, self.files.tokenizer))
        return hashlib.sha256(b"".join(parts)).hexdigest()

    def vectors(self, texts: Sequence[str]) -> Floats:
        keys = {text: _key(self.digest, PIECE_TOKENS, text) for text in texts}
        known = {text: it for text, key in keys.items() if (it := self._get(key))}
        if new := sorted(keys.keys() - known.keys(), key=lambda text: (len(text), text)):
            self._say(f"{self.files.name} reads {counted(len(new), 'text')}, once")
            turns = np.cumsum(list(map(len, new))) // SAVED_EVERY
            starts = np.unique(turns, return_index=True)[1].tolist()
            for start, end in track(
                "reading texts", list(zip(starts, [*starts[1:], None], strict=True))
            ):
                vectors = self._encoder.vectors(new[start:end]).astype("<f4")
                fresh = dict(zip(new[start:end], map(np.ndarray.tobytes, vectors), strict=True))
                self._put({keys[text]: vector for text, vector in fresh.items()})
                known |= fresh
        return np.array([np.frombuffer(known[text], "<f4") for text in texts], float)

    def share_known(self, words: Sequence[str]) -> float:
        key = _key(self.digest, list(words))
        if (share := self._get(key)) is None:
            share = str(self._encoder.share_known(words)).encode()
            self._put({key: share})
        return float(share)

    def _digest_of(self, path: Path) -> bytes:
        status = path.stat()
        key = _key(path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if (digest := self._get(key)) is None:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").digest()
            self._put({key: digest})
        return digest

    def _get(self, key: bytes) -> bytes | None:
        with suppress(sqlite3.Error):
            for (value,) in self._database.execute("SELECT value FROM kept WHERE key = ?", [key]):
                return value
        return None

    def _put(self, values: dict[bytes, bytes]) -> None:
        try:
            with self._database:
                self._database.executemany("REPLACE INTO kept VALUES (?, ?)", values.items())
        except sqlite3.Error as error:
            self._database = self._in_memory(error)

    @cached_property
    def _database(self) -> sqlite3.Connection:
        try:
            _path().parent.mkdir(parents=True, exist_ok=True)
            _path().touch(0o600)  # a vector tells much about its text
            return _opened(_path())
        except (OSError, sqlite3.Error) as error:
            return self._in_memory(error)

    def _in_memory(self, error: Exception) -> sqlite3.Connection:
        self._say(f"vectors are not kept, as {_path()} cannot be used: {error}")
        return _opened(":memory:")


def _opened(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=30, check_same_thread=False)
    database.execute("CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, value BLOB)")
    return database


def _path() -> Path:
    return user_cache.folder() / "vectors.sqlite"


def _key(*parts: object) -> bytes:
    return hashlib.sha256(ascii(parts).encode()).digest()
