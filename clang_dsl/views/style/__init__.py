"""Colours and attributes: the defaults, and what the user set."""
