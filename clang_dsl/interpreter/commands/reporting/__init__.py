"""`report`, and the tables that it prints or saves."""
