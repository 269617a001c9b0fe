"""A model on a cluster of two worker processes."""

import os
import signal
import time
from pathlib import Path

import numpy as np
import pytest

from clang_dsl import CdotError, run
from tests.models.customers import customers

dd = pytest.importorskip("dask.dataframe")
distributed = pytest.importorskip("distributed")
SCRIPT = """data $x id=customer categorical=[plan, region] sample=300
scale zscore; cluster kmeans c=3 names=["A", "B", "C"]"""
FRAME = customers(2000)


def test_a_dask_frame_needs_a_sample_and_all_the_columns():
    frame = dd.from_pandas(FRAME, npartitions=3)
    with pytest.raises(CdotError, match="sample="):
        run("data $x; cluster kmeans c=2", x=frame)
    fitted = run(SCRIPT, x=frame)
    with pytest.raises(CdotError, match="lacks debt"):
        fitted.assign(frame.drop(columns="debt"))
    some = fitted.assign(frame[frame.customer < "000010"]).compute()  # two partitions are empty
    np.testing.assert_array_equal(some.cluster, fitted.assign(FRAME[:10]).labels)


def test_the_result_is_whole_when_a_worker_is_killed_midway(tmp_path):
    def die_once(part, marker):
        if "001000" in part.customer.tolist() and not os.path.exists(marker):
            time.sleep(0.5)  # so that it takes finished partitions with it
            Path(marker).touch()
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return part

    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        distributed.Client(cluster),
    ):
        frame = dd.from_pandas(FRAME, npartitions=8)
        fitted = run(SCRIPT, x=frame)
        lazy = fitted.assign(frame)
        assert isinstance(lazy, dd.DataFrame)
        found = lazy.map_partitions(die_once, str(tmp_path / "died"), meta=lazy._meta).compute()
    assert (tmp_path / "died").exists()
    in_memory = run(SCRIPT, x=FRAME)
    assert fitted.ids == in_memory.ids
    expected = in_memory.assign(FRAME).table
    for name in ("cluster", "unusual", "cluster_name"):
        assert found[name].tolist() == expected[name].tolist()
