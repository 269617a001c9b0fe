"""The expression language, evaluated a column at a time."""
