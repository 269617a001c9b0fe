"""Must-links and cannot-links."""
