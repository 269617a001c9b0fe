"""How the weight of a co-clustered matrix is shared among its blocks."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from clang_dsl.core.arrays import Floats, Ints, Sparse
from clang_dsl.core.coclustering.joint import cluster_sums
from clang_dsl.data.results.clustering import Clustering

OWNING_LIFT = 1.25  # a block with less than this many times its weight by chance is no co-cluster


class Blocks(NamedTuple):
    """The matrices are indexed by row cluster, then column cluster, with cluster 0 included."""

    shares: Floats  # of the whole weight
    lifts: Floats  # against the share that chance would give
    owners: Ints  # for each column cluster, the row cluster that it belongs with, or 0
    strengths: Floats  # for each column, how much it says about a row's cluster


def blocks_of(rows: Clustering, columns: Clustering) -> Blocks:
    from scipy.sparse import csr_array

    weights = csr_array(rows.dataset.values)
    weights.data = np.nan_to_num(weights.data).clip(0)
    weights.data /= weights.data.max(initial=0) or 1  # so that products of sums stay finite
    sums = cluster_sums(weights, rows.labels, len(rows.sizes))
    shares = cluster_sums(sums.T.tocsr(), columns.labels, len(columns.sizes)).toarray().T
    shares /= shares.sum() or 1
    chance = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    lifts = np.divide(shares, chance, out=np.zeros_like(shares), where=chance > 0)
    if rows.fit.paired:
        owners = np.arange(len(columns.sizes))
        owners = np.where(np.isin(owners, rows.numbers), owners, 0)
    else:
        owners = (shares - chance).argmax(axis=0)
        owned = lifts[owners, np.arange(len(owners))] >= OWNING_LIFT
        owners = np.where(owned | (len(rows.numbers) == 1), owners, 0)
    return Blocks(shares, lifts, owners, _strengths(sums, owners[columns.labels]))


def _strengths(sums: Sparse, owners: Ints) -> Floats:
    """Each column's term in the mutual information with its row cluster; else its weight."""
    totals, masses = sums.sum(axis=0), sums.sum(axis=1)
    own = sums[owners, np.arange(len(owners))]
    expected = totals * masses[owners] / (masses.sum() or 1)
    ratios = np.divide(own, expected, out=np.ones_like(own), where=own > 0)
    return np.where(owners > 0, own * np.log(ratios), 0).round(9) + 1e-9 * totals
