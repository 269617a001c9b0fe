"""One declaration for each command, method, distance, view and option."""
