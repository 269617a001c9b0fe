"""Pauses Python's garbage collector while a large tree is built."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

MANY_OBJECTS = 100_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """A syntax tree has no cycles, yet searching a large one for them doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > MANY_OBJECTS and not gc.get_freeze_count():
            gc.freeze()  # freezing and unfreezing moves all to the oldest generation, unscanned
            gc.unfreeze()
        if was_enabled:
            gc.enable()
