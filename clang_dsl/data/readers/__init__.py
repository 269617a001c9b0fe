"""Files, blocks and Python objects to datasets."""
