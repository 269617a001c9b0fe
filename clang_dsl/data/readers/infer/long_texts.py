"""Moved."""

from clang_dsl.data.readers.texts.long_texts import prose_length as prose_length
