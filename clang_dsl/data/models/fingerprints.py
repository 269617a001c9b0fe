"""Fitted objects that the rule alone would put elsewhere, known again by a hash of their values.

Constraints, bounds on size, and methods that follow no rule of distance leave such objects.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from clang_dsl.core.arrays import Ints, is_sparse
from clang_dsl.data.dataset import Column, Dataset
from clang_dsl.data.payloads import Strings
from clang_dsl.data.transforms.fitted import CategoryCodes

ODD = np.uint64(0x9E3779B97F4A7C15)
BY_ID = -2  # in place of a label: objects with these values are told apart by their ids


class Pins(NamedTuple):
    """Fingerprints in order, each with a label."""

    keys: Ints
    labels: Ints

    @staticmethod
    def of(prints: Ints, ids: Column, labels: Ints, misplaced: Ints) -> Pins:
        groups = np.unique(prints, return_inverse=True)[1]
        some_label = np.empty(groups.max() + 1, int)
        some_label[groups] = labels
        is_divided = np.isin(groups[misplaced], groups[some_label[groups] != labels])
        divided = misplaced[is_divided]
        keys = np.append(prints[misplaced], _with_ids(prints[divided], ids[divided]))
        pinned = np.append(np.where(is_divided, BY_ID, labels[misplaced]), labels[divided])
        keys, places = np.unique(keys, return_index=True)
        return Pins(keys, pinned[places])

    @property
    def by_id(self) -> bool:
        return bool((self.labels == BY_ID).any())

    def apply(self, labels: Ints, prints: Ints, ids: Callable[[Ints], Column]) -> Ints:
        pinned = self._or_else(prints, labels)
        if len(rows := np.flatnonzero(pinned == BY_ID)):
            pinned[rows] = self._or_else(_with_ids(prints[rows], ids(rows)), labels[rows])
        return pinned

    def _or_else(self, prints: Ints, labels: Ints) -> Ints:
        places = np.searchsorted(self.keys[:-1], prints)
        return np.where(self.keys[places] == prints, self.labels[places], labels)


def fingerprints(dataset: Dataset, categories: Mapping[str, CategoryCodes]) -> Ints:
    """From the values as loaded. Single precision hides how a file or a machine rounded them."""
    if dataset.holds(Strings):
        return _shortened(_hashed(dataset.strings))
    values = dataset.loaded_values
    if is_sparse(values):
        running = np.cumsum(_mixed(_bits(values.data), values.indices.astype(np.uint64)))
        return _shortened(np.diff(np.append(np.uint64(0), running)[values.indptr]))
    codes = [it.codes(dataset.columns[name].tolist()) for name, it in categories.items()]
    prints = np.zeros(dataset.n, np.uint64)
    for column in (*values.T, *codes):
        prints = _mixed(_bits(column), prints)
    return _shortened(prints)


def _with_ids(prints: Ints, ids: Column) -> Ints:
    return _shortened(_mixed(_hashed(ids), prints.astype(np.uint64)))


def _bits(values: Any) -> Any:
    with np.errstate(over="ignore"):
        single = np.where(values == values, values + 0.0, np.inf).astype(np.float32)
    return single.view(np.uint32).astype(np.uint64)


def _hashed(strings: Iterable[str]) -> Any:
    digests = (blake2b(it.encode(errors="replace"), digest_size=8).digest() for it in strings)
    return np.frombuffer(b"".join(digests), "<u8")


def _mixed(bits: Any, seed: Any) -> Any:
    mixed = (bits + (seed + np.uint64(1)) * ODD) * ODD
    mixed = (mixed ^ (mixed >> np.uint64(31))) * ODD
    return mixed ^ (mixed >> np.uint64(29))


def _shortened(prints: Any) -> Ints:
    """53 bits, which any reader of JSON keeps whole."""
    return (prints >> np.uint64(11)).astype(np.int64)
