"""Constrained spectral clustering."""
