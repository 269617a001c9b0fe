"""Help while typing: completion, the language server and highlighting."""
