"""Cycles and layers in a directed graph."""
