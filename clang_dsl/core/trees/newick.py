"""A tree as Newick text."""

from __future__ import annotations

from collections.abc import Sequence

from clang_dsl.core.fit import Fit
from clang_dsl.core.trees.rooted import from_linkage, from_phylogeny
from clang_dsl.errors import CdotError

RESERVED = frozenset("()[]{}':;,_=\\\"")  # an unquoted underscore would be read as a space


def newick(fit: Fit, names: Sequence[str]) -> str:
    """A linkage is rooted at its top join. An unrooted tree has three branches at the top."""
    if fit.phylogeny is not None:
        tree = from_phylogeny(fit.phylogeny)
    elif fit.linkage is not None:
        tree = from_linkage(fit.linkage)
    else:
        raise CdotError(
            "this clustering has no tree", hints=["use a linkage such as average, or nj"]
        )
    pieces: list[str] = []
    waiting: list[int | str] = [";\n", tree.root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            pieces.append(item)
        elif item < tree.leaves:
            pieces.append(_quoted(names[item]))
        else:
            pieces.append("(")
            for place, child in enumerate(reversed(tree.children[item])):
                waiting += ["," if place else ")", f":{tree.lengths[child]:.12g}", child]
    return "".join(pieces)


def _quoted(name: str) -> str:
    if name and not any(char in RESERVED or char.isspace() for char in name):
        return name
    return "'" + name.replace("'", "''") + "'"
