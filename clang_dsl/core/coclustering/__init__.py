"""Methods that cluster rows and columns together."""
