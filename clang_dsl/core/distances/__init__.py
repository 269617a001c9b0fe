"""Dissimilarities, each offered as a `Space`."""
