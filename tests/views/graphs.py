"""Graphs with planted groups, as DOT statements, and the text of their figures."""

import numpy as np

from tests.views.placed import lines_of


def planted(groups, size, inside=3, across=0.5, arrow="->", name="g{group}.n{member}"):
    """Each node has `inside` edges in its group, and `across` to others on average."""
    rng = np.random.default_rng(0)
    names = [name.format(group=k, member=i) for k in range(groups) for i in range(size)]
    pairs = [
        (node, node - node % size + (node + step) % size)
        for node in range(len(names))
        for step in range(1, min(inside + 1, size))
    ]
    pairs += rng.integers(len(names), size=(int(across * len(names)), 2)).tolist()
    lines = [f'"{each}"' for each in names]
    return "\n".join(lines + [f'"{names[a]}" {arrow} "{names[b]}"' for a, b in pairs]) + "\n"


def all_text(figure):
    """With the legend and caption of a figure that Graphviz laid out."""
    return " ".join([*figure.texts, *(line["text"] for line in lines_of(figure.graph))])


BY_GROUP = 'cluster by (part(id, ".", 1))\n'
