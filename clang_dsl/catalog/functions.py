"""The functions and built-in names of expressions."""

from __future__ import annotations

from typing import NamedTuple

from clang_dsl.catalog.entries import by_name


class Function(NamedTuple):
    name: str
    usage: str
    summary: str
    fewest: int = 1
    most: int = 1


FUNCTIONS: dict[str, Function] = by_name(
    Function("abs", "abs(x)", "The absolute value."),
    Function("log", "log(x)", "The natural logarithm."),
    Function("log2", "log2(x)", "The logarithm to base 2."),
    Function("log10", "log10(x)", "The logarithm to base 10."),
    Function("sqrt", "sqrt(x)", "The square root."),
    Function("round", "round(x, digits)", "The nearest number; digits defaults to 0.", most=2),
    Function("floor", "floor(x)", "The whole number below."),
    Function("ceil", "ceil(x)", "The whole number above."),
    Function("min", "min(x), min(x, y, …)", "The least of a column, or of several.", most=99),
    Function("max", "max(x), max(x, y, …)", "The greatest of a column, or of several.", most=99),
    Function("mean", "mean(x)", "The mean of a column; for a condition, its share."),
    Function("median", "median(x)", "The median of a column."),
    Function("sum", "sum(x)", "The sum of a column; for a condition, its count."),
    Function("lower", "lower(text)", "In lower case."),
    Function("upper", "upper(text)", "In upper case."),
    Function("len", "len(text)", "The number of characters."),
    Function("matches", "matches(text, pattern)", "Whether a regular expression occurs.", 2, 2),
    Function("part", "part(text, sep, n)", "The nth piece, from 1; -1 is the last.", 3, 3),
    Function("missing", "missing(x)", "Whether the value is a gap."),
)

#: These mean the clustering's own, even where a column has the same name.
OF_CLUSTERING = ("cluster", "membership", "silhouette", "medoid")

NAMES: dict[str, dict[str, str]] = {
    "objects": {
        "id": "The object's id, as text.",
        "cluster": "Its cluster's number; 0 is none.",
        "membership": "Its membership of its own cluster; 1 for hard methods.",
        "silhouette": "How much nearer it is to its own cluster than to the next, −1 to 1.",
        "medoid": "The id of its cluster's most typical member; as a condition, being that one.",
        "name": "Its cluster's name.",
        "size": "Its cluster's number of members.",
        "stability": "The share of resamples in which it stays with its cluster.",
        "unusual": "After `cluster like`: farther from its cluster than 99% of the members were.",
        "degree": "In a graph, the number of its edges.",
        "in_degree": "In a graph, the number of edges that point to it.",
        "out_degree": "In a graph, the number of edges that leave it.",
        "subgraph": "In DOT, the label, else the name, of the innermost box that holds it.",
        "variance": "The variance of its features, as scaled so far.",
    },
    "edges": {
        "source": "The id at the tail. `source.NAME` is any name or column of that object.",
        "target": "The id at the head; likewise `target.NAME`.",
        "weight": "The edge's weight.",
        "crossing": "Whether it joins two clusters.",
    },
    "clusters": {
        "cluster": "The cluster's number.",
        "name": "Its name.",
        "size": "Its number of members.",
        "medoid": "The id of its most typical member.",
        "stability": "Its mean Jaccard index with its best match, over resamples.",
        "top": "What sets it apart.",
    },
    "expect": {
        "n": "The number of objects.",
        "c": "The number of clusters.",
        "objective": "What the method minimises.",
        "rounds": "The rounds of the winning start.",
        "silhouette": "The mean silhouette.",
        "stability": "The mean stability of the clusters, by size.",
        "ari": "With truth=, the adjusted Rand index.",
        "nmi": "With truth=, the normalised mutual information.",
        "accuracy": "With truth=, the share right under the best match of clusters to classes.",
        "column_ari": "With known classes of clustered columns; also column_nmi, column_accuracy.",
        "beta": "For nerhcm and nerfcm, the spread that they added.",
        "ncut": "For graphs, the normalised cut.",
        "modularity": "For graphs, the modularity.",
        "cycles": "For directed graphs, the groups of clusters that depend on one another.",
        "violations": "The number of constraints that do not hold.",
    },
}
