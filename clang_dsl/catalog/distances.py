"""Every distance."""

from __future__ import annotations

from clang_dsl.catalog.entries import Distance, by_name
from clang_dsl.catalog.text_distances import TEXT_DISTANCES

VECTORS = "clang_dsl.core.distances.vectors"
MIXED = "clang_dsl.core.distances.mixed"
STRINGS = "clang_dsl.core.distances.strings"
SEQUENCES = "clang_dsl.core.distances.sequences"

DISTANCES: dict[str, Distance] = by_name(
    Distance("euclidean", "The straight line.", f"{VECTORS}:euclidean", has_mean=True),
    Distance("sqeuclidean", "The straight line, squared.", f"{VECTORS}:sqeuclidean", has_mean=True),
    Distance("manhattan", "The sum of the differences.", f"{VECTORS}:manhattan"),
    Distance("chebyshev", "The largest difference.", f"{VECTORS}:chebyshev"),
    Distance(
        "pearson", "1 − r: shape counts, level does not.", f"{VECTORS}:pearson", has_mean=True
    ),
    Distance("spearman", "1 − r of the ranks.", f"{VECTORS}:spearman", has_mean=True),
    Distance("cosine", "1 − the cosine of the angle.", f"{VECTORS}:cosine", has_mean=True),
    Distance("jaccard", "The share of non-zero columns not in common.", f"{VECTORS}:jaccard"),
    Distance("braycurtis", "Abundances: the share not in common, 0 to 1.", f"{VECTORS}:braycurtis"),
    Distance(
        "haversine",
        "Kilometres over the globe, from latitude and longitude in degrees.",
        "clang_dsl.core.distances.globe:haversine",
    ),
    Distance(
        "hamming",
        "The share of positions that differ; gaps and unknown letters are skipped.",
        f"{MIXED}:hamming",
        on_strings=f"{SEQUENCES}:hamming",
        mixed=True,
    ),
    Distance("gower", "Numbers and categories together, 0 to 1.", f"{MIXED}:gower", mixed=True),
    Distance(
        "jc69",
        "Aligned DNA: substitutions per site, all equally likely.",
        on_strings=f"{SEQUENCES}:jc69",
    ),
    Distance(
        "k2p", "Like jc69, with a rate of their own for transitions.", on_strings=f"{SEQUENCES}:k2p"
    ),
    Distance("edit", "Insertions, deletions and substitutions.", on_strings=f"{STRINGS}:edit"),
    Distance(
        "fuzzy",
        "Spelling, 0 to 1; ignores case, accents, punctuation and word order.",
        on_strings=f"{STRINGS}:fuzzy",
    ),
    Distance(
        "names",
        "Duplicates, 0 to 1; rare words count most, legal forms do not, numbers must agree.",
        on_strings="clang_dsl.core.matching.space:names",
    ),
    *TEXT_DISTANCES,
)
