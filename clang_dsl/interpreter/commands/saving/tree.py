"""A tree as Newick."""

from __future__ import annotations

from clang_dsl.core.trees.newick import newick
from clang_dsl.core.trees.support import own_tree
from clang_dsl.data.results.clustering import Clustering
from clang_dsl.data.results.trees import branch_labels, drawn_root, given_tree, tree_of
from clang_dsl.errors import at
from clang_dsl.interpreter.commands.objects import id_meant
from clang_dsl.interpreter.state import State


def has_tree(clustering: Clustering) -> bool:
    fit = clustering.fit
    return fit.linkage is not None or fit.phylogeny is not None or bool(given_tree(clustering))


def newick_of(state: State, clustering: Clustering) -> str:
    """With the root that `view tree` gives it."""
    view = state.view if clustering is state.current.clustering else None
    is_viewed = view is not None and view.entry.name == "tree"
    options = view.options if view and is_viewed else {}
    root = drawn_root(clustering, options.get("root"), options.get("annotate"))
    given = given_tree(clustering) if is_viewed or clustering.fit.linkage is None else None
    if root is None and not given:
        tree = own_tree(clustering.fit)
    else:
        with at(view and view.span):
            tree = tree_of(clustering, root and [id_meant(state, name) for name in root])
    labels = branch_labels(clustering, tree, is_own=not given)
    has_lengths = not given or given.has_lengths
    return newick(tree, clustering.dataset.ids.tolist(), labels, has_lengths).strip()
