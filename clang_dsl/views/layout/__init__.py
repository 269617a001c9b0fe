"""Rules that decide where things go, shared by the views."""
