"""Formats other than delimited text."""
