"""The grammar file, installed as the package `cdot_grammar`."""
