"""The command line's jobs, and the flags that they share."""
