"""`view dendrogram` and `view tree`."""
