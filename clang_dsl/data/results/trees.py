"""The tree that `view tree` draws and that a Newick file holds."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from clang_dsl.core.trees.rooted import Rooted, from_linkage, from_phylogeny, on_outgroup, unrooted
from clang_dsl.data.dataset import Dataset
from clang_dsl.data.given_tree import GivenTree
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.errors import CdotError, listing

MIDPOINT = ["midpoint"]


def given_tree(clustering: Clustering) -> GivenTree | None:
    payload = clustering.dataset.payload
    return payload if isinstance(payload, GivenTree) else None


def drawn_root(
    clustering: Clustering, root: Sequence[str] | None, annotate: Sequence[str] | None
) -> Sequence[str] | None:
    """Strips need the leaves in a column, which only a rooted tree has."""
    return MIDPOINT if root is None and annotate and not given_tree(clustering) else root


def tree_of(clustering: Clustering, root: Sequence[str] | None) -> Rooted:
    """A tree that came as data wins over the method's. It keeps its root and its order.

    With no `root`, the method's tree hangs from a central node, which means nothing.
    """
    given, fit = given_tree(clustering), clustering.fit
    if given and root is None:
        return given.tree
    if given:
        phylogeny = unrooted(given.tree)
    elif fit.phylogeny is not None:
        phylogeny = fit.phylogeny
    else:
        assert fit.linkage is not None
        phylogeny = unrooted(from_linkage(fit.linkage))
    if root is None or root == MIDPOINT:
        return from_phylogeny(phylogeny, "midpoint" if root else None).ladderized()
    rows = _outgroup(clustering, root)
    tree, others = on_outgroup(phylogeny, rows)
    if len(others):
        raise _no_clade(clustering.dataset, root, others)
    return tree.ladderized()


def branch_labels(clustering: Clustering, tree: Rooted, *, is_own: bool = False) -> list[str]:
    """By node: the support, or what a given tree says. `is_own`: the tree is the method's."""
    whole, given = clustering.whole, given_tree(clustering)
    if given and not is_own:
        return given.labelled.on(tree)
    if whole.support is None:
        return [""] * len(tree.parents)
    rows = getattr(clustering, "rows", np.arange(whole.dataset.n))
    return whole.support.take(rows).on(tree)


def _outgroup(clustering: Clustering, names: Sequence[str]) -> np.ndarray:
    dataset, everything = clustering.dataset, clustering.whole.dataset.rows_by_id
    if hidden := [name for name in names if name in everything and name not in dataset.rows_by_id]:
        raise CdotError(f"`where` hides the outgroup {listing(hidden)}", hints=["root= on another"])
    rows = np.unique([dataset.row_of(name) for name in names])
    if not 0 < len(rows) < dataset.n:
        raise CdotError("an outgroup holds some of the leaves, and not all of them")
    return rows


def _no_clade(dataset: Dataset, names: Sequence[str], others: np.ndarray) -> CdotError:
    missing = listing(dataset.ids[others].tolist(), 12)
    return CdotError(
        f"no branch parts {listing(names)} from the other leaves, so they are not an outgroup",
        hints=[
            f"the smallest group that holds them also has {missing}",
            "add those to root=, or name fewer leaves",
        ],
    )
