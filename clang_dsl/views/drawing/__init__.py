"""The canvas, and the parts that views draw on it."""
