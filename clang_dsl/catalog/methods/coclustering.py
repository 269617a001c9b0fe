"""Methods that cluster rows and columns together."""

from __future__ import annotations

from clang_dsl.catalog.entries import Method

METHODS: tuple[Method, ...] = ()
