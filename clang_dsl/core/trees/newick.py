"""A tree as Newick text."""

from __future__ import annotations

from collections.abc import Sequence

from clang_dsl.core.trees.rooted import Rooted

RESERVED = frozenset("()[]{}':;,_=\\\"")  # an unquoted underscore would be read as a space


def newick(
    tree: Rooted, names: Sequence[str], labels: Sequence[str] = (), lengths: bool = True
) -> str:
    """`names` are the leaves'; `labels`, by node, are the forks'."""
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
            end = ")" + (_quoted(labels[item]) if labels and labels[item] else "")
            for place, child in enumerate(reversed(tree.children[item])):
                length = f":{tree.lengths[child]:.12g}" if lengths else ""
                waiting += ["," if place else end, length, child]
    return "".join(pieces)


def _quoted(name: str) -> str:
    if name and not any(char in RESERVED or char.isspace() for char in name):
        return name
    return "'" + name.replace("'", "''") + "'"
