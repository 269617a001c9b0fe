"""Views drawn in characters."""
