"""The jobs that are whole processes, and who runs each of them how."""

import sys
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CDOT = Path(sys.executable).with_name("cdot")


class Contender(NamedTuple):
    command: list
    target: float = 2  # how many times faster cdot aims to be
    judge: list | None = None  # prints the quality afterwards, off the clock


class Job(NamedTuple):
    title: str
    quality: str
    input: str | None
    contenders: dict


def judge(*arguments):
    return [sys.executable, HERE / "judges.py", *arguments]


def cdot(data, statements, output, measure):
    command = [CDOT, data, "-e", statements, "-o", output]
    return Contender(command, judge=judge(measure, data, statements))


def peer(script, data, output, target=2, judge=None):
    runner = "Rscript" if script.endswith(".R") else sys.executable
    return Contender([runner, HERE / "peers" / script, data, output], target, judge)


def heat_map(title, data, target):
    statements = "distance pearson; cluster average c=5; view heatmap"
    contenders = {
        "cdot": cdot(data, statements, "cdot.svg", "top_height"),
        "seaborn with fastcluster": peer("heat_map.py", data, "peer.svg", target),
        "base R": peer("heat_map.R", data, "r.svg"),
    }
    return Job(title, "top height", data, contenders)


def alone(title, data, statements, output="cdot.svg"):
    """A job that no peer does."""
    command = [CDOT, data, "-e", statements, *(["-o", output] if output else [])]
    return Job(title, "", data, {"cdot": Contender(command)})


def large_peer(script, output):
    return peer(script, "large.csv", output, judge=judge("inertia", "large.csv", output))


PROCESS_JOBS = {
    "scatter": Job(
        "Iris to a k-means scatter",
        "objective",
        "iris.csv",
        {
            "cdot": cdot("iris.csv", "cluster kmeans c=3; view scatter", "cdot.svg", "objective"),
            "pandas, scikit-learn, matplotlib": peer("scatter.py", "iris.csv", "peer.svg", 5),
            "base R": peer("scatter.R", "iris.csv", "r.svg"),
        },
    ),
    "dendrogram": Job(
        "500 rows to a dendrogram",
        "top height",
        "500x10.csv",
        {
            "cdot": cdot("500x10.csv", "cluster average c=5", "cdot.svg", "top_height"),
            "pandas, SciPy, matplotlib": peer("dendrogram.py", "500x10.csv", "peer.svg", 3.5),
            "base R": peer("dendrogram.R", "500x10.csv", "r.svg"),
        },
    ),
    "heatmap": heat_map("500 × 50 to a heat map", "500x50.csv", 2.5),
    "large-heatmap": heat_map("7,000 × 64 to a heat map", "7000x64.csv", 2),
    "communities": Job(
        "2,000-edge DOT to communities",
        "modularity",
        "2000.dot",
        {
            "cdot": cdot("2000.dot", "cluster leiden", "cdot.dot", "modularity"),
            "networkx with pygraphviz": peer(
                "communities.py", "2000.dot", "peer.dot", judge=judge("boxes", "peer.dot")
            ),
        },
    ),
    "large-kmeans": Job(
        "1,000,000 × 20 CSV to k-means labels, c=20",
        "objective",
        "large.csv",
        {
            "cdot": Contender(
                [CDOT, "large.csv", "-e", 'cluster kmeans c=20; save "cdot.csv" columns=[cluster]'],
                judge=judge("inertia", "large.csv", "cdot.csv"),
            ),
            "polars with scikit-learn": large_peer("labels.py", "peer.csv"),
            "polars with faiss": large_peer("labels_faiss.py", "faiss.csv"),
        },
    ),
    "large-table": alone(
        "The same, saving the whole table with silhouettes",
        "large.csv",
        "cluster kmeans c=20",
        "cdot.csv",
    ),
    "opening": alone(
        "The opening example on 100,000 × 8", "100000x8.csv", "cluster nerhcm c=3; node [shape=box]"
    ),
    **{
        f"links-{rows}": alone(
            f"`report links` on {rows:,} × 8",
            f"{rows}x8.csv",
            'cluster kmeans c=5; report links to="links.csv"',
            None,
        )
        for rows in (20_000, 200_000)
    },
    "large-graph": alone(
        "100,000-edge DOT to a summary", "100000.dot", "cluster leiden; view summary"
    ),
    "graph-labels": alone(
        "200,000-edge CSV to communities",
        "200000.edges.csv",
        'cluster leiden; save "cdot.csv" columns=[cluster]',
        None,
    ),
    "graph-table": alone(
        "The same, saving the whole table with silhouettes",
        "200000.edges.csv",
        "cluster leiden",
        "cdot.csv",
    ),
    "karate": Job(
        "`cosc` on the karate club",
        "",
        None,
        {"cdot": Contender([CDOT, "-e", "data karate; cluster cosc c=2", "-o", "cdot.svg"])},
    ),
}
