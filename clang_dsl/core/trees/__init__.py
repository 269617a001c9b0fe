"""Linkage, neighbor joining, and what can be done with a tree."""
