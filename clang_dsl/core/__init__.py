"""Algorithms on arrays. Nothing here knows of the language."""
