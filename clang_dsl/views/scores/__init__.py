"""`view scores`."""
