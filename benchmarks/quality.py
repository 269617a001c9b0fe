"""Scores `cluster auto` and its peers against known classes, with the number of clusters unknown.

The score is the adjusted Rand index. Where a set has several labellings the best counts, and
objects that a labelling calls noise are left out. Tune on the default part, never on --held-out.
"""

import argparse
import warnings
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from quality_sets import Labelled, labelled_sets, one_cluster_sets
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture

import clang_dsl

COUNTS = range(2, 21)  # that the peers try
WIDEST_FULL = 60  # columns; beyond, a full covariance cannot be estimated


def auto(table: pd.DataFrame) -> clang_dsl.Result:
    return clang_dsl.run("data $x kind=table columns=$all; cluster auto", x=table, all=[*table])


def kmeans(points: np.ndarray) -> np.ndarray:
    def width(labels: np.ndarray) -> float:
        return silhouette_score(points, labels, sample_size=1500, random_state=0)

    return max((KMeans(c, n_init=3, random_state=0).fit_predict(points) for c in COUNTS), key=width)


def mixture(points: np.ndarray) -> np.ndarray:
    form = "full" if points.shape[1] <= WIDEST_FULL else "diag"
    fits = [GaussianMixture(c, covariance_type=form, random_state=0).fit(points) for c in COUNTS]
    return min(fits, key=lambda fit: fit.bic(points)).predict(points)


def hdbscan(points: np.ndarray) -> np.ndarray:
    return HDBSCAN(min_cluster_size=max(5, len(points) // 100)).fit_predict(points)


PEERS = {"KMeans": kmeans, "GaussianMixture": mixture, "HDBSCAN": hdbscan}


def agreement(found: Labelled, labels: np.ndarray) -> float:
    return max(adjusted_rand_score(truth[truth > 0], labels[truth > 0]) for truth in found.truths)


def is_doubted(result: clang_dsl.Result) -> bool:
    return "no clear structure" in " ".join(result.messages).lower()


def score_classes(suite: Path, kind: str, held_out: bool, peers: bool) -> None:
    rows = {}
    for found in labelled_sets(suite, kind, held_out):
        result = auto(found.table)
        row = rows[found.name] = {"cdot": agreement(found, result.labels)}
        row["doubted"] = is_doubted(result)
        points = found.table.to_numpy()
        if kind == "tables":  # as their users would
            points = (points - points.mean(axis=0)) / (points.std(axis=0) + 1e-300)
        if peers:
            row |= {name: agreement(found, peer(points)) for name, peer in PEERS.items()}
        scores = "  ".join(f"{name} {score:.2f}" for name, score in row.items())
        print(f"{found.name:30} {scores}  {result}", flush=True)
    means = pd.DataFrame(rows).T.astype(float).mean()
    print(f"mean of {len(rows)} {kind}:", "  ".join(f"{k} {v:.3f}" for k, v in means.items()))


def score_noise(held_out: bool) -> None:
    seed = int(held_out)
    tables = {
        name: is_doubted(auto(pd.DataFrame(values).add_prefix("V")))
        for name, values in one_cluster_sets(held_out)
    }
    graphs = {}
    for n, degree in ((n, degree) for n in (30, 100, 300, 1000) for degree in (4, 6, 12)):
        for name, graph in {
            "Erdős–Rényi": nx.gnm_random_graph(n, n * degree // 2, seed),
            "Barabási–Albert": nx.barabasi_albert_graph(n, degree // 2, seed),
            "regular": nx.random_regular_graph(degree, n, seed),
        }.items():
            edges = "; ".join(f"{a} -- {b}" for a, b in graph.edges)
            graphs[f"{name} {n}, {degree}"] = is_doubted(clang_dsl.run(f"{edges}; cluster auto"))
    for kind, doubted in (("one-cluster tables", tables), ("random graphs", graphs)):
        missed = "; ".join(name for name in doubted if not doubted[name])
        print(
            f"no clear structure in {sum(doubted.values())} of {len(doubted)} {kind}: not {missed}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="a copy of gagolews/clustering-data-v1")
    parser.add_argument("--only", choices=("shapes", "tables", "noise"))
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--peers", action="store_true", help="also score scikit-learn")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for kind in [arguments.only] if arguments.only else ["shapes", "tables", "noise"]:
        if kind == "noise":
            score_noise(arguments.held_out)
        else:
            score_classes(arguments.suite, kind, arguments.held_out, arguments.peers)


if __name__ == "__main__":
    main()
