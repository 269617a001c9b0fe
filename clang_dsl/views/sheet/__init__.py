"""A page of a set size, with one view or several lettered panels."""
