"""Places rows that do not fit in memory, beside pandas in chunks with scikit-learn's `predict`.

Usage: python benchmarks/streaming.py [MILLIONS_OF_ROWS [RUNS]]
Each million rows, of an id and ten columns, takes 85 MB in a temporary folder.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROWS_IN_A_FILE, COLUMNS, CLUSTERS = 1_000_000, 10, 8
CDOT = [sys.executable, "-m", "clang_dsl", "-q"]
FIT = f'data "events" sample=100000; scale zscore; cluster kmeans c={CLUSTERS}; save "m.model"'
PEER = Path(__file__).resolve().parent / "peers" / "predict_in_chunks.py"
COMMANDS = {
    "cdot": [*CDOT, "events/*.parquet", "-e", 'cluster like "m.model"', "-o", "ours.parquet"],
    "pandas": [sys.executable, PEER, "events", "m.pickle", "theirs.parquet"],
}


def prepare(millions):
    import numpy as np
    import pandas as pd
    from sklearn.cluster import KMeans
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    rng = np.random.default_rng(0)
    centres = rng.normal(0, 4, (CLUSTERS, COLUMNS))
    Path("events").mkdir()
    for number in range(millions):
        points = centres[rng.integers(CLUSTERS, size=ROWS_IN_A_FILE)]
        frame = pd.DataFrame(points + rng.normal(size=points.shape)).add_prefix("x")
        ids = np.arange(ROWS_IN_A_FILE) + number * ROWS_IN_A_FILE + 1
        frame.assign(id=ids).to_parquet(f"events/{number:04}.parquet", index=False)
    pipeline = make_pipeline(StandardScaler(), KMeans(CLUSTERS, n_init=10, random_state=0))
    Path("m.pickle").write_bytes(pickle.dumps(pipeline.fit(frame[:100_000])))


def agreement():
    """The share of rows that both put in the same cluster, whatever its number."""
    import numpy as np
    import pandas as pd

    ours, theirs = (
        pd.read_parquet(f"{name}.parquet", columns=["cluster"]).cluster.to_numpy()
        for name in ("ours", "theirs")
    )
    pairs = np.bincount(ours * (CLUSTERS + 1) + theirs, minlength=(CLUSTERS + 1) ** 2)
    return pairs.reshape(CLUSTERS + 1, -1).max(axis=1).sum() / len(ours)


def measured(command):
    """Seconds by the clock, seconds of processor time, and the peak of memory in MB."""
    start = time.perf_counter()
    _, status, used = os.wait4(subprocess.Popen(command).pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def show(title, figures):
    print("{:8}{:7.1f} s{:7.1f} s of CPU{:7.0f} MB".format(title, *figures), flush=True)


def main(millions=5, runs=3):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # A child starts with its parent's peak of memory, so the parent stays small.
        subprocess.run([sys.executable, __file__, "prepare", str(millions)], check=True)
        show("fit", measured([*CDOT, "-e", FIT]))
        found = [{name: measured(it) for name, it in COMMANDS.items()} for _ in range(runs)]
        for name in COMMANDS:
            show(name, min(run[name] for run in found))
        print(f"{millions} million rows; the labels agree for {agreement():.4%}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["prepare"]:
        prepare(int(sys.argv[2]))
    else:
        main(*map(int, sys.argv[1:]))
