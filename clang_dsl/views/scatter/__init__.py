"""Objects in the plane: `view scatter` and `view steps`."""
