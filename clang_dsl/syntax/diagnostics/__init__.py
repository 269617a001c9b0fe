"""Messages for syntax errors, and recovery from them."""
