"""Linkages, neighbor joining and HDBSCAN."""

from __future__ import annotations

from clang_dsl.catalog.entries import Method

METHODS: tuple[Method, ...] = ()
