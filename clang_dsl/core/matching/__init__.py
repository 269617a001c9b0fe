"""Finding the same name or record under another spelling."""
