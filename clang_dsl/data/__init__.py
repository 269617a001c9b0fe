"""Datasets: reading, converting and describing them."""
