"""The page in which a reader explores a result: the HTML report, and the preview."""
