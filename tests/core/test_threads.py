import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from clang_dsl import progress
from clang_dsl.core import threads
from clang_dsl.core.distances import vectors
from clang_dsl.core.threads import parallel_map
from clang_dsl.core.validity.silhouette import cohesion


def blas_threads(_=None):
    return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]


def test_results_are_in_order_even_when_nested():
    found = parallel_map(lambda a: parallel_map(lambda b: a * b, range(5)), range(20))
    assert found == [[a * b for b in range(5)] for a in range(20)]


def test_a_single_item_runs_on_the_calling_thread():
    assert parallel_map(lambda _: threading.get_ident(), [0]) == [threading.get_ident()]


def test_blas_has_one_thread_meanwhile():
    before = blas_threads()
    assert parallel_map(blas_threads, range(2)) == [[1] * len(before)] * 2
    assert blas_threads() == before


def test_an_interrupt_abandons_the_waiting_items():
    started, release = [], threading.Event()

    def interrupt(task, share):
        raise KeyboardInterrupt

    with progress.listening(interrupt), pytest.raises(KeyboardInterrupt):
        parallel_map(lambda item: (started.append(item), release.wait(10)), range(999), "waiting")
    release.set()
    assert len(started) <= threads.cores()


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        parallel_map(lambda item: 1 / item, [2, 1, 0])


def test_results_do_not_depend_on_the_cores(monkeypatch):
    rng = np.random.default_rng(0)
    values, labels = rng.normal(size=(1300, 20)), rng.integers(0, 3, 1300)
    results = []
    for cores in (1, 5):
        monkeypatch.setattr(threads, "cores", lambda cores=cores: cores)
        space = vectors.euclidean(values)
        results.append((cohesion(space, labels, rng).silhouettes, space.matrix()))
    np.testing.assert_equal(*results)
