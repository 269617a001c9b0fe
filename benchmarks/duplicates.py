"""How right and how fast `cluster auto` is on duplicates. `duplicates_sets.py` names the files.

python -m benchmarks.duplicates FOLDER [--tuning]
python -m benchmarks.duplicates FOLDER --speed 200000 [--peer PYTHON]
"""

from __future__ import annotations

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

import clang_dsl
from benchmarks.duplicates_sets import Labelled, labelled_sets, many_names

LEAST_COSINE = 0.2
BLOCK = 1000


def pairs_in(*labelings: np.ndarray) -> int:
    """How many pairs are together in all of them."""
    sizes = np.unique(np.column_stack(labelings), axis=0, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())


def scores(data: Labelled, labels: np.ndarray) -> tuple[float, float]:
    """Precision and F1 over pairs. Cluster 0 merges nothing."""
    labels = np.where(labels > 0, labels, -np.arange(len(labels)))
    if data.judged:
        a, b, same = map(np.array, zip(*data.judged, strict=True))
        is_merged = labels[a] == labels[b]
        right, merged, true = (is_merged & same).sum(), is_merged.sum(), same.sum()
    else:
        truth = np.unique(data.truth, return_inverse=True)[1]
        right, merged, true = pairs_in(labels, truth), pairs_in(labels), pairs_in(truth)
    return right / max(merged, 1), 2 * right / (merged + true)


def tfidf_at_its_best(data: Labelled) -> tuple[float, float]:
    """Precision and F1 of character trigrams, at the threshold that the labels show to be best."""
    counter = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32)
    vectors = counter.fit_transform([" ".join(row) for row in data.rows])
    if data.judged:
        a, b, same = map(np.array, zip(*data.judged, strict=True))
        cosines, true = np.asarray(vectors[a].multiply(vectors[b]).sum(axis=1)).ravel(), same.sum()
    else:
        truth, found = np.unique(data.truth, return_inverse=True)[1], []
        for start in range(0, len(truth), BLOCK):
            block = (vectors[start : start + BLOCK] @ vectors.T).tocoo()
            kept = (block.row + start < block.col) & (block.data >= LEAST_COSINE)
            found.append(
                (block.data[kept], truth[block.row[kept] + start] == truth[block.col[kept]])
            )
        (cosines, same), true = map(np.concatenate, zip(*found, strict=True)), pairs_in(truth)
    right, merged = np.cumsum(same[np.argsort(-cosines)]), np.arange(1, len(same) + 1)
    best = np.argmax(right / (merged + true))
    return right[best] / merged[best], 2 * right[best] / (merged[best] + true)


def quality(folder: Path, held_out: bool) -> None:
    print("| Set | Rows | Cut | Precision | F1 | tf-idf: precision | F1 |\n" + "| --- " * 7 + "|")
    for data in labelled_sets(folder, held_out):
        frame = pd.DataFrame(data.rows).add_prefix("c")
        script = f"data $x kind=strings id=none columns=[{', '.join(frame)}]; cluster auto"
        result = clang_dsl.run(script, x=frame)
        cut = result.state.current.clustering.fit.cut_height
        figures = [*scores(data, np.asarray(result.labels)), *tfidf_at_its_best(data)]
        cells = [data.name, f"{len(frame):,}", f"{cut:g}", *(f"{it:.3f}" for it in figures)]
        print(f"| {' | '.join(cells)} |", flush=True)


def speed(folder: Path, n: int, peer: str) -> None:
    """Whole processes: cdot saves the figure and the table, and the peer only its table."""
    data, script = many_names(folder, n), Path(__file__).parent / "peers" / "group_strings.py"
    with tempfile.TemporaryDirectory() as scratch:
        names, table, figure = (f"{scratch}/{it}" for it in ("names.csv", "out.csv", "out.svg"))
        with open(names, "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["name"], *data.rows])
        commands = {
            "cdot": [sys.executable, "-m", "clang_dsl", "-q", names, "-o", table, "-o", figure],
            "string_grouper": [peer, str(script), names, table],
        }
        for name, command in commands.items():
            start = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
            seconds = time.perf_counter() - start
            if status:
                raise SystemExit(f"{name} failed")
            groups = pd.factorize(pd.read_csv(table, keep_default_na=False)["canonical"])[0]
            precision, f1 = scores(data, groups + 1)
            print(
                f"{name}: {seconds:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU,"
                f" {usage.ru_maxrss / 1024:,.0f} MB; precision {precision:.3f}, F1 {f1:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true", help="the halves that are not held out")
    parser.add_argument("--speed", type=int, metavar="NAMES")
    parser.add_argument("--peer", default=sys.executable, help="a Python with string_grouper")
    arguments = parser.parse_args()
    if arguments.speed:
        speed(arguments.folder, arguments.speed, arguments.peer)
    else:
        quality(arguments.folder, not arguments.tuning)
