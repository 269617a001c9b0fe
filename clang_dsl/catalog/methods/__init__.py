"""Every clustering method, by family."""

from __future__ import annotations

from clang_dsl.catalog.entries import Method, by_name
from clang_dsl.catalog.methods import cmeans, coclustering, cuts, density, trees

METHODS: dict[str, Method] = by_name(
    *cmeans.METHODS, *density.METHODS, *trees.METHODS, *coclustering.METHODS, *cuts.METHODS
)
