"""From drawn items to a scene, its DOT text, and the call to Graphviz."""
