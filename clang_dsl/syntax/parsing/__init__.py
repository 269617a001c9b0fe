"""Tokens to syntax tree."""
