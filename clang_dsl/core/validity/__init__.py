"""How good a partition is, and how many clusters there are."""
