"""`view summary`: a card for each cluster."""
