"""Moved."""

from clang_dsl.data.embedding.prose import Prose as Prose
