"""One function per command, each from a state to the next state."""
