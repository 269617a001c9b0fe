"""`view clusters` for a graph, with its edges."""
