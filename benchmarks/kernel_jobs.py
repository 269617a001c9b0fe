"""The jobs of `kernels/`, with each peer and how many times faster cdot aims to be."""

import sys

from jobs import HERE, Contender, Job


def kernel(name, title, quality, **peers):
    """Timed inside the process, from an array in memory, after a warm-up on a small one."""
    contenders = {
        who.replace("_", "-"): Contender(
            [sys.executable, HERE / "time_kernel.py", name, who], target
        )
        for who, target in {"cdot": 1, **peers}.items()
    }
    return Job(f"{title} (in process)", quality, None, contenders)


KERNEL_JOBS = {
    "kmeans-diamonds": kernel(
        "means.kmeans_diamonds", "`kmeans` c=200, diamonds, 54,000 × 7", "objective", scikit_learn=1
    ),
    "kmeans-flights": kernel(
        "means.kmeans_flights", "`kmeans` c=12, flights, 327,000 × 5", "objective", scikit_learn=2
    ),
    "kmeans-wide": kernel(
        "means.kmeans_wide", "`kmeans` c=50, 50,000 × 384", "objective", scikit_learn=2
    ),
    "leiden": kernel("graphs.leiden", "`leiden`, 100,000 × 50", "ARI", faiss_igraph=2),
    "neighbours": kernel("graphs.neighbours", "Its ten neighbours alone", "recall", faiss=1),
    "neighbours-flights": kernel(
        "graphs.neighbours_flights", "Ten neighbours, flights, 164,000 × 8", "recall", faiss=1
    ),
    "linkage": kernel(
        "trees.linkage",
        "Pearson average linkage, 10,000 × 100",
        "top height",
        SciPy=2,
        fastcluster=2,
    ),
    "fcm": kernel("means.fcm", "`fcm`, 60,000 × 12", "objective", scikit_fuzzy=3),
    "bootstrap": kernel(
        "trees.bootstrap", "`nj bootstrap=100`, 40 × 1,000 sites", "mean support", Biopython=5
    ),
    "nj": kernel("trees.nj", "`nj`, 2,500", "tree length", scikit_bio=2),
    "gpcc": kernel("graphs.gpcc", "`gpcc`, a million entries", "ARI", scikit_learn=2),
    "silhouette": kernel("means.silhouette", "Silhouette, 20,000 × 16", "mean", scikit_learn=2),
    "hdbscan": kernel("trees.hdbscan", "`hdbscan`, 20,000 × 16", "ARI", scikit_learn=2),
    "gmm": kernel("means.gmm", "`gmm`, 20,000 × 10, ten starts", "log-likelihood", scikit_learn=2),
    "auto": kernel("means.auto", "`auto`, 2,000 × 10; KMeans by silhouette", "ARI", scikit_learn=1),
    "kmedoids": kernel("means.kmedoids", "`kmedoids`, 5,000", "loss", FasterPAM=2),
    "nerhcm": kernel("means.nerhcm", "`nerhcm`, 5,000, one start", "ARI", FasterPAM=1),
    "tsne-2000": kernel("maps.tsne_2000", "t-SNE, 2,000 digits", "neighbours kept", openTSNE=10),
    "tsne-5000": kernel("maps.tsne_5000", "t-SNE, 5,000 digits", "neighbours kept", openTSNE=10),
    "parse": kernel("graphs.parse", "Parsing a 4,000-edge DOT file", "edges", pydot=20),
}
