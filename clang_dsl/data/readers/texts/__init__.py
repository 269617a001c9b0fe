"""Columns of text: documents as counts of their words, and records."""
