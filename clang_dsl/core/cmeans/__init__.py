"""Hard and fuzzy c-means, on vectors and on relations."""
