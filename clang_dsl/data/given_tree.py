"""A tree as data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from clang_dsl.core.arrays import Ints
from clang_dsl.data.payloads import Dissimilarities
from clang_dsl.records import record

if TYPE_CHECKING:
    from clang_dsl.core.trees.labels import LabelledTree
    from clang_dsl.core.trees.rooted import Rooted


@record
class GivenTree(Dissimilarities):
    """The objects are a tree's leaves, and their distances are the paths between them."""

    tree: Rooted
    labelled: LabelledTree  # the names or the support that its forks came with
    has_lengths: bool

    def take(self, rows: Ints, n: int) -> GivenTree:
        from clang_dsl.core.trees.prune import prune

        matrix = super().take(rows, n).matrix
        return GivenTree(matrix, prune(self.tree, rows), self.labelled.take(rows), self.has_lengths)
