"""`view clusters`: a box for each cluster."""
