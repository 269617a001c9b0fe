"""Work on every core. numpy releases the interpreter's lock, so threads are enough."""

from __future__ import annotations

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from clang_dsl.progress import track

T = TypeVar("T")
R = TypeVar("R")

BRIEF = 0.03  # seconds; briefer work is mostly Python's own, so threads only fight over its lock

# Once it has freed a block this large, malloc keeps its pages, and need not clear new ones for
# every item of work. That saves up to a quarter of the time.
np.empty(31 << 20, np.uint8)

_in_worker: ContextVar[bool] = ContextVar("in_worker", default=False)


def parallel_map(function: Callable[[T], R], items: Iterable[T], task: str = "") -> list[R]:
    """`function` of each item, in order. A `task` is named in the progress bar.

    Workers start with a fresh context, so `np.errstate` belongs inside `function`.
    """
    items = list(items)
    if len(items) < 2 or _in_worker.get():
        return [function(item) for item in items]
    with one_blas_thread(), _worker_pool() as pool:
        futures = [pool.submit(function, item) for item in items]
        return [future.result() for future in (track(task, futures) if task else futures)]


def streamed_map(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`function` of each item, in order. The workers keep a few items ahead of the caller."""
    with _worker_pool() as pool:
        waiting: deque[Any] = deque()
        for item in items:
            waiting.append(pool.submit(function, item))
            if len(waiting) > cores() + 1:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def paced_map(function: Callable[[T], R], items: Sequence[T], task: str) -> list[R]:
    """`parallel_map`, unless the first item shows the work to be too brief for threads."""
    began = time.thread_time()
    first = [function(item) for item in items[:1]]
    if time.thread_time() - began > BRIEF:
        return first + parallel_map(function, items[1:], task)
    return first + [function(item) for item in track(task, items[1:])]


@contextmanager
def _worker_pool() -> Iterator[Any]:
    """A thread for each core. Work that has not begun is dropped at the end, as after Ctrl-C."""
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(cores(), initializer=_in_worker.set, initargs=(True,))
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def one_blas_thread() -> AbstractContextManager[object]:
    """For small matrix products, which lose more by waking threads than they gain."""
    return _native_pools(len(sys.modules)).limit(limits=1, user_api="blas")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def slices(stop: int, step: int, start: int = 0) -> list[slice]:
    """Consecutive ranges of `step` items, or of one if `step` is 0."""
    step = max(step, 1)
    return [slice(first, min(first + step, stop)) for first in range(start, stop, step)]


@lru_cache(maxsize=1)
def _native_pools(modules_loaded: int) -> Any:
    """The BLAS controller. It is slow to build, so it is rebuilt only after new imports."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
