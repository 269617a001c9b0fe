"""Runs each method once near its largest practical size. Words choose the cases that hold them."""

import multiprocessing
import resource
import sys
import time

import numpy as np
from inputs import blobs, counts

from clang_dsl import run


def table(rows, columns, groups=10):
    return f"{rows:,} × {columns}", lambda: blobs(rows, columns, groups, spread=2)[0]


def edges(count, groups=20):
    def make():
        import polars as pl

        rng, nodes = np.random.default_rng(0), count // 4
        a, b = rng.integers(nodes, size=(2, count))
        b = np.where(rng.random(count) < 5 / 6, b - b % groups + a % groups, b)
        return pl.DataFrame({"source": a, "target": b})

    return f"{count:,} edges", make


def entries(count):
    return f"{count:,} entries", lambda: counts(count // 50, 20_000, count)[0]


CASES = [
    ("cluster kmeans c=10", table(10_000_000, 10)),
    ("cluster kmeans c=200", table(1_000_000, 10)),
    ("cluster fcm c=10", table(2_000_000, 10)),
    ("cluster kmedoids c=10", table(500_000, 10)),
    ("cluster isodata c=10", table(2_000_000, 10)),
    ("cluster genetic c=10", table(5_000_000, 10)),
    ("distance manhattan; cluster nerhcm c=10", table(20_000, 10)),
    ("cluster leiden", edges(1_000_000)),
    ("cluster leiden", table(200_000, 50)),
    ("cluster gpcc c=8", entries(20_000_000)),
    ("cluster spectral c=10", table(200_000, 2)),
    ("cluster itcc c=8", entries(10_000_000)),
    ("cluster cosc c=2", table(50_000, 2)),
    ("cluster nj c=10", table(15_000, 10)),
]


def measure(script, size, make):
    x = make()
    wall, cpu = time.perf_counter(), time.process_time()
    run(f"data $x; {script}", x=x)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (1 << (30 if sys.platform == "darwin" else 20))
    print(f"| `{script}` | {size} | {wall:.1f} | {cpu:.1f} | {gigabytes:.1f} |", flush=True)


if __name__ == "__main__":
    print("| Script | Size | Seconds | CPU seconds | Peak GB |")
    print("| --- | --- | ---: | ---: | ---: |", flush=True)
    for script, (size, make) in CASES:
        if all(word in f"{script} {size}" for word in sys.argv[1:]):
            child = multiprocessing.get_context("fork").Process(
                target=measure, args=(script, size, make)
            )
            child.start()
            child.join()
