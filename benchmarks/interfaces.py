"""Times every reader, view and report through each interface, at sizes a factor of ten apart.

The command line and the doc build count start-up; Python and the REPL are already running.
Words choose the cases whose titles hold them all.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pexpect
from inputs import blobs, counts, dot
from jobs import CDOT
from scipy.io import mmwrite

import clang_dsl

SIZES = (1000, 10_000)
MEANS, TREE = 'data "t.csv"; cluster kmeans c=5', 'data "t.csv"; cluster average c=5'
TOPICS, MODULES = 'data "t.mtx"; cluster gpcc c=8', 'data "t.dot"; cluster leiden'
TABLES = ("csv", "tsv.gz", "xlsx", "parquet", "json", "npy")
CASES = {
    **{f"read {kind}": f'data "t.{kind}"; cluster kmeans c=5; view summary' for kind in TABLES},
    "read mtx": f"{TOPICS}; view summary",
    "read dot": f"{MODULES}; view summary",
    "read fasta": 'data "t.fasta"; distance hamming; cluster kmedoids c=5; view summary',
    "read documents": 'data "notes.csv" text=body; cluster gpcc c=5; view summary',
    "read nt": 'data "t.nt"; cluster linktype c=5; view summary',
    **{f"view {it}": f"{MEANS}; view {it}" for it in ("clusters", "scatter", "steps", "scores")},
    **{f"view {it}": f"{TREE}; view {it}" for it in ("dendrogram", "tree", "heatmap")},
    **{
        f"job {title}": script
        for title, script in {
            "auto": 'data "t.csv"; cluster auto',
            "gmm": 'data "t.csv"; cluster gmm c=5',
            "size": f"{MEANS} size=100..2200; view summary",
            "stability": f"{MEANS}; report stability; view heatmap cells=consensus",
            "model": 'data "t.csv"; cluster like "t.model"; view summary',
            "map": f"{MEANS}; view scatter map=tsne",
            "panels": f"{MEANS}; view lines as a; view heatmap as b; view panels [a, b]",
            "topics": 'data "notes.csv" text=body; cluster auto',
            "rules": f"{MODULES}; expect edges (source.degree > 0); view summary",
        }.items()
    },
    "view bipartite": f"{TOPICS}; view bipartite",
    "view clusters, graph": f"{MODULES}; view clusters",
    "view scatter, graph": f"{MODULES}; view scatter",
    **{
        f"report {it}": f"{MEANS} as a; cluster kmeans c=4; view summary; report {it}"
        for it in ("scores", "clusters", "members", "profiles", "links", "steps", "comparison")
    },
}


def write_inputs(n):
    """n objects; for the graph and the triples, n edges."""
    x, groups = blobs(n, 16)
    table = pd.DataFrame(x.round(3)).add_prefix("s")
    table.to_csv("t.csv", index=False)
    clang_dsl.run(MEANS).save("t.model")
    table.to_csv("t.tsv.gz", index=False, sep="\t")
    table.to_excel("t.xlsx", index=False)
    table.to_parquet("t.parquet")
    table.to_json("t.json", orient="records")
    np.save("t.npy", x)
    mmwrite("t.mtx", counts(n, 800, 30 * n)[0])
    Path("t.dot").write_text(dot(n))
    letters = np.array(list("ACGT"))[np.digitize(np.repeat(x, 2, axis=1), [-1, 0, 1])]
    Path("t.fasta").write_text("".join(f">s{i}\n{''.join(it)}\n" for i, it in enumerate(letters)))
    notes = [" ".join(f"word{letter}{'x' * j}" for j, letter in enumerate(it)) for it in letters]
    pd.DataFrame({"body": notes}).to_csv("notes.csv", index=False)
    is_a = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
    triples = (
        f"<x:s> <x:link{g}_{i % 20}> <x:e{i}> .\n<x:e{i}> {is_a} <x:T{g}_{i % 7}> .\n"
        for i, g in enumerate(groups)
    )
    Path("t.nt").write_text("".join(triples))


def command_line(script, _):
    subprocess.run([CDOT, "-e", script, "-o", "out.svg"], check=True, capture_output=True)


def python(script, _):
    clang_dsl.run(script).render("svg")


def repl(script, terminal):
    terminal.sendline(f'{script}; save "out.svg"')
    terminal.expect("saved out.svg")
    terminal.expect("cdot> ")


def doc_build(script, _):
    Path("page.md").write_text(f"```cdot\n{script}\n```\n")
    subprocess.run([CDOT, "doc", "page.md"], check=True, capture_output=True)


def main():
    interfaces = (command_line, python, repl, doc_build)
    print("| Case | Size | Command line | Python | REPL | Doc build |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for n in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ |= {f"XDG_{kind}_HOME": folder for kind in ("CACHE", "STATE", "DATA")}
            write_inputs(n)
            terminal = pexpect.spawn(str(CDOT), env=os.environ | {"TERM": "dumb"}, timeout=300)
            terminal.delaybeforesend = None
            terminal.expect("cdot> ")
            for interface in interfaces:  # to load the modules
                interface("data iris; cluster kmeans c=3", terminal)
            for title, script in CASES.items():
                if all(word in title for word in sys.argv[1:]):
                    times = [timed(interface, script, terminal) for interface in interfaces]
                    print(f"| {title} | {n:,} | {' | '.join(times)} |", flush=True)
            terminal.close()


def timed(interface, *arguments):
    start = time.perf_counter()
    interface(*arguments)
    return f"{time.perf_counter() - start:.2f}"


if __name__ == "__main__":
    main()
