"""`view heatmap`."""
