"""Hard and fuzzy c-means, on vectors and on matrices of dissimilarities (relations)."""
