"""Texts as vectors: from their words, or from a text model."""
