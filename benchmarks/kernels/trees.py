"""Linkages, density trees and phylogenies."""

import numpy as np
from inputs import blobs
from kernels import ari, distances

from clang_dsl import run


def linkage(who, size):
    x = blobs(int(10_000 * size), 100)[0]

    def work():
        if who == "cdot":
            return run("data $x; distance pearson; cluster average c=5", x=x).linkage
        if who == "fastcluster":
            from fastcluster import linkage
        else:
            from scipy.cluster.hierarchy import linkage
        return linkage(x, "average", "correlation")

    return work, lambda tree: tree[-1, 2]


def nj(who, size):
    matrix = distances(int(2_500 * size), 5)[0]
    if who == "cdot":
        return (
            lambda: run("data $d; cluster nj c=5", d=matrix),
            lambda result: result.state.current.clustering.fit.phylogeny.lengths.sum(),
        )
    import skbio

    return (
        lambda: skbio.tree.nj(skbio.DistanceMatrix(matrix), neg_as_zero=False),
        lambda tree: sum(node.length or 0 for node in tree.traverse()),
    )


def bootstrap(who, size):
    """40 sequences of 1,000 sites that evolved along a random tree, resampled 100 times."""
    rng, count = np.random.default_rng(0), int(100 * size)
    codes = [rng.integers(4, size=1000)]
    while len(codes) < 40:
        parent = codes.pop(rng.integers(len(codes)))
        for rate in rng.exponential(0.015, 2):
            codes.append(np.where(rng.random(1000) < rate, rng.integers(4, size=1000), parent))
    strings = ["".join("ACGT"[code] for code in row) for row in codes]

    def work():
        if who == "cdot":
            result = run(f"data $x; cluster nj c=1 bootstrap={count}", x=strings)
            return [int(it) for it in result.state.current.clustering.support.labels if it]
        from Bio.Align import MultipleSeqAlignment
        from Bio.Phylo.Consensus import bootstrap_trees, get_support
        from Bio.Phylo.TreeConstruction import DistanceCalculator, DistanceTreeConstructor
        from Bio.Seq import Seq
        from Bio.SeqRecord import SeqRecord

        records = [SeqRecord(Seq(it), id=str(row)) for row, it in enumerate(strings)]
        aligned = MultipleSeqAlignment(records)
        builder = DistanceTreeConstructor(DistanceCalculator("identity"), "nj")

        def rooted(tree):  # Biopython counts clades, not splits
            tree.root_with_outgroup("0")
            return tree

        trees = list(map(rooted, bootstrap_trees(aligned, count, builder)))
        tree = get_support(rooted(builder.build_tree(aligned)), trees)
        return [it.confidence or 0 for it in tree.get_nonterminals() if it.count_terminals() < 39]

    return work, np.mean


def hdbscan(who, size):
    x, truth = blobs(int(20_000 * size), 16, spread=2)
    if who == "cdot":
        return lambda: run("data $x; cluster hdbscan", x=x).labels, ari(truth)
    from sklearn.cluster import HDBSCAN

    return lambda: HDBSCAN(copy=True).fit_predict(x), ari(truth)
