"""Weighted graphs and the methods that cut them."""
