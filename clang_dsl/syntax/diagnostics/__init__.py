"""Messages for syntax errors and likely typos."""
