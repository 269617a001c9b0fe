"""Scenes, their DOT text, and the call to Graphviz."""
