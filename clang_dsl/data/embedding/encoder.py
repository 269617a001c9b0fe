"""Runs a text model. A text's vector is the mean over its tokens, at length 1."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from clang_dsl.core.arrays import Floats
from clang_dsl.data.embedding.store import TOKENIZER, ModelFiles, library
from clang_dsl.errors import CdotError

PIECE_TOKENS = 256  # sentence models are trained on no more
BATCH_TOKENS = 1024  # larger batches take more memory, and are no faster on a processor


class Encoder:
    def __init__(self, files: ModelFiles) -> None:
        self.files = files

    def vectors(self, texts: Sequence[str]) -> Floats:
        """A long text is read in pieces, and each counts by its length."""
        pieces = [(row, it) for row, text in enumerate(texts) for it in self._pieces(text)]
        pieces.sort(key=lambda piece: -len(piece[1]))  # so that a batch needs little padding
        rows, parts = [row for row, _ in pieces], []
        while pieces:
            count = BATCH_TOKENS // len(pieces[0][1])
            parts.append(self._weighted_means([tokens for _, tokens in pieces[:count]]))
            del pieces[:count]
        sums = np.zeros((len(texts), parts[0].shape[1]))
        np.add.at(sums, rows, np.vstack(parts))
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def share_known(self, words: Sequence[str]) -> float:
        """How many of the words the model has a token of their own for."""
        found = (self._tokenizer.encode(word, add_special_tokens=False).ids for word in words)
        return float(np.mean([len(it) == 1 and self._tokenizer.decode(it) != "" for it in found]))

    def _pieces(self, text: str) -> list[list[int]]:
        """Of equal length, each between the marks with which the model opens and ends a text."""
        text = text.encode(errors="replace").decode()  # JSON can hold half an emoji
        tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
        *opening, ending = self._marks
        count = -(-len(tokens) // (PIECE_TOKENS - len(self._marks))) or 1
        return [[*opening, *it.tolist(), ending] for it in np.array_split(tokens, count)]

    def _weighted_means(self, pieces: list[list[int]]) -> Floats:
        lengths = np.array(list(map(len, pieces)))[:, None]
        mask = (np.arange(lengths.max()) < lengths).astype(np.int64)
        tokens = np.zeros_like(mask)
        tokens[mask > 0] = np.concatenate(pieces)
        inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": 0 * mask}
        with self._explained():
            taken = {it.name: inputs[it.name] for it in self._session.get_inputs()}
            sums = np.einsum("pt,ptd->pd", mask, self._session.run(None, taken)[0])
        return sums * lengths / np.linalg.norm(sums, axis=1, keepdims=True)

    @cached_property
    def _marks(self) -> list[int]:
        with self._explained():
            *opening, ending = self._tokenizer.encode("").ids
        return [*opening, ending]

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizers = library("tokenizers")
        with self._explained():
            tokenizer = tokenizers.Tokenizer.from_file(self.files.tokenizer)
            tokenizer.padding = tokenizer.truncation = None
            return tokenizer.compile()

    @cached_property
    def _session(self) -> Any:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # a script never reaches the network
        runtime = library("onnxruntime")
        runtime.disable_telemetry_events()
        options = runtime.SessionOptions()
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        return runtime.InferenceSession(self.files.network, options, ["CPUExecutionProvider"])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except CdotError:
            raise
        except Exception as error:  # both libraries raise bare exceptions
            cause = str(error).strip().partition("\n")[0]
            raise CdotError(
                f"{self.files.name} does not run as a sentence model: {cause}",
                hints=[f"if it is damaged, get {self.files.network} and {TOKENIZER} again"],
            ) from None
