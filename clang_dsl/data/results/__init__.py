"""A clustering of a dataset, and what is computed from it."""
