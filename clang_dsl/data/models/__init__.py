"""A clustering that is kept, to put new objects into the same clusters."""
