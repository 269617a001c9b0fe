"""Adapters that put figures into documentation and notebooks."""
